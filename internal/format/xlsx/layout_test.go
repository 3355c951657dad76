package xlsx

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/xuri/excelize/v2"

	"penstock/internal/tabular"
)

var clean = []cells{{"id", "name"}, {1, "Zoë"}, {2, "Bo"}}

const cleanTable = "id BIGINT, name VARCHAR: 1|Zoë / 2|Bo"

func around(above, below []cells) []cells { return slices.Concat(above, clean, below) }

func set(name string, value any) func(*excelize.File) error {
	return func(f *excelize.File) error { return f.SetCellValue("Sheet1", name, value) }
}

func TestFindingTheTable(t *testing.T) {
	long := slices.Concat(clean, slices.Repeat([]cells{{3, "Al"}}, 300))
	checkExamples(t, []example{
		{name: "clean", file: made(t, "A1", clean), table: cleanTable},
		{name: "away from A1", file: made(t, "D7", clean), table: cleanTable, notes: notes("note 1: skipped 6 lines above the table")},
		{name: "titles on both sides", file: made(t, "H4", clean, set("A1", "Sales"), set("Z2", "Draft")), table: cleanTable, notes: notes(`note 1: skipped 3 lines…"Sales" on`)},
		{name: "blank rows", file: made(t, "A1", []cells{clean[0], {}, clean[1], {" ", ""}, clean[2], {formatted{nil, 14}}}), table: cleanTable, notes: notes("note 2: skipped 2 blank rows")},
		{name: "notes below", file: made(t, "A1", around(nil, []cells{{}, {"Source"}})), table: cleanTable, notes: notes("note 4: …blank…", "warning 5: …below the table")},
		{name: "a note right below", file: made(t, "A1", slices.Concat(long, []cells{{"Source: us"}})), table: cleanTable + "… / 3|Al", notes: notes("warning 304: …below the table")},
		{name: "scattered notes", file: made(t, "A1", []cells{{"some", nil, "words"}, {nil, "more"}, {"a", "b", "c"}, {"x", 1, 2}, {"y", 3, 4}, {"and"}, {nil, "more"}}),
			table: "a VARCHAR, b BIGINT, c BIGINT: x|1|2 / y|3|4", notes: notes("warning 1: …`header_row`…", "warning 6: …below the table")},
		{name: "staggered titles", file: made(t, "A1", []cells{{"Sales"}, {nil, "draft"}, {"a", "b"}, {"x", "y"}}), table: "a VARCHAR, b VARCHAR: x|y", notes: notes("warning 1: skipped 2 lines…")},
		{name: "repeated header", file: made(t, "A1", around(nil, clean)), table: cleanTable + " / 1|Zoë / 2|Bo", notes: notes("note 4: …repeat…")},
		{name: "totals", file: made(t, "A1", []cells{{"a", "b"}, {"x", 1}, {"y", 2}, {"Total", 3}}), table: "… / Total|3", notes: notes("warning 4: …total…")},
		{name: "no header", file: made(t, "B1", clean[1:]), table: "column1 BIGINT, column2 VARCHAR: 1|Zoë / 2|Bo", notes: notes("warning 1: …`header`…")},
		{name: "no header, as given", file: made(t, "A1", clean[:1]), options: tabular.Options{Header: new(false)}, table: "column1 VARCHAR, column2 VARCHAR: id|name"},
		{name: "empty and duplicate names", file: made(t, "A1", []cells{{"a", nil, "A"}, {1, 2, 3}}), table: "a BIGINT, column2 BIGINT, A_2 BIGINT: 1|2|3", notes: notes("…repeats…", "…no name…")},
		{name: "empty columns and first cells", file: made(t, "A1", []cells{{"a", nil, "b", "c"}, {1}, {2, nil, nil, "x"}}),
			table: "a BIGINT, b VARCHAR, c VARCHAR: 1|∅|∅ / 2|∅|x", notes: notes("note 1: left out column 2…")},
		{name: "late cells beside the table", file: made(t, "B1", long, set("A200", "x"), set("D303", 5)),
			table: "column1 VARCHAR, id BIGINT, name VARCHAR, column4 BIGINT: ∅|1|Zoë|∅ / … / x|3|Al|∅ / … / ∅|3|Al|5", notes: notes("…column 1 has no name…", "…column 4 has no name…")},
		{name: "merged", file: made(t, "A1", around(nil, []cells{{3}}), func(f *excelize.File) error { return f.MergeCell("Sheet1", "B3", "B4") }),
			table: cleanTable + " / 3|∅", notes: notes("warning 3: …merged cells, such as B3:B4…")},
		{name: "merged title", file: made(t, "A1", around([]cells{{"Sales"}}, nil), func(f *excelize.File) error { return f.MergeCell("Sheet1", "A1", "B1") }),
			table: cleanTable, notes: notes("note 1: skipped 1 line…")},
		{name: "hidden row", file: made(t, "A1", clean, func(f *excelize.File) error { return f.SetRowVisible("Sheet1", 3, false) }), table: cleanTable, notes: notes("note 3: kept 1 hidden row")},
		{name: "header only", file: made(t, "A1", clean[:1]), table: "id VARCHAR, name VARCHAR: "},
		{name: "empty", file: made(t, "A1", nil), table: "column1 VARCHAR: ", notes: notes("warning 0: the file is empty")},
	})
}

func TestRanges(t *testing.T) {
	crowded := made(t, "B2", around([]cells{{7, 8}}, nil), set("A4", "x"))
	within := func(cells string) tabular.Options { return tabular.Options{Range: cells} }
	checkExamples(t, []example{
		{name: "closed", file: crowded, options: within("$b$3:$c$4"), table: "id BIGINT, name VARCHAR: 1|Zoë"},
		{name: "open", file: crowded, options: within("B3:C"), table: cleanTable},
		{name: "corner", file: crowded, options: within("B3"), table: cleanTable},
		{name: "columns and header row", file: crowded, options: tabular.Options{Range: "B:Z", HeaderRow: 3}, table: cleanTable},
		{name: "closed over a note", file: made(t, "A1", around(nil, []cells{{"not known"}})), options: within("A1:B4"), table: "… / not known|∅", notes: notes("warning 4: …read as text…")},
		{name: "backwards", file: crowded, options: within("C3:B4"), fault: "…not a range…"},
		{name: "empty", file: crowded, options: within("M1:N9"), fault: "…no values…`range`…"},
		{name: "header row outside", file: crowded, options: tabular.Options{Range: "B3:C5", HeaderRow: 1}, fault: "…outside the range…"},
	})
}

func TestSheets(t *testing.T) {
	book := made(t, "A1", nil, func(f *excelize.File) (err error) {
		for i, name := range []string{"Secret", "Sales", "Costs "} {
			_, made := f.NewSheet(name)
			err = errors.Join(err, made, f.SetSheetCol(name, "A1", &cells{"v", i}))
		}
		return errors.Join(err, f.SetSheetVisible("Secret", false))
	})
	checkExamples(t, []example{
		{name: "first visible with data", file: book, table: "v BIGINT: 1", notes: notes(`note 0: read the sheet "Sales"…"Secret" (hidden), "Costs "`)},
		{name: "cover", file: made(t, "A1", []cells{{"Read me"}}, func(f *excelize.File) error {
			_, err := f.NewSheet("Data")
			return errors.Join(err, f.SetSheetRow("Data", "A1", &clean[0]))
		}), table: "Read me VARCHAR: ", notes: notes(`warning 0: …a cover…"Data"`)},
		{name: "named", file: book, options: tabular.Options{Sheet: "COSTS"}, table: "v BIGINT: 2"},
		{name: "hidden", file: book, options: tabular.Options{Sheet: "Secret"}, table: "v BIGINT: 0"},
		{name: "unknown", file: book, options: tabular.Options{Sheet: "x"}, fault: `…no sheet "x"…"Sales"…`},
		{name: "only hidden", file: edited(t, indexPart, replace("<sheet ", `<sheet state="veryHidden" `)), fault: `only hidden sheets…"R&D" (hidden)`},
	})
}

func TestSeveralWorkbooks(t *testing.T) {
	var inputs []tabular.Input
	for _, rows := range [][]cells{{{"zip", "n"}, {10001, 1}}, nil, {{"N", "Zip"}, {2.5, "00731"}}} {
		inputs = append(inputs, inputOf(t, made(t, "A1", rows), tabular.Options{}))
	}
	readings, err := ReadAll(t.Context(), inputs)
	must(t, err)
	for i, want := range []string{"zip VARCHAR, n DOUBLE: 10001|1.0", ": ", "n DOUBLE, zip VARCHAR: 2.5|00731"} {
		if got := tableOf(t, inputs[i], readings[i]); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	const explained = "[{sheet Sheet1} {cells A1:B2} {dates counted from 1900} {header line 1} {skipped nothing}] [{2.5 2 …} {00731 2 …}]"
	if got := fmt.Sprint(readings[2].Facts, readings[2].Reasons); !resembles(got, explained) {
		t.Errorf("got %s, want %s", got, explained)
	}
	_, err = ReadAll(t.Context(), append(inputs, inputOf(t, nil, tabular.Options{})))
	if fault, ok := errors.AsType[*tabular.Error](err); !ok || fault.Input != 3 {
		t.Errorf("got %#v, want a fault in input 3", err)
	}
}
