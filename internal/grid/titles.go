package grid

import (
	"slices"
	"strings"
)

// skipTitles passes over rows that are narrower or emptier than the table, but only to reach a row
// that is plainly its top. Otherwise a header would be lost to one row with too many fields.
func (t *Table) skipTitles(sample []Row, first int) int {
	width := usualWidth(withoutBlanks(sample[len(sample)/3:]))
	loneCells, comments := true, true
	for i := first; i < len(sample); i++ {
		r := &sample[i]
		if r.Filled == 0 {
			continue
		}
		if !t.isFullRow(sample, i, width) || t.continuesTitle(sample, i) {
			loneCells, comments = loneCells && (r.Filled == 1 || r.isComment()), comments && r.isComment()
			continue
		}
		if i == first {
			break
		}
		rows, names, afterBlank := withoutBlanks(sample[i:]), t.allText(r), sample[i-1].Filled == 0
		v := t.vote(rows)
		overValues := names && v.against+v.years > 0
		certain := comments || loneCells && (overValues || afterBlank && width > 1)
		// Under "name", the row "Smith, John" is a value rather than a header.
		likely := overValues || names && len(rows) > 1 && (afterBlank || loneCells && !r.Indented)
		if !certain && !likely {
			break
		}
		t.doubtful = !certain
		return i
	}
	return first
}

// isFullRow reports a row that could be the top of a table of the given width.
func (t *Table) isFullRow(sample []Row, i, width int) bool {
	r := &sample[i]
	spansTable := len(r.Cells) >= width || r.Reach() == width-1 && endInBlanks(withoutBlanks(sample[i+1:]))
	sparse := width > 1 && r.Filled == 1 && !IsBlank(r.Cells[0])
	if !sparse && spansTable && r.Filled*2 < width {
		// Blank columns beside a table are no part of it.
		left, right := Extent(sample[i:])
		sparse = r.Filled == 1 && right-left > 1 || r.Filled*2 < right-left
	}
	return spansTable && !sparse && !t.isPreface(sample, i) && !t.groupsColumns(sample[i:])
}

// continuesTitle reports a lone cell between another and a fuller row of names.
func (t *Table) continuesTitle(sample []Row, i int) bool {
	return i > 0 && i+1 < len(sample) && sample[i-1].Filled == 1 && sample[i].Filled == 1 &&
		sample[i+1].Filled > 1 && t.allText(&sample[i+1])
}

// isPreface reports that a row as wide as the table is in a short block above it, as with
// "Account,1234" over a table of two columns, or a title over a table of one.
func (t *Table) isPreface(sample []Row, i int) bool {
	const longest = 10
	if strings.HasPrefix(sample[i].Cells[0], "# ") && i+1 < len(sample) && (sample[i+1].isComment() || t.allText(&sample[i+1])) &&
		(len(sample[i].Cells) == 1 || t.vote(withoutBlanks(sample[i+1:])).against > 0) {
		return true
	}
	blank := i + slices.IndexFunc(sample[i:], func(r Row) bool { return r.Filled == 0 })
	if blank < i || blank > longest {
		return false
	}
	below := withoutBlanks(sample[blank:])
	return len(below) > blank && !slices.Equal(below[0].Cells, sample[i].Cells) && t.allText(&below[0]) && t.vote(below).against > 0
}

// groupsColumns reports rows of words with gaps that sit on a fuller header, as merged cells and
// scattered notes leave them.
func (t *Table) groupsColumns(rows []Row) bool {
	const deepest = 4
	for i := 1; i <= deepest && i+1 < len(rows) && t.allText(&rows[i-1]) && rows[i].Filled > 0; i++ {
		if rows[i].Filled > rows[0].Filled {
			return t.allText(&rows[i]) && t.vote(withoutBlanks(rows[i:])).against > 0
		}
	}
	return false
}

func endInBlanks(rows []Row) bool {
	return len(rows) > 0 && !slices.ContainsFunc(rows, func(r Row) bool { return len(r.Cells) > 1 && r.Reach() == len(r.Cells) })
}
