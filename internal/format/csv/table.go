package csv

import (
	"slices"
	"strconv"
	"strings"

	"penstock/internal/infer"
)

// table is the head of a file as one dialect sees it.
type table struct {
	dialect
	rules *infer.Rules
	above []sampleRow // titles and blank rows
	rows  []sampleRow // from the top of the table, without blank rows
	// doubtful means that the rows above might be part of the table.
	doubtful bool
}

// newTable finds the top of the table in a sample, unless the sample is known to start there.
func newTable(d dialect, rules *infer.Rules, sample []sampleRow, startsAtTop bool) *table {
	t := &table{dialect: d, rules: rules}
	top := slices.IndexFunc(sample, func(r sampleRow) bool { return r.filled > 0 })
	if top < 0 {
		t.above = sample
		return t
	}
	if !startsAtTop {
		top = t.skipTitles(sample, top)
	}
	t.above, t.rows = sample[:top], withoutBlanks(sample[top:])
	return t
}

func withoutBlanks(rows []sampleRow) []sampleRow {
	return slices.DeleteFunc(slices.Clone(rows), func(r sampleRow) bool { return r.filled == 0 })
}

// usualWidth is the commonest number of cells, and the larger one in a tie.
func usualWidth(rows []sampleRow) int {
	counts, best := map[int]int{}, 0
	for _, r := range rows {
		width := len(r.cells)
		if counts[width]++; counts[width] > counts[best] || counts[width] == counts[best] && width > best {
			best = width
		}
	}
	return best
}

func (t *table) allText(r *sampleRow) bool {
	return !slices.ContainsFunc(r.cells, func(cell string) bool { return t.isValue(cell) && !isYear(cell) })
}

func (t *table) isValue(cell string) bool {
	kind := t.kindOf(cell)
	return kind != infer.Text && kind != infer.Missing
}

func (t *table) kindOf(cell string) infer.Kind {
	if kind := t.rules.KindOf([]byte(cell)); kind != infer.Code {
		return kind
	}
	return infer.Number
}

func isYear(cell string) bool {
	year, err := strconv.Atoi(strings.TrimSpace(cell))
	return err == nil && 1900 <= year && year <= 2100
}

// share is the part of the rows that are as wide as the first, give or take blank cells at the end.
func (t *table) share() float64 {
	agreeing := 0
	for _, r := range t.rows {
		if len(r.cells) >= t.rows[0].reach() && r.reach() <= len(t.rows[0].cells) && r.fault == nil {
			agreeing++
		}
	}
	return float64(agreeing) / float64(len(t.rows))
}

// values counts the cells of a middle row that are not text.
func (t *table) values() int {
	count := 0
	for _, cell := range t.rows[len(t.rows)/2].cells {
		if t.isValue(cell) {
			count++
		}
	}
	return count
}
