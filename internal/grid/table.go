package grid

import (
	"slices"
	"strconv"
	"strings"

	"penstock/internal/infer"
)

// SampleRows is how many rows at the start of a file decide where its table is.
const SampleRows = 100

// Table is the start of a file, divided at the top of its table.
type Table struct {
	Above []Row // titles and blank rows
	Rows  []Row // from the top of the table, without blank rows

	rules *infer.Rules
	// doubtful means that the rows above might be part of the table.
	doubtful bool
}

// Find finds the top of the table in a sample, unless the sample is known to start there.
func Find(rules *infer.Rules, sample []Row, startsAtTop bool) *Table {
	t := &Table{rules: rules}
	top := slices.IndexFunc(sample, func(r Row) bool { return r.Filled > 0 })
	if top < 0 {
		t.Above = sample
		return t
	}
	if !startsAtTop {
		top = t.skipTitles(sample, top)
	}
	t.Above, t.Rows = sample[:top], withoutBlanks(sample[top:])
	return t
}

// NamesOverValues reports that the first row is unlike the values in some column.
func (t *Table) NamesOverValues() bool {
	return t.vote(t.Rows).against > 0
}

func withoutBlanks(rows []Row) []Row {
	return slices.DeleteFunc(slices.Clone(rows), func(r Row) bool { return r.Filled == 0 })
}

// usualWidth is the commonest number of cells, and the larger one in a tie.
func usualWidth(rows []Row) int {
	counts, best := map[int]int{}, 0
	for _, r := range rows {
		width := len(r.Cells)
		if counts[width]++; counts[width] > counts[best] || counts[width] == counts[best] && width > best {
			best = width
		}
	}
	return best
}

func (t *Table) allText(r *Row) bool {
	return !slices.ContainsFunc(r.Cells, func(cell string) bool { return t.isValue(cell) && !isYear(cell) })
}

func (t *Table) isValue(cell string) bool {
	kind := t.kindOf(cell)
	return kind != infer.Text && kind != infer.Missing
}

func (t *Table) kindOf(cell string) infer.Kind {
	if kind := t.rules.KindOf([]byte(cell)); kind != infer.Code {
		return kind
	}
	return infer.Number
}

func isYear(cell string) bool {
	year, err := strconv.Atoi(strings.TrimSpace(cell))
	return err == nil && 1900 <= year && year <= 2100
}

// Values counts the cells of a middle row that are not text.
func (t *Table) Values() int {
	count := 0
	for _, cell := range t.Rows[len(t.Rows)/2].Cells {
		if t.isValue(cell) {
			count++
		}
	}
	return count
}
