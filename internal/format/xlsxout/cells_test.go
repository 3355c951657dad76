package xlsxout

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

func TestCells(t *testing.T) {
	const number, text, boolean = excelize.CellTypeUnset, excelize.CellTypeInlineString, excelize.CellTypeBool
	cases := []struct {
		sql      string
		cellType excelize.CellType
		shown    string
		note     string
	}{
		{"true", boolean, "TRUE", ""},
		{"false", boolean, "FALSE", ""},
		{"NULL::INTEGER", number, "", ""},
		{"''", text, "", ""},
		{"'=1+1'", text, "=1+1", ""},
		{"'@SUM(A1)'", text, "@SUM(A1)", ""},
		{"'-5'", text, "-5", ""},
		{"'00731'", text, "00731", ""},
		{"'a'::ENUM('a', 'b')", text, "a", ""},
		{"-999999999999999", number, "-999999999999999", ""},
		{"9007199254740993", text, "9007199254740993", "15 digits"},
		{"1000000000000000000::HUGEINT", text, "1000000000000000000", "15 digits"},
		{"1.5::DECIMAL(9,2)", number, "1.50", ""},
		{"1.5::DECIMAL(38,15)", number, "1.500000000000000", ""},
		{"0.12345678901234567891", text, "0.12345678901234567891", "15 digits"},
		{"0.1::FLOAT", number, "0.1", ""},
		{"'NaN'::DOUBLE", text, "nan", "NaN"},
		{"'-Infinity'::DOUBLE", text, "-inf", "infinity"},
		{"5e-324", text, "5e-324", "nearer to zero"},
		{"DATE '1900-03-01'", number, "1900-03-01", ""},
		{"DATE '9999-12-31'", number, "9999-12-31", ""},
		{"DATE '1900-02-28'", text, "1900-02-28", "1900-03-01"},
		{"DATE '10000-01-01'", text, "10000-01-01", "9999"},
		{"DATE '2000-01-01 (BC)'", text, "2000-01-01 (BC)", "1900-03-01"},
		{"DATE 'infinity'", text, "infinity", "9999"},
		{"TIME '13:14:15'", number, "13:14:15", ""},
		{"TIME '24:00:00'", text, "24:00:00", "24:00"},
		{"TIMESTAMP '2024-02-29 23:59:59'", number, "2024-02-29 23:59:59", ""},
		{"TIMESTAMP '2024-02-29 10:00:00.000001'", text, "2024-02-29 10:00:00.000001", "millisecond"},
		{"TIMESTAMPTZ '2024-07-01 10:00:00Z'", number, "2024-07-01 12:00:00", "time zones"},
		{"TIMESTAMPTZ '2024-10-27 00:30:00Z'", text, "2024-10-27 02:30:00+02", "clocks go back"},
		{"INTERVAL 3 DAYS", text, "3 days", "this type"},
		{"[1, 2]", text, "[1, 2]", "this type"},
		{`'\x00a'::BLOB`, text, `\x00a`, "this type"},
	}
	values := make([]string, len(cases))
	for i, c := range cases {
		values[i] = fmt.Sprintf("%s AS c%d", c.sql, i)
	}
	book, notes := readBack(t, sheetOf(t, "s", "SELECT "+strings.Join(values, ", ")))
	for i, c := range cases {
		cell := columnLetters(i+1) + "2"
		shown, err := book.GetCellValue("s", cell)
		must(t, err)
		cellType, err := book.GetCellType("s", cell)
		must(t, err)
		note := ""
		for _, n := range notes {
			if strings.Contains(n, fmt.Sprintf(`"c%d"`, i)) {
				note += n
			}
		}
		if shown != c.shown || cellType != c.cellType || !strings.Contains(note, c.note) || (note == "") != (c.note == "") {
			t.Errorf("%s: shown as %q in a cell of type %d, with the note %q", c.sql, shown, cellType, note)
		}
	}
}

func TestStoredNumbersKeepEveryDigit(t *testing.T) {
	book, notes := readBack(t, sheetOf(t, "s", "SELECT 0.1::DOUBLE + 0.2::DOUBLE AS x, TIMESTAMP '1900-03-01 00:00:00.864' AS y"))
	rows, err := book.GetRows("s", excelize.Options{RawCellValue: true})
	must(t, err)
	if fmt.Sprint(rows[1]) != "[0.30000000000000004 61.00001]" || notes != nil {
		t.Errorf("stored %v, with the notes %q", rows[1], notes)
	}
}

func TestRandomTextSurvives(t *testing.T) {
	pieces := []string{
		"a", " ", "\t", "\n", "\r", "\r\n", `"`, ",", "&", "<", "]]>", "\x00", "\x01", "\uffff", "é", "😀",
		"_", "x", "000D", "_x000D_", "_x005F_", "_x0041", "=", "#",
	}
	random := rand.New(rand.NewPCG(1, 2))
	texts := make([]string, 2000)
	for i := range texts {
		for range 1 + random.IntN(6) {
			texts[i] += pieces[random.IntN(len(pieces))]
		}
	}
	book, _ := readBack(t, sheetOf(t, "s", "SELECT unnest(?::VARCHAR[]) AS text", texts))
	rows, err := book.GetRows("s")
	must(t, err)
	for i, want := range texts {
		if got := rows[i+1][0]; got != want {
			t.Errorf("wrote %q, read %q", want, got)
		}
	}
}

func TestEveryTypeIsWritten(t *testing.T) {
	sheet := sheetOf(t, "s", "FROM test_all_types()")
	book, _ := readBack(t, sheet)
	rows, err := book.GetRows("s")
	must(t, err)
	if len(rows[2]) != len(sheet.Columns) {
		t.Errorf("%d columns gave %d cells", len(sheet.Columns), len(rows[2]))
	}
}
