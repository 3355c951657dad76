package csv

import (
	"slices"

	"penstock/internal/grid"
	"penstock/internal/infer"
)

// table is the head of a file as one dialect sees it.
type table struct {
	dialect
	*grid.Table
	rows []sampleRow // those of the grid.Table
}

func newTable(d dialect, rules *infer.Rules, sample []sampleRow, startsAtTop bool) *table {
	rows := make([]grid.Row, len(sample))
	for i, r := range sample {
		rows[i] = r.Row
	}
	t := &table{dialect: d, Table: grid.Find(rules, rows, startsAtTop)}
	t.rows = slices.DeleteFunc(sample[len(t.Above):], func(r sampleRow) bool { return r.Filled == 0 })
	return t
}

// share is the part of the rows that are as wide as the first, give or take blank cells at the end.
func (t *table) share() float64 {
	agreeing := 0
	for _, r := range t.rows {
		if len(r.Cells) >= t.rows[0].Reach() && r.Reach() <= len(t.rows[0].Cells) && r.fault == nil {
			agreeing++
		}
	}
	return float64(agreeing) / float64(len(t.rows))
}
