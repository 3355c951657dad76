package csv

import (
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"penstock/internal/tabular"
)

const clean = "id,name\n1,Zoë\n2,Bo\n"

// TestOrdinaryForms saves one table in many ways.
func TestOrdinaryForms(t *testing.T) {
	with := func(old, replacement string) string { return strings.ReplaceAll(clean, old, replacement) }
	forms := []example{
		{name: "clean", text: clean},
		{name: "semicolons", text: with(",", ";")},
		{name: "tabs", file: "DATA.TSV", text: with(",", "\t")},
		{name: "pipes", text: with(",", "|")},
		{name: "commas in a tsv", file: "data.tsv", text: clean},
		{name: "spaces", text: with(",", " ") + "3 Al\n", rows: "… / 3|Al", notes: notes("warning 1: …`delimiter`…")},
		{name: "given delimiter", text: with(",", "!"), options: tabular.Options{Delimiter: "!"}},
		{name: "crlf", text: with("\n", "\r\n")},
		{name: "cr", text: with("\n", "\r"), copied: true},
		{name: "doubled cr", text: with("\n", "\r\r\n"), copied: true},
		{name: "mixed line ends", text: "id,name\r\n1,Zoë\n2,Bo\r\n", copied: true},
		{name: "no last line end", text: strings.TrimSpace(clean)},
		{name: "all quoted", text: "\"id\",\"name\"\n\"1\",\"Zoë\"\n\"2\",\"Bo\"\n"},
		{name: "single quotes", text: "'id','name'\n1,'Zoë'\n2,'Bo'\n", notes: notes("note 1: read single quotes…")},
		{name: "byte order mark", text: "\ufeff" + clean},
		{name: "byte order mark and quotes", text: "\ufeff\"id\",\"name\"\n1,Zoë\n2,Bo\n"},
		{name: "utf-16le", text: utf16(with(",", "\t"), unicode.LittleEndian, unicode.UseBOM), copied: true},
		{name: "utf-16be", text: utf16(clean, unicode.BigEndian, unicode.UseBOM), copied: true},
		{name: "latin-1", text: with("ë", "\xeb"), options: tabular.Options{Encoding: "latin-1"}, copied: true},
		{name: "sep line", text: "sep=;\n" + with(",", ";"), notes: notes("note 1: …sep=…")},
		{name: "title", text: "Sales\n\n" + clean, notes: notes(`note 1: skipped 2 lines above the table, from "Sales" on`)},
		{name: "title with a comma", text: "Sales, 2024\n" + with(",", ";"), notes: notes("note 1: skipped 1 line…")},
		{name: "title with quotes", text: "\"Q1\" sales\n" + clean, notes: notes("note 1: skipped 1 line…"), copied: true},
		{name: "padded title", text: "Sales,\n,\n" + clean, notes: notes("note 1: skipped 2 lines…")},
		{name: "comments", text: "# made by hand, today\n# v2\n" + clean, notes: notes("note 1: skipped 2 lines…")},
		{name: "preface", text: "Account,77\nOwner,Al\n\n" + clean, notes: notes("warning 1: skipped 3 lines…`header_row`…")},
		{name: "given header row", text: "a,b\nc,d\n" + clean, options: tabular.Options{HeaderRow: 3}},
		{name: "blank first line", text: "\n" + clean, notes: notes("note 1: skipped 1 line above the table")},
		{name: "empty lines", text: with("\n", "\n\n"), notes: notes("note 2: skipped 3 blank rows")},
		{name: "blank rows", text: "id,name\n,\n1,Zoë\n  \n2,Bo\n,,,\n", notes: notes("note 2: skipped 3 blank rows"), copied: true},
		{name: "footer", text: clean + "Source: us\n", notes: notes("warning 4: skipped 1 line of text below the table"), copied: true},
		{name: "padded footer", text: clean + ",\nSource: us,\n", notes: notes("note 4: …blank…", "warning 5: …below the table"), copied: true},
		{name: "comment among rows", text: with("2,", "# more\n2,"), notes: notes("warning 3: skipped 1 line with #…"), copied: true},
		{name: "repeated header", text: with("2,", "id,name\n2,") + "3,Al\n", rows: "1|Zoë / 2|Bo / 3|Al", notes: notes("note 3: skipped 1 repeat…"), copied: true},
		{name: "spaces around names", text: with("id,name", " id ,name "), notes: notes("note 1: removed the spaces around column names…")},
		{name: "spaces after delimiters", text: with(",", ", "), notes: notes("note 1: …names…", "note 1: …spaces around fields…"), copied: true},
		{name: "spaces around quotes", text: with("Bo", ` "Bo" `), copied: true},
		{name: "trailing delimiter", text: with("\n", ",\n"), notes: notes("note 1: left out column 3…")},
		{name: "trailing delimiter in the header", text: with("name", "name,"), notes: notes("note 1: …end of the header")},
		{name: "trailing delimiter in rows", text: "id,name\n1,Zoë,\n2,Bo,\n", notes: notes("note 2: …end of each row"), copied: true},
		{name: "empty first column", text: ",id,name\n,1,Zoë\n,2,Bo\n", notes: notes("note 1: left out column 1…")},
		{name: "pattern characters", file: "year=2024/[2024] it's *.csv", text: clean},
	}
	for i := range forms {
		forms[i].columns = "id BIGINT, name VARCHAR"
		if forms[i].rows == "" {
			forms[i].rows = "1|Zoë / 2|Bo"
		}
	}
	checkExamples(t, forms)
}

func TestHeaders(t *testing.T) {
	no, yes := false, true
	checkExamples(t, []example{
		{name: "none", text: "1,x\n2,y\n", columns: "column1 BIGINT, column2 VARCHAR", rows: "1|x / 2|y", notes: notes("warning 1: …`header`…")},
		{name: "none, as given", text: "a,x\nb,y\n", options: tabular.Options{Header: &no}, columns: "column1 VARCHAR, column2 VARCHAR", rows: "a|x / b|y"},
		{name: "none, after a byte order mark", text: "\ufeff\"a,b\",1\nc,2\n", options: tabular.Options{Header: &no}, columns: "…", rows: "a,b|1 / c|2", copied: true},
		{name: "numbers, as given", text: "1,2\n3,4\n", options: tabular.Options{Header: &yes}, columns: "1 BIGINT, 2 BIGINT", rows: "3|4"},
		{name: "years", text: "land,2023,2024\nx,1,2\n", columns: "land VARCHAR, 2023 BIGINT, 2024 BIGINT", rows: "x|1|2", notes: notes("warning 1: …`header`…")},
		{name: "all text", text: "a,b\nx,y\n", columns: "a VARCHAR, b VARCHAR", rows: "x|y"},
		{name: "all text, and like the rows", text: "Al,red\nBo,red\n", columns: "Al VARCHAR, red VARCHAR", rows: "Bo|red", notes: notes("warning 1: …`header`…")},
		{name: "all text, and much like the rows", text: "Al,red\nBo,red\nCy,red\n", columns: "column1 VARCHAR, …", rows: "Al|red / …", notes: notes("warning 1: …looks like data…")},
		{name: "one column that repeats its top", text: "red\nblue\nred\n", columns: "red VARCHAR", rows: "blue / red", notes: notes("warning 1: …`header`…")},
		{name: "all text, and codes", text: "Peru,PE\nChad,TD\nFiji,FJ\nIran,IR\n", columns: "…", rows: "…", notes: notes("warning 1: …`header`…")},
		{name: "all text, and addresses", text: "al@example.org,Al\nbo@example.org,Bo\n", columns: "…", rows: "…", notes: notes("warning 1: …`header`…")},
		{name: "years below a preface", text: "Source,us,\n\nland,code,2023,2024\nx,y,1,2\nz,w,3,4\n", columns: "land VARCHAR, …", rows: "x|y|1|2 / …", notes: notes("warning 1: skipped 2 lines…", "warning 3: …`header`…")},
		{name: "index column", text: ",a\n0,x\n1,y\n", columns: "column1 BIGINT, a VARCHAR", rows: "0|x / 1|y", notes: notes("note 1: column 1 has no name…")},
		{name: "duplicates", text: "a,A,a_2\n1,2,3\n", columns: "a BIGINT, A_3 BIGINT, a_2 BIGINT", rows: "1|2|3", notes: notes("note 1: column 2 repeats…")},
		{name: "awkward names", text: "rowid,c1,\"x\"\"\ny\"\n7,8,9\n", columns: "rowid BIGINT, c1 BIGINT, x\"\ny BIGINT", rows: "7|8|9"},
		{name: "grouped columns", text: "Who,Sums,\nname,a,b\nx,1,2\ny,3,4\n", columns: "name VARCHAR, a BIGINT, b BIGINT", rows: "x|1|2 / y|3|4", notes: notes("warning 1: …`header_row`…")},
		{name: "header only", text: "a,b\n", options: declare("B", "DATE"), columns: "a VARCHAR, b DATE"},
		{name: "empty file", columns: "column1 VARCHAR", notes: notes("warning 0: the file is empty")},
		{name: "blank file", text: "\ufeff\r\n\r\n", options: declare("a", "DATE"), columns: "a DATE", notes: notes("warning 0: the file is empty")},
	})
}

func numberedHeader(width int) string {
	names := make([]string, width)
	for i := range names {
		names[i] = "n" + strconv.Itoa(i)
	}
	return strings.Join(names, ",") + "\n"
}

func TestRows(t *testing.T) {
	checkExamples(t, []example{
		{name: "one column", text: "note\nx\na;b\n", columns: "note VARCHAR", rows: "x / a;b"},
		{name: "one column with gaps", text: "n\n1\n\n\"\"\n2\n", columns: "n BIGINT", rows: "1 / ∅ / 2", notes: notes("note 3: skipped 1 blank row"), copied: true},
		{name: "one column of decimal commas", text: "n\n1,5\n2,25\n", columns: "n DOUBLE", rows: "1.5 / 2.25", notes: notes("warning 2: …one column…", "note 2: …decimal mark…")},
		{name: "two delimiters fit", text: "a;b,c\nx;y,z\n", columns: "a VARCHAR, b,c VARCHAR", rows: "x|y,z", notes: notes("warning 1: …`delimiter`…")},
		{name: "line breaks", text: "a,b\n1,\"x\n2,y\r\n\"\n3,z\n", columns: "a BIGINT, b VARCHAR", rows: "1|x\n2,y\r\n / 3|z"},
		{name: "spaces in text stay", text: "a,b\n1, x \n", columns: "…", rows: "1| x "},
		{name: "empty text and NULL", text: "a,b,c\n1,\"\",\"\"\n2,,3\n", columns: "a BIGINT, b VARCHAR, c BIGINT", rows: "1||∅ / 2|∅|3"},
		{name: "empty when all is quoted", text: "\"a\",\"b\"\n\"1\",\"\"\n\"\",\"x\"\n", columns: "a BIGINT, b VARCHAR", rows: "1|∅ / ∅|x"},
		{name: "inch marks", text: "a,b\n1,5\" pipe\n2,\"x\ny\"\n", columns: "…", rows: "1|5\" pipe / 2|x\ny", copied: true},
		{name: "return in a field", text: "a,b\n1,x\ry\n2,z\n", columns: "…", rows: "1|x\ry / 2|z", copied: true},
		{name: "backslashes", text: "a,b\n1,\"x \\\"y\\\" \\\\\"\n", columns: "…", rows: `1|x "y" \`, notes: notes(`note 0: read \" as a quote…`), copied: true},
		{name: "backslash before a closing quote", text: "a,b\n1,\"C:\\\"\n", columns: "…", rows: `1|C:\`},
		{name: "tabs with no quoting", text: "a\tb\n1\t\"x\" y\n2\t\"z\n", columns: "…", rows: `1|"x" y / 2|"z`, notes: notes("warning 0: read quotes as ordinary…")},
		{name: "short row", text: "a,b,c\n1,2,3\n4,5\n6,7,8\n", columns: "…", rows: "1|2|3 / 4|5|∅ / 6|7|8", notes: notes("warning 3: filled up 1 row…"), copied: true},
		{name: "some rows end in a delimiter", text: "a,b\n1,2\n3,4,\n5,6\n", columns: "…", rows: "1|2 / 3|4 / 5|6", notes: notes("warning 3: …shifted…"), copied: true},
		{name: "scattered notes", text: "a,b,c\nx,1,2\ny,3,4\nSee,,\n,also,\n", columns: "a VARCHAR, b BIGINT, c BIGINT", rows: "x|1|2 / y|3|4", notes: notes("warning 4: skipped 2 lines…"), copied: true},
		{name: "totals", text: "a,b\nx,1\ny,2\nTotal,3\n", columns: "a VARCHAR, b BIGINT", rows: "x|1 / y|2 / Total|3", notes: notes("warning 4: …line 4…total…")},
		{name: "many short rows in a wide table", text: numberedHeader(400) + strings.Repeat("1,2\n", 3000), options: tabular.Options{HeaderRow: 1}, columns: "…", rows: "…", notes: notes("warning 2: filled up 3000 rows…"), copied: true},
		{name: "undecodable", text: utf16("a,b\n1,x\n2,\ufffd\n3,y", unicode.BigEndian, unicode.UseBOM), columns: "…", rows: "…", notes: notes("warning 3: …`encoding`"), copied: true},
		{name: "totals with no label", text: "a,b\nx,1.1\ny,2.2\n,3.3\n", columns: "…", rows: "… / ∅|3.3", notes: notes("warning 4: …total…")},
		{name: "last row with no first cell", text: "a,b\nx,1\ny,2\n,9\n", columns: "…", rows: "… / ∅|9"},
		{name: "names with commas", text: "name\nRoe, Al\nDoe, Jo\nPoe, Ed\n", columns: "name VARCHAR", rows: "Roe, Al / …", notes: notes("warning 2: …one column…")},
		{name: "long row", text: "a,b\n1," + strings.Repeat("x", 3<<20) + "\n2,y\n", columns: "a BIGINT, b VARCHAR", rows: "1|x… / 2|y"},
	})
}

func TestFaults(t *testing.T) {
	many := "a,b\n" + strings.Repeat("1,\"x\ny\"\n", 30_000)
	checkExamples(t, []example{
		{name: "too many fields", text: many + "1,2,3\n" + many + "1,2,3,4\n", fault: "line 60002: the row has 3 fields, but the table has 2 columns; …`delimiter`…"},
		{name: "too many fields in the only row", text: "a,b\n1,2,3\n", fault: "line 2: …3 fields…"},
		{name: "too many fields in every row", text: "a,b\nx,y,1\nz,w,2\nv,u,3\n", fault: "line 2: …3 fields…"},
		{name: "not UTF-8", text: many + "1,caf\xe9\n", fault: "line 60002: …not UTF-8…`encoding`…"},
		{name: "not UTF-8 in the header", text: "caf\xe9,b\n1,2\n", fault: "line 1: …`encoding`…"},
		{name: "UTF-16 with no mark", text: utf16(clean, unicode.LittleEndian, unicode.IgnoreBOM), fault: "line 1: …`encoding`…"},
		{name: "open quote", text: "a,b\n1,x\n2,\"y\n3,z\n", fault: "line 3: …never closed…"},
		{name: "text after a quote", text: "a,b\n1,\"x\"y\n", fault: "line 2: …after its closing quote…"},
		{name: "workbook", text: "PK\x03\x04…", fault: "…ZIP archive…"},
		{name: "too many columns", text: strings.Repeat("a,", maxColumns) + "a\n", fault: "line 1: …more than 20000 fields…"},
		{name: "unknown column", text: clean, options: declare("zip", "VARCHAR"), fault: `column "zip" is declared…id, name`},
		{name: "option of a workbook", text: clean, options: tabular.Options{Sheet: "a"}, fault: "…`sheet` does not apply…"},
		{name: "bad delimiter", text: clean, options: tabular.Options{Delimiter: "ab"}, fault: "…`delimiter`…"},
		{name: "bad encoding", text: clean, options: tabular.Options{Encoding: "klingon"}, fault: "…`encoding`…"},
		{name: "bad decimal", text: clean, options: tabular.Options{Decimal: ";"}, fault: "…`decimal`…"},
		{name: "bad date format", text: clean, options: tabular.Options{DateFormat: "dd/mm/yyyy"}, fault: "…`date_format`…"},
		{name: "header row past the end", text: clean, options: tabular.Options{HeaderRow: 9}, fault: "…`header_row`"},
	})
}
