package xlsx

import (
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"

	"penstock/internal/tabular"
)

func declare(columnType string) tabular.Options {
	return tabular.Options{Types: []tabular.Column{{Name: "V", Type: columnType}}}
}

func TestNumbers(t *testing.T) {
	checkExamples(t, []example{
		{name: "stored rather than shown", file: column(t, formatted{0.12345, "0%"}, formatted{1234.567, `#,##0 "days"`}, formatted{-2, "[Red]0.0E+00"}, formatted{3, "0 m"}),
			table: "v DOUBLE: 0.12345 / 1234.567 / -2.0 / 3.0"},
		{name: "seventeen digits", file: written(t, "<c><v>1.1000000000000001</v></c>", "<c><v>1E+300</v></c>", "<c><v>5.6843418860808015E-14</v></c>"),
			table: "v DOUBLE: 1.1 / 1e+300 / 5.684341886080802e-14"},
		{name: "whole", file: written(t, "<c><v>1.0</v></c>", "<c><v>9007199254740993</v></c>", "<c><v>-0</v></c>"), table: "v BIGINT: 1 / 9007199254740993 / 0"},
		{name: "padded", file: column(t, formatted{731, "00000"}, formatted{123456, "00000"}, formatted{12345678, `000\-00\-0000`}),
			table: "v VARCHAR: 00731 / 123456 / 012-34-5678", notes: notes(`note 2: read 2 numbers with a zero-padded format…"00731" in A2`)},
		{name: "booleans", file: column(t, true, false), table: "v BOOLEAN: true / false"},
		{name: "given nulls", file: column(t, 1, -99, "none"), options: tabular.Options{Nulls: []string{"-99", "none"}}, table: "v BIGINT: 1 / ∅ / ∅"},
		{name: "declared text", file: column(t, 1.5, true), options: declare("VARCHAR"), table: "v VARCHAR: 1.5 / true"},
		{name: "declared too narrow", file: column(t, 1, 1.5), options: declare("INTEGER"), fault: `line 3: …"1.5" does not fit…`},
	})
}

func TestTextCells(t *testing.T) {
	const converted = "note …converted cells that hold text…"
	checkExamples(t, []example{
		{name: "codes", file: column(t, 10001, "00731"), table: "v VARCHAR: 10001 / 00731"},
		{name: "long digits", file: column(t, 1, "12345678901234567890"), table: "v HUGEINT: 1 / 12345678901234567890", notes: notes(converted)},
		{name: "prices", file: column(t, "1.50", "2.25"), table: "v DOUBLE: 1.5 / 2.25", notes: notes(converted)},
		{name: "versions", file: column(t, "1.1", "1.10"), table: "v VARCHAR: 1.1 / 1.10", notes: notes(`warning 3: …"1.10" is a text cell…`)},
		{name: "exponents", file: column(t, "12", "12E3"), table: "v VARCHAR: 12 / 12E3", notes: notes(`warning 3: …"12E3"…`)},
		{name: "markers", file: column(t, 1, "NA", 2), table: "v BIGINT: 1 / ∅ / 2", notes: notes(`note 3: …"NA" as NULL…`)},
		{name: "decimal commas beside numbers", file: column(t, 1.234, "2,5"), table: "v DOUBLE: 1.234 / 2.5", notes: notes("…decimal mark…", converted)},
		{name: "given decimal", file: column(t, 1.234, "1.234"), options: tabular.Options{Decimal: ","}, table: "v DOUBLE: 1.234 / 1234.0", notes: notes("…thousands…", converted)},
		{name: "given date format", file: column(t, formatted{45292.5, 22}, "03/04/2024"), options: tabular.Options{DateFormat: "%m/%d/%Y"},
			table: "v TIMESTAMP: 2024-01-01 12:00:00 / 2024-03-04 00:00:00", notes: notes(converted)},
		{name: "either order", file: column(t, formatted{45292, 14}, "03/04/2024"), table: "v VARCHAR: 2024-01-01 / 03/04/2024", notes: notes("warning 3: …`date_format`…")},
		{name: "empty text", file: made(t, "A1", []cells{{"a", "b", "c"}, {1, "", ""}, {2, "x", 3}}), table: "a BIGINT, b VARCHAR, c BIGINT: 1||∅ / 2|x|3"},
		{name: "rich and phonetic", file: written(t, `<c t="s"><v>2</v></c>`, `<c t="inlineStr"><is><r><t>a </t></r><r><t>b</t></r><rPh><t>c</t></rPh></is></c>`), table: "v VARCHAR: 東京 / a b"},
		{name: "escapes", file: written(t, "<c t=\"str\"><v>a_x000D_\r\nb_x005F_x000D_ &lt;&#34;&#x2C;_xD83D__xDE00__x0000_<![CDATA[<&amp;]]><!-- > -->_x</v></c>"),
			table: "v VARCHAR: a\r\nb_x000D_ <\",😀\x00<&amp;_x"},
	})
}

func TestDatesAndTimes(t *testing.T) {
	from1904 := func(f *excelize.File) error {
		return f.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: new(true)})
	}
	checkExamples(t, []example{
		{name: "dates", file: column(t, formatted{45292, 14}, formatted{45293, `[$-407]d\. mmmm yyyy;@`}, formatted{45294, "mmm"}, formatted{2958465, "YYYY"}),
			table: "v DATE: 2024-01-01 / 2024-01-02 / 2024-01-03 / 9999-12-31"},
		{name: "hidden time", file: column(t, formatted{45292.75, 14}), table: "v TIMESTAMP: 2024-01-01 18:00:00"},
		{name: "hidden date", file: column(t, formatted{45292.75, "h:mm"}), table: "v TIMESTAMP: 2024-01-01 18:00:00"},
		{name: "milliseconds", file: column(t, formatted{45292.99999999999, 22}, formatted{45292 + 1.5/86400, 22}), table: "v TIMESTAMP: 2024-01-02 00:00:00 / 2024-01-01 00:00:01.5"},
		{name: "times", file: column(t, formatted{0.5, 20}, formatted{0, "h:mm AM/PM"}, formatted{90.0 / 86400, "mm:ss"}), table: "v TIME: 12:00:00 / 00:00:00 / 00:01:30"},
		{name: "durations", file: column(t, formatted{10.5, 46}, formatted{-0.25, "[mm]:ss"}, formatted{1.25, "h:mm"}, formatted{0.5, "h:mm"}),
			table: "v INTERVAL: 252:00:00 / -06:00:00 / 30:00:00 / 12:00:00"},
		{name: "1904", file: made(t, "A1", []cells{{"v"}, {formatted{0, 14}}, {formatted{42735, 14}}}, from1904), table: "v DATE: 1904-01-01 / 2021-01-01"},
		{name: "early 1900", file: column(t, formatted{1, 14}, formatted{59, 14}, formatted{61, 14}), table: "v DATE: 1900-01-01 / 1900-02-28 / 1900-03-01"},
		{name: "the day that never was", file: column(t, formatted{59, 14}, formatted{61, 14}, formatted{60, 14}),
			table: "v VARCHAR: … / 1900-02-29", notes: notes(`warning 4: …"1900-02-29" is not a date…`)},
		{name: "no date", file: column(t, formatted{-1, 14}, formatted{0, 14}, formatted{3e6, 14}), table: "v BIGINT: -1 / 0 / 3000000"},
		{name: "format lost", file: made(t, "A1", []cells{{"Order date", "update"}, {45292, 45292}}), table: "…: 45292|45292", notes: notes(`warning 2: column "Order date"…lost its format…`)},
		{name: "ISO dates", file: written(t, `<c t="d" s="1"><v>2024-01-02T00:00:00Z</v></c>`, `<c t="d"><v>1850-03-04</v></c>`), table: "v DATE: 2024-01-02 / 1850-03-04"},
		{name: "ISO times", file: written(t, `<c t="d" s="2"><v>10:30:00.250</v></c>`, `<c t="d" s="2"><v>1899-12-31T08:00:00</v></c>`), table: "v TIME: 10:30:00.25 / 08:00:00"},
		{name: "ISO duration", file: written(t, `<c t="d" s="3"><v>PT255H10M10S</v></c>`), table: "v INTERVAL: 255:10:10"},
	})
}

func TestFormulas(t *testing.T) {
	uncalculated := parts(columnXML("<c><f>1+1</f><v>0</v></c>"))
	uncalculated[indexPart] = replace("</sheets>", `</sheets><calcPr fullCalcOnLoad="1"/>`)(uncalculated[indexPart])
	checkExamples(t, []example{
		{name: "results", file: written(t, "<c><f>1&lt;2</f><v>2</v></c>", `<c><f t="shared" si="0"/><v>3</v></c>`), table: "v BIGINT: 2 / 3"},
		{name: "no result", file: written(t, "<c><v>1</v></c>", "<c><f>A2</f></c>", "<c><f>A2</f><v></v></c>"), table: "v BIGINT: 1 / ∅ / ∅", notes: notes("warning 3: read 2 formulas…A3…")},
		{name: "placeholder", file: zipped(t, uncalculated), table: "v BIGINT: 0", notes: notes("warning 2: …never have been calculated…")},
		{name: "errors", file: written(t, `<c t="e"><f>1/0</f><v>#DIV/0!</v></c>`, "<c><v>1</v></c>", `<c t="e"><v>#N/A</v></c>`),
			table: "v BIGINT: ∅ / 1 / ∅", notes: notes("warning 2: read 2 error cells as NULL, from #DIV/0! in A2 on")},
	})
}

func TestSpellingsOfXML(t *testing.T) {
	var examples []example
	for name, change := range map[string]func(string) string{
		"prefixes":   replace("<?", "<?", "</", "</x:", "<", "<x:"),
		"indented":   replace("><", ">\r\n  <", `t="s"`, "\n t = 's' "),
		"attributes": replace("<c>", `<c xmlns:r="a>b" r="a2" cm="1">`),
		"UTF-16": func(text string) string {
			wide, err := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
			must(t, err)
			return wide
		},
	} {
		examples = append(examples, example{name: name, file: edited(t, sheetPart, change), table: "v BIGINT: 1"})
	}
	checkExamples(t, examples)
}
