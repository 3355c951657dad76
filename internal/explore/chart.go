package explore

import (
	"context"

	"penstock/internal/chart"
	"penstock/internal/sample"
)

// Chart works out a chart over all the rows, whatever is chosen.
func (r *Rows) Chart(ctx context.Context, c chart.Chart) (figure chart.Figure, err error) {
	err = r.read(ctx, func(table sample.Table) (err error) {
		figure, err = chart.Draw(ctx, table, c)
		return err
	})
	return figure, err
}

// Values lists those of a column over all the rows.
func (r *Rows) Values(ctx context.Context, column, search string) (values sample.Values, err error) {
	err = r.read(ctx, func(table sample.Table) (err error) {
		values, err = table.Values(ctx, column, search)
		return err
	})
	return values, err
}
