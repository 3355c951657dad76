package grid

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"penstock/internal/infer"
)

// compared is how many rows of data a last row is held against.
const compared = 10

var totalsLabel = regexp.MustCompile(`(?i)^\W*((grand|sub|overall) ?-?)?(totals?|totale|totaal|total général|sum|summe|gesamt(summe)?|insgesamt|suma|итого|合計|合计|总计)($|[\s:(*])`)

// tail gives the last rows of a file by their position, without the blank ones.
type tail func(i int) Row

func (row tail) before(end int) []Row {
	var rows []Row
	for i := max(0, end-compared); i < end; i++ {
		rows = append(rows, row(i))
	}
	return rows
}

// FindEnd takes the last rows that are not blank, and gives how many of them belong to the table.
// It counts the notes below the table, and a row of totals.
func (l *Layout) FindEnd(count int, row func(i int) Row, found *Irregular) int {
	end := count
	if len(l.Names) > 1 {
		end = min(loneNotes(count, row), l.scatteredNotes(count, row))
	}
	for i := end; i < count; i++ {
		found.Count(FooterRow, row(i).Line)
	}
	if end > 1 {
		last, before := row(end-1), tail(row).before(end-1)
		if isLabelledTotal(last) && !isLabelledTotal(before[len(before)-1]) || isBareTotal(last, before) {
			found.Count(TotalsRow, last.Line)
		}
	}
	return end
}

// loneNotes finds last rows of one cell of words, which have no other cells or follow a blank row.
func loneNotes(count int, row tail) int {
	end, bare := count, true
	for i := count - 1; i > 0; i-- {
		r := row(i)
		if r.Reach() > 1 || !isWords(r.Cells[0]) {
			break
		}
		if bare = bare && len(r.Cells) == 1; bare || r.Line > row(i-1).LastLine+1 {
			end = i
		}
	}
	return end
}

// scatteredNotes finds last rows with a few cells of words, if some stand in a column that has only
// numbers or dates above them. A single such row has to be a phrase in the first column.
func (l *Layout) scatteredNotes(count int, row tail) int {
	t := Table{rules: l.rules}
	isText := func(cell string) bool { return isWords(cell) && t.kindOf(cell) == infer.Text }
	var notes []Row
	for i := count - 1; i > 0; i-- {
		r := row(i)
		if r.Filled*3 > len(l.Names) && r.Reach() > 1 || slices.ContainsFunc(r.Cells, func(cell string) bool { return !IsBlank(cell) && !isText(cell) }) {
			break
		}
		notes = append(notes, r)
	}
	if len(notes) == 0 || len(notes) == 1 && !strings.Contains(strings.TrimSpace(notes[0].Cells[0]), " ") {
		return count
	}
	end := count - len(notes)
	data := row.before(end)
	for column := range l.Names {
		typed := !slices.ContainsFunc(data, func(r Row) bool { return !t.isValue(r.cell(column)) })
		if typed && slices.ContainsFunc(notes, func(r Row) bool { return !IsBlank(r.cell(column)) }) {
			return end
		}
	}
	return count
}

func isWords(text string) bool {
	return strings.ContainsFunc(text, unicode.IsLetter) || !strings.ContainsFunc(text, unicode.IsDigit)
}

func isLabelledTotal(r Row) bool {
	label := strings.TrimSpace(r.cell(r.start()))
	return totalsLabel.MatchString(label[:min(len(label), 40)])
}

// isBareTotal reports a last row that alone lacks its first cell, and has a number as large as the
// rows before it together.
func isBareTotal(last Row, before []Row) bool {
	lacksFirst := func(r Row) bool { return r.Cells[0] == "" }
	if len(before) < 2 || !lacksFirst(last) || slices.ContainsFunc(before, lacksFirst) {
		return false
	}
	number := func(r Row, column int) float64 {
		value, _ := strconv.ParseFloat(strings.Replace(r.cell(column), ",", ".", 1), 64)
		return value
	}
	for column := range last.Cells {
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
