package csv

import (
	"slices"
	"strings"
)

// skipTitles passes over rows that are narrower or emptier than the table, but only to reach a row
// that is plainly its top. Otherwise a header would be lost to one row with too many fields.
func (t *table) skipTitles(sample []sampleRow, first int) int {
	width := usualWidth(withoutBlanks(sample[len(sample)/3:]))
	loneCells, comments := true, true
	for i := first; i < len(sample); i++ {
		r := &sample[i]
		if r.filled == 0 {
			continue
		}
		if !t.isFullRow(sample, i, width) {
			loneCells, comments = loneCells && (r.filled == 1 || r.isComment()), comments && r.isComment()
			continue
		}
		if i == first {
			break
		}
		rows, names, afterBlank := withoutBlanks(sample[i:]), t.allText(r), sample[i-1].filled == 0
		v := t.vote(rows)
		overValues := names && v.against+v.years > 0
		certain := comments || loneCells && (overValues || afterBlank && width > 1)
		// Under "name", the row "Smith, John" is a value rather than a header.
		likely := overValues || names && len(rows) > 1 && (afterBlank || loneCells && !r.indented)
		if !certain && !likely {
			break
		}
		t.doubtful = !certain
		return i
	}
	return first
}

// isFullRow reports a row that could be the top of a table of the given width.
func (t *table) isFullRow(sample []sampleRow, i, width int) bool {
	r := &sample[i]
	spansTable := len(r.cells) >= width || r.reach() == width-1 && endInBlanks(withoutBlanks(sample[i+1:]))
	sparse := width > 1 && r.filled == 1 && !isBlank(r.cells[0]) || r.filled*2 < width
	return spansTable && !sparse && !t.isPreface(sample, i) && !t.groupsColumns(sample[i:])
}

// isPreface reports that a row as wide as the table is in a short block above it, as with
// "Account,1234" over a table of two columns, or a title over a table of one.
func (t *table) isPreface(sample []sampleRow, i int) bool {
	const longest = 10
	if strings.HasPrefix(sample[i].cells[0], "# ") && i+1 < len(sample) && (sample[i+1].isComment() || t.allText(&sample[i+1])) &&
		(len(sample[i].cells) == 1 || t.vote(withoutBlanks(sample[i+1:])).against > 0) {
		return true
	}
	blank := i + slices.IndexFunc(sample[i:], func(r sampleRow) bool { return r.filled == 0 })
	if blank < i || blank > longest {
		return false
	}
	below := withoutBlanks(sample[blank:])
	return len(below) > blank && !slices.Equal(below[0].cells, sample[i].cells) && t.allText(&below[0]) && t.vote(below).against > 0
}

// groupsColumns reports a first row with gaps that sits on a full header, as merged cells leave it.
func (t *table) groupsColumns(rows []sampleRow) bool {
	return len(rows) > 2 && rows[0].filled < rows[1].filled && t.allText(&rows[0]) && t.allText(&rows[1]) &&
		t.vote(withoutBlanks(rows[1:])).against > 0
}

func endInBlanks(rows []sampleRow) bool {
	return len(rows) > 0 && !slices.ContainsFunc(rows, func(r sampleRow) bool { return len(r.cells) > 1 && r.reach() == len(r.cells) })
}
