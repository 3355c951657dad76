// Package sample chooses which rows of a result are shown, and reads them a page at a time.
package sample

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/duck"
	"penstock/internal/tabular"
)

// MaxRows is the most rows of a first or random sample.
const MaxRows = 10_000

const defaultRows = 100

// The choices of Sample.Rows.
const (
	All    = "all"
	First  = "first"
	Random = "random"
)

// Sample is what a user chooses. It is stored in views.json and in the browser.
// The filter comes first, then the sort, then the limit. A random sample is drawn before the sort.
type Sample struct {
	Rows   string  `json:"rows,omitempty" enum:"all,first,random"` // "" means all
	Limit  int     `json:"limit,omitempty"`                        // for first and random; 0 means 100
	Seed   int64   `json:"seed,omitempty"`
	Filter string  `json:"filter,omitempty"` // as typed; this package never parses it
	Sort   []Order `json:"sort,omitempty"`
}

// Order is one key of a sort. NULLs come last in both directions.
type Order struct {
	Column     string `json:"column"`
	Descending bool   `json:"descending,omitempty"`
}

// Check reports what is wrong with a sample, whatever table it is taken from.
func (s Sample) Check() error {
	choices := []string{All, First, Random}
	switch {
	case s.Rows != "" && !slices.Contains(choices, s.Rows):
		return diag.Usagef("a sample's rows cannot be %q", s.Rows).Suggest(s.Rows, choices)
	case s.Limit < 0 || s.Limit > MaxRows:
		return diag.Usagef("a sample's limit cannot be %d", s.Limit).Hintf("choose from 1 to %s, or show all rows", diag.Count(MaxRows, "row"))
	case slices.ContainsFunc(s.Sort, func(o Order) bool { return o.Column == "" }):
		return diag.Usagef("a sample's sort has an entry with no column").Hintf("name a column, or remove the entry")
	}
	return nil
}

// size is the most rows that the sample keeps, if it has a limit.
func (s Sample) size() (rows int64, limited bool) {
	return int64(cmp.Or(s.Limit, defaultRows)), s.Rows == First || s.Rows == Random
}

// Choice is a sample made ready.
type Choice struct {
	Sample
	// Search keeps those of the sample's rows in which some cell's text holds it, in any letter case.
	Search string
	// Where is the filter, which the caller has checked to be one expression. It may use the table's
	// alias, and the named parameters in Values. Statements hold it verbatim, followed by a newline.
	Where  string
	Values map[string]any
}

// narrowed reports whether it takes a scan to tell how many rows are chosen.
func (c Choice) narrowed() bool { return c.Where != "" || c.Search != "" }

// Table is a result to take samples from.
type Table struct {
	Name, Alias string // Name goes after FROM as it is; Alias is unquoted
	Columns     []tabular.Column
	// Edition is set if Name is an immutable base table, with a dense rowid from 0, and changes when
	// its file does. Rows is then its exact count. Otherwise Name is a CTE that Query puts before the
	// statement. Each read computes it again, so a statement names it once, and never begins with WITH.
	Edition string
	Rows    int64
	Query   func(ctx context.Context, statement duck.Statement, each func(row []any) error) error
}

func (t Table) stored() bool { return t.Edition != "" }

// Position finds a column by its name. "É" and "é" can be two columns, so the same spelling wins.
func (t Table) Position(name string) (int, error) {
	names := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		names[i] = column.Name
	}
	at := slices.Index(names, name)
	if at < 0 {
		at = slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
	}
	if at < 0 {
		return 0, diag.Usagef("these rows have no column %q", name).Suggest(name, names)
	}
	return at, nil
}
