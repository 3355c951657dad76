package csv

import (
	"context"

	"penstock/internal/quote"
	"penstock/internal/tabular"
)

// Read is ReadAll for one file, and fills Before and After.
func Read(ctx context.Context, in tabular.Input) (tabular.Reading, error) {
	readings, err := ReadAll(ctx, []tabular.Input{in})
	if err != nil {
		return tabular.Reading{}, err
	}
	r := readings[0]
	r.Before, r.After = "SELECT "+r.Projection+" FROM "+r.Function+"(", r.Arguments+")"
	if r.Rows == 0 {
		r.Before, r.After = "SELECT ", " IS NULL"
		for _, c := range r.Columns {
			r.Before += "CAST(NULL AS " + c.Type + ") AS " + quote.Name(c.Name) + ", "
		}
		r.Before += "WHERE "
	}
	return r, nil
}
