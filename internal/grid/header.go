package grid

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"penstock/internal/infer"
)

var (
	codeLike  = regexp.MustCompile(`^\S*(\d{3}|@|://)\S*$`)
	shortCode = regexp.MustCompile(`^[A-Z0-9-]{2,}$`)
)

// votes count the typed columns by whether the first row's cell is like the values below it.
type votes struct {
	alike, against int
	years          int // a year over other numbers, which heads many a column
}

func (t *Table) vote(rows []Row) (v votes) {
	const enoughRows, enoughColumns = 12, 200
	if len(rows) < 2 {
		return v
	}
	body := rows[1:min(len(rows), 1+enoughRows)]
	for column, cell := range rows[0].Cells[:min(len(rows[0].Cells), enoughColumns)] {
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
func (t *Table) columnKind(rows []Row, column int) (kind infer.Kind, allYears bool) {
	var counts [infer.Missing + 1]int
	values, years := 0, 0
	for _, r := range rows {
		if column >= len(r.Cells) {
			continue
		}
		if kind := t.kindOf(r.Cells[column]); kind != infer.Missing {
			counts[kind]++
			values++
		}
		if isYear(r.Cells[column]) {
			years++
		}
	}
	common := slices.IndexFunc(counts[:], func(count int) bool { return count*2 > values })
	return infer.Kind(max(common, 0)), years == values
}

// guessHeader reports whether the first row holds names, and any doubt of it.
func (t *Table) guessHeader() (header bool, doubt string) {
	const (
		asData  = "the first row looks like data, so the columns are named by position"
		asNames = "the first row was taken for column names, though it could be data"
	)
	top := &t.Rows[0]
	switch v := t.vote(t.Rows); {
	case v.against > 0 && v.against >= v.alike:
		return true, ""
	case v.against > 0 || v.years > 0 && v.alike == 0:
		return true, asNames
	case v.alike > 0 || len(t.Rows) == 1 && !t.allText(top):
		return false, asData
	case t.topIsLikeData():
		return false, asData
	case t.topResemblesRows() || t.topSharesShape() || t.topStandsApart() || !t.allText(top):
		return true, asNames
	default:
		return true, ""
	}
}

// topResemblesRows reports that a cell of the first row recurs in its column, or has the form of a
// code or an address, like the cell below it.
func (t *Table) topResemblesRows() bool {
	top := t.Rows[0].Cells
	for n, r := range t.Rows[1:] {
		for i, cell := range r.Cells[:min(len(r.Cells), len(top))] {
			if cell == top[i] && !IsBlank(cell) || n == 0 && codeLike.MatchString(top[i]) && codeLike.MatchString(cell) {
				return true
			}
		}
	}
	return false
}

// topIsLikeData reports that half the cells of the first row recur in their columns, and more than
// once in all. Rows that equal it do not count, since they may repeat a header.
func (t *Table) topIsLikeData() bool {
	top := t.Rows[0].Cells
	recurring, repeats := map[int]bool{}, 0
	for _, r := range t.Rows[1:] {
		if slices.Equal(r.Cells, top) {
			continue
		}
		for i, cell := range r.Cells[:min(len(r.Cells), len(top))] {
			if cell == top[i] && !IsBlank(cell) {
				recurring[i], repeats = true, repeats+1
			}
		}
	}
	return repeats > 1 && len(recurring)*2 >= len(top)
}

// topSharesShape reports a column of short codes, such as DE or B7, that has one in the first row too.
func (t *Table) topSharesShape() bool {
	const enoughRows = 4
	for column, cell := range t.Rows[0].Cells {
		unlike := func(r Row) bool { return shape(r.cell(column)) != shape(cell) }
		if len(t.Rows) >= enoughRows && shortCode.MatchString(cell) && !slices.ContainsFunc(t.Rows, unlike) {
			return true
		}
	}
	return false
}

func shape(cell string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsUpper(r):
			return 'A'
		case unicode.IsDigit(r):
			return '9'
		}
		return r
	}, cell)
}

// topStandsApart reports a single cell over a blank row, which may as well be a title.
func (t *Table) topStandsApart() bool {
	return len(t.Rows) > 2 && len(t.Rows[0].Cells) == 1 && t.Rows[1].Line > t.Rows[0].LastLine+1
}
