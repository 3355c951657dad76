package csv

import (
	"regexp"
	"slices"

	"penstock/internal/infer"
)

var codeLike = regexp.MustCompile(`^\S*(\d{3}|@|://)\S*$`)

// votes count the typed columns by whether the first row's cell is like the values below it.
type votes struct {
	alike, against int
	years          int // a year over other numbers, which heads many a column
}

func (t *table) vote(rows []sampleRow) (v votes) {
	const enoughRows, enoughColumns = 12, 200
	if len(rows) < 2 {
		return v
	}
	body := rows[1:min(len(rows), 1+enoughRows)]
	for column, cell := range rows[0].cells[:min(len(rows[0].cells), enoughColumns)] {
		kind, allYears := t.columnKind(body, column)
		switch own := t.kindOf(cell); {
		case kind == infer.Text || own == infer.Missing:
		case own != kind:
			v.against++
		case isYear(cell) && !allYears:
			v.years++
		default:
			v.alike++
		}
	}
	return v
}

// columnKind is the kind of most of a column's values, or else Text.
func (t *table) columnKind(rows []sampleRow, column int) (kind infer.Kind, allYears bool) {
	var counts [infer.Missing + 1]int
	values, years := 0, 0
	for _, r := range rows {
		if column >= len(r.cells) {
			continue
		}
		if kind := t.kindOf(r.cells[column]); kind != infer.Missing {
			counts[kind]++
			values++
		}
		if isYear(r.cells[column]) {
			years++
		}
	}
	common := slices.IndexFunc(counts[:], func(count int) bool { return count*2 > values })
	return infer.Kind(max(common, 0)), years == values
}

// guessHeader reports whether the first row holds names, and any doubt of it.
func (t *table) guessHeader() (header bool, doubt string) {
	const (
		asData  = "the first row looks like data, so the columns are named by position"
		asNames = "the first row was taken for column names, though it could be data"
	)
	top := &t.rows[0]
	switch v := t.vote(t.rows); {
	case v.against > 0 && v.against >= v.alike:
		return true, ""
	case v.against > 0 || v.years > 0 && v.alike == 0:
		return true, asNames
	case v.alike > 0 || len(t.rows) == 1 && !t.allText(top):
		return false, asData
	case t.topResemblesRows() || t.topStandsApart() || !t.allText(top):
		return true, asNames
	default:
		return true, ""
	}
}

// topResemblesRows reports that a cell of the first row recurs in its column, or has the form of a
// code or an address, like the cell below it.
func (t *table) topResemblesRows() bool {
	top := t.rows[0].cells
	for n, r := range t.rows[1:] {
		if slices.Equal(r.cells, top) {
			continue
		}
		for i, cell := range r.cells[:min(len(r.cells), len(top))] {
			if cell == top[i] && !isBlank(cell) || n == 0 && codeLike.MatchString(top[i]) && codeLike.MatchString(cell) {
				return true
			}
		}
	}
	return false
}

// topStandsApart reports a single cell over a blank row, which may as well be a title.
func (t *table) topStandsApart() bool {
	return len(t.rows) > 2 && len(t.rows[0].cells) == 1 && t.rows[1].start > t.rows[0].end
}
