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
		afterBlank := i > first && sample[i-1].filled == 0
		spansTable := len(r.cells) >= width || r.reach() == width-1 && endInBlanks(withoutBlanks(sample[i+1:]))
		sparse := width > 1 && r.filled == 1 && !isBlank(r.cells[0]) || r.filled*2 < width
		full := spansTable && !sparse && !t.isPreface(sample, i) && !t.groupsColumns(sample[i:])
		if full && i > first {
			rows := withoutBlanks(sample[i:])
			names := t.allText(r)
			proven := names && t.vote(rows).against > 0
			setOff := comments || afterBlank && (loneCells && width > 1 || proven)
			if setOff || proven || names && loneCells && len(rows) > 1 {
				t.doubtful = !comments && (!loneCells || !setOff && !proven)
				return i
			}
		}
		if full {
			break
		}
		loneCells, comments = loneCells && (r.filled == 1 || r.isComment()), comments && r.isComment()
	}
	return first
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
