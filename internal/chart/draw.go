package chart

import (
	"cmp"
	"context"

	"penstock/internal/diag"
	"penstock/internal/duck"
	"penstock/internal/sample"
)

// Draw works out a chart's numbers. The error is a *Misfit if the chart is wrong, or does not suit the table.
func Draw(ctx context.Context, table sample.Table, c Chart) (Figure, error) {
	if err := c.Check(); err != nil {
		return Figure{}, err
	}
	if len(c.Spec) > 0 {
		return readWhole(ctx, table)
	}
	d, err := c.resolve(ctx, table)
	if err != nil {
		return Figure{}, err
	}
	var found answer
	if err := table.Query(ctx, duck.Statement{SQL: d.statement()}, found.add); err != nil {
		return Figure{}, err
	}
	return d.figure(found), nil
}

// drawing is a chart that is known to suit a table. What the chart does not have is nil.
type drawing struct {
	kind
	rows      string // what follows FROM
	x, series *dimension
	value     measure
	second    *measure
}

func (c Chart) resolve(ctx context.Context, table sample.Table) (d drawing, err error) {
	d.kind, _ = named(kinds, c.Kind)
	d.rows, d.keep = table.Positional(), cmp.Or(c.Top, d.keep)
	if d.x, err = findDimension(table, c.X); err != nil {
		return d, err
	}
	if d.series, err = findDimension(table, c.Series); err != nil {
		return d, err
	}
	if d.value, err = c.Value.resolve(table); err != nil {
		return d, err
	}
	if c.Second.Function != "" {
		d.second = new(measure)
		if *d.second, err = c.Second.resolve(table); err != nil {
			return d, err
		}
	}
	switch {
	case c.Period == "":
	case !d.x.dated():
		err = misfit(diag.Usagef("a period needs dates, and column %q is %s", d.x.Name, d.x.Type).
			Hintf("remove the period, or choose a column of dates or timestamps"))
	case c.Period == auto:
		d.x.period, err = choosePeriod(ctx, table, d.x.column, min(d.keep, readable))
	default:
		d.x.period, _ = named(calendar, c.Period)
	}
	return d, err
}

func findDimension(table sample.Table, name string) (*dimension, error) {
	if name == "" {
		return nil, nil
	}
	found, err := findColumn(table, name)
	return &dimension{column: found}, err
}

// gathers reports whether the categories that are not kept make an Other.
func (d drawing) gathers() bool { return d.other && d.value.additive }
