// Package stats describes each column of a stored result, from one scan of its rows.
package stats

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"penstock/internal/duck"
	"penstock/internal/sample"
)

// batchColumns is how many columns share a statement. The file keeps columns apart, so each is still read
// once, while the time to plan a statement, which no cancel stops, grows to minutes for a thousand.
const batchColumns = 8

// Statistics describe a whole result.
type Statistics struct {
	Rows    int64     `json:"rows"`
	At      time.Time `json:"at"`
	Seconds float64   `json:"seconds"`
	Columns []Column  `json:"columns"`
}

// Column describes the values of one column.
type Column struct {
	Name  string `json:"name"`
	Type  string `json:"type"`
	Nulls int64  `json:"nulls"`
	// Distinct leaves NULL out, and is an estimate if Approximate is set.
	Distinct    int64 `json:"distinct"`
	Approximate bool  `json:"approximate,omitempty"`
	// Min and Max are SQL's own, with every digit. So NaN is above all numbers. Long text ends in "…".
	Min *string `json:"min,omitempty"`
	Max *string `json:"max,omitempty"`
	// Histogram counts the finite values exactly, and NotFinite those that are NaN or infinite.
	Histogram []Bin `json:"histogram,omitempty"`
	NotFinite int64 `json:"not_finite,omitempty"`
	// Top has the most frequent value first.
	Top []Value `json:"top,omitempty"`
}

// Bin counts the values that are at least From and less than To.
type Bin struct {
	From  string `json:"from"`
	To    string `json:"to"`
	Count int64  `json:"count"`
}

// Value is a frequent value. Without a Count, it is only likely to be one.
type Value struct {
	Value string `json:"value"`
	Count *int64 `json:"count,omitempty"`
}

// Compute describes a table that has an Edition.
func Compute(ctx context.Context, t sample.Table) (Statistics, error) {
	if t.Edition == "" {
		return Statistics{}, errors.New("statistics need a stored result")
	}
	start := time.Now()
	result := Statistics{Rows: t.Rows, At: start.UTC(), Columns: make([]Column, len(t.Columns))}
	subjects := make([]*subject, len(t.Columns))
	for i := range t.Columns {
		column, cell := t.Shown(i)
		result.Columns[i] = Column{Name: column.Name, Type: column.Type}
		subjects[i] = &subject{Column: column, cell: cell, rows: t.Rows, found: &result.Columns[i]}
	}
	// Planning takes one core, so one batch is planned while another is scanned.
	batches, ctx := errgroup.WithContext(ctx)
	batches.SetLimit(2)
	for batch := range slices.Chunk(subjects, batchColumns) {
		batches.Go(func() error { return study(ctx, t, batch) })
	}
	if err := batches.Wait(); err != nil {
		return Statistics{}, err
	}
	result.Seconds = time.Since(start).Seconds()
	return result, nil
}

// study asks in rounds, each of which needs the answers of the one before. The last is the scan.
func study(ctx context.Context, t sample.Table, subjects []*subject) error {
	for _, round := range []func(*subject, *questions){(*subject).recall, (*subject).bound, (*subject).describe} {
		var q questions
		for _, s := range subjects {
			round(s, &q)
		}
		if err := q.answer(ctx, t); err != nil {
			return err
		}
	}
	return nil
}

// questions are the items of one SELECT, each with the use of its value.
type questions struct {
	items []string
	uses  []func(value any)
}

// ask adds an item, whose value goes to use unless it is NULL.
func ask[T any](q *questions, item string, use func(T)) {
	q.items = append(q.items, item)
	q.uses = append(q.uses, func(value any) {
		if value != nil {
			use(value.(T))
		}
	})
}

func (q *questions) answer(ctx context.Context, t sample.Table) error {
	if len(q.items) == 0 {
		return nil
	}
	sql := "SELECT " + strings.Join(q.items, ", ") + " FROM " + t.Positional() + " LIMIT 1"
	return t.Query(ctx, duck.Statement{SQL: sql, Values: map[string]any{}}, func(row []any) error {
		for i, value := range row {
			q.uses[i](value)
		}
		return nil
	})
}
