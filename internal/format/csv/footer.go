package csv

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"penstock/internal/infer"
)

var totalsLabel = regexp.MustCompile(`(?i)^\W*((grand|sub|overall) ?-?)?(totals?|totale|totaal|total général|sum|summe|gesamt(summe)?|insgesamt|suma|итого|合計|合计|总计)($|[\s:(*])`)

// cutFooter drops the notes below a table: last rows of one cell of words, which have no delimiter
// or follow a blank row.
func (f *rowFilter) cutFooter() {
	if len(f.layout.names) == 1 {
		return
	}
	end, bare := len(f.rows), true
	for i := end - 1; i > 0; i-- {
		r := f.rows[i]
		if !f.blankFrom(r, 1) || !isWords(f.field(r, 0)) {
			break
		}
		bare = bare && r.width == 1
		if bare || r.line > f.lastLine(f.rows[i-1])+1 {
			end = i
		}
	}
	for _, r := range f.rows[end:] {
		f.count(footerRow, r)
	}
	f.rows, f.fields = f.rows[:end], f.fields[:end*len(f.layout.names)]
}

func isWords(text []byte) bool {
	return bytes.ContainsFunc(text, unicode.IsLetter) || !bytes.ContainsFunc(text, unicode.IsDigit)
}

func (f *rowFilter) lastLine(r row) int64 {
	text := f.data[f.fields[r.first].Start:f.fields[r.first+r.width-1].End]
	return r.line + int64(bytes.Count(text, []byte{f.newline}))
}

// findTotals looks for a last row that is labelled as a sum of the others, or is one with no label.
func (f *rowFilter) findTotals() {
	if len(f.rows) < 2 {
		return
	}
	labelled := func(r row) bool {
		for column := range r.width {
			if text := infer.Trim(f.inside(f.field(r, column))); len(text) > 0 {
				return totalsLabel.Match(text[:min(len(text), 40)])
			}
		}
		return false
	}
	if last := f.rows[len(f.rows)-1]; labelled(last) && !labelled(f.rows[len(f.rows)-2]) || f.isBareTotal(last) {
		f.count(totalsRow, last)
	}
}

// isBareTotal reports a last row that alone lacks its first cell, and has a number as large as the
// rows before it together.
func (f *rowFilter) isBareTotal(last row) bool {
	const compared = 10
	before := f.rows[max(0, len(f.rows)-1-compared) : len(f.rows)-1]
	lacksFirst := func(r row) bool { return len(f.inside(f.field(r, 0))) == 0 }
	if len(before) < 2 || !lacksFirst(last) || slices.ContainsFunc(before, lacksFirst) {
		return false
	}
	number := func(r row, column int) float64 {
		value, _ := strconv.ParseFloat(strings.Replace(f.text(f.field(r, column)), ",", ".", 1), 64)
		return value
	}
	for column := range last.width {
		var sum float64
		for _, r := range before {
			sum += number(r, column)
		}
		total, rounding := number(last, column), sum*1e-9
		if sum > 0 && total >= sum-rounding && (len(before) == compared || total <= sum+rounding) {
			return true
		}
	}
	return false
}
