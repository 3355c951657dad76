package explore

import (
	"context"
	"errors"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/plan"
	"penstock/internal/sample"
	"penstock/internal/stats"
	"penstock/internal/tabular"
)

// Unfit is the error for a sample that does not apply to the rows, which are themselves in order.
type Unfit struct{ *diag.Diagnostic }

func (u *Unfit) Unwrap() error { return u.Diagnostic }

func asUnfit(err error) error {
	if problems := diag.In(err); len(problems) > 0 {
		return &Unfit{problems[0]}
	}
	return err
}

// Choose narrows the rows to a sample, and within it to those that hold a text.
func (r *Rows) Choose(ctx context.Context, compiler *plan.Compiler, chosen sample.Sample, search string) error {
	if strings.TrimSpace(chosen.Filter) == "" {
		chosen.Filter = ""
	}
	choice := sample.Choice{Sample: chosen, Search: search}
	if err := chosen.Check(); err != nil {
		return asUnfit(err)
	}
	for _, order := range chosen.Sort {
		if !tabular.Has(r.Columns, order.Column) {
			return &Unfit{diag.Usagef("these rows have no column %q to sort by", order.Column)}
		}
	}
	if chosen.Filter != "" {
		condition, values, err := compiler.Condition(ctx, "filter", chosen.Filter)
		if err == nil {
			err = r.session.BindCondition(ctx, r.Step(), condition, values)
		}
		if err != nil {
			return asUnfit(err)
		}
		choice.Where, choice.Values = condition.Value, values.Bound()
	}
	if chosen.Filter != "" || search != "" || len(chosen.Sort) > 0 || (chosen.Rows != "" && chosen.Rows != "all") {
		r.choice = &choice
	}
	return nil
}

// Chosen reports whether Choose has left anything but all the rows in their own order.
func (r *Rows) Chosen() bool { return r.choice != nil }

// Draws reports whether two readings can differ until the rows are stored.
func (r *Rows) Draws(ctx context.Context) bool { return r.session.Draws(ctx, r.Step()) }

func (r *Rows) chosen() sample.Choice {
	if r.choice == nil {
		return sample.Choice{}
	}
	return *r.choice
}

// read gives work the stored rows or, failing those, a query of them.
func (r *Rows) read(ctx context.Context, work func(sample.Table) error) error {
	table, err := r.session.Stored(ctx, r.Step())
	if err == nil && table.Edition == "" {
		table, err = r.session.Fused(ctx, r.Step())
	}
	switch {
	case err != nil:
		return err
	case r.chosen().Where == "":
		return r.session.Retrying(ctx, r.Step(), func() error { return work(table) })
	}
	// A filter that fails on the data is far likelier than a node that does, and redoing each node is slow.
	err = work(table)
	if problem, ok := errors.AsType[*diag.Diagnostic](err); ok && problem.File == "" {
		return &Unfit{problem}
	} else if ok && problem.Code == diag.Compute {
		if _, own := r.Store(ctx); own != nil {
			return own
		}
		return r.read(ctx, work)
	}
	return err
}

// Page gives some of the chosen rows as text. Only the first can be had of rows that are not stored.
func (r *Rows) Page(ctx context.Context, window sample.Window, orders *sample.Orders) (page sample.Page, edition string, err error) {
	err = r.read(ctx, func(table sample.Table) (err error) {
		page, err = table.Page(ctx, r.chosen(), window, orders)
		edition = table.Edition
		return err
	})
	return page, edition, err
}

// Count counts the chosen rows.
func (r *Rows) Count(ctx context.Context) (rows int64, err error) {
	err = r.read(ctx, func(table sample.Table) (err error) {
		rows, err = table.Count(ctx, r.chosen())
		return err
	})
	return rows, err
}

// Statistics describes every column over all the rows, whatever is chosen. They are kept with the result.
func (r *Rows) Statistics(ctx context.Context) (stats.Statistics, error) {
	if kept := r.session.Statistics(r.Step()); kept != nil {
		return *kept, nil
	}
	table, err := r.Store(ctx)
	if err != nil {
		return stats.Statistics{}, err
	}
	statistics, err := stats.Compute(ctx, table)
	if err == nil {
		r.session.KeepStatistics(r.Step(), statistics)
	}
	return statistics, err
}
