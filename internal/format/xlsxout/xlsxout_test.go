package xlsxout

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"penstock/internal/tabular"
)

func TestSheets(t *testing.T) {
	sheets := []Sheet{
		sheetOf(t, `P&L "2024"`, "SELECT 'a rather long product name' AS name, 9007199254740992 + range AS id FROM range(3)"),
		sheetOf(t, "empty", "SELECT 1 AS a, 2 AS b WHERE false"),
		sheetOf(t, "gaps", "FROM (VALUES (NULL), (1), (NULL), (2)) v(n)"),
	}
	book, notes := readBack(t, sheets...)
	if got := fmt.Sprint(book.GetSheetList()); got != `[P&L "2024" empty gaps]` {
		t.Errorf("the sheets are %s", got)
	}
	if len(notes) != 1 || !strings.Contains(notes[0], `column "id"`) || !strings.Contains(notes[0], "3 values") {
		t.Errorf("the notes are %q", notes)
	}
	for name, want := range map[string]string{"empty": "[[a b]]", "gaps": "[[n] [] [1] [] [2]]"} {
		if rows, err := book.GetRows(name); err != nil || fmt.Sprint(rows) != want {
			t.Errorf("sheet %s has %v, %v", name, rows, err)
		}
	}
	first := sheets[0].Name
	if panes, err := book.GetPanes(first); err != nil || !panes.Freeze || panes.YSplit != 1 {
		t.Errorf("the header is not frozen: %+v, %v", panes, err)
	}
	if width, err := book.GetColWidth(first, "A"); err != nil || width != 28 {
		t.Errorf("the width is %v, %v", width, err)
	}
	id, err := book.GetCellStyle(first, "B1")
	must(t, err)
	if style, err := book.GetStyle(id); err != nil || !style.Font.Bold {
		t.Errorf("the header is not bold: %v", err)
	}

	var once, again bytes.Buffer
	_, err = Write(t.Context(), &once, sheets)
	must(t, err)
	if _, err = Write(t.Context(), &again, sheets); err != nil || !bytes.Equal(once.Bytes(), again.Bytes()) {
		t.Errorf("the same sheets gave other bytes: %v", err)
	}
}

func TestRefusalsWriteNothing(t *testing.T) {
	fine := sheetOf(t, "fine", "SELECT repeat('é', 32767) AS text")
	miscounted := Sheet{Name: "s", Columns: fine.Columns, Rows: 2, Path: fine.Path}
	for want, sheet := range map[string]Sheet{
		"1048576 rows":   {Name: "s", Rows: 1 << 20},
		"16385 columns":  {Name: "s", Columns: make([]tabular.Column, 16385)},
		"the same name":  {Name: "FINE"},
		"does not match": miscounted,
		`column "text" has 32768 characters in row 2`: sheetOf(t, "s", "SELECT unnest(['', repeat('😀', 16384)]) AS text"),
	} {
		var file bytes.Buffer
		_, err := Write(t.Context(), &file, []Sheet{fine, sheet})
		if err == nil || !strings.Contains(err.Error(), want) || file.Len() > 0 {
			t.Errorf("want %q, got %v after %d bytes", want, err, file.Len())
		}
	}
}

func TestCheckNames(t *testing.T) {
	must(t, CheckNames([]string{"Sales 2024", "it's", strings.Repeat("é", 31)}))
	for _, name := range []string{"", strings.Repeat("a", 32), "a/b", "[a]", "a:b", "a\nb", "'a", "a'", "history"} {
		if CheckNames([]string{name}) == nil {
			t.Errorf("%q was accepted", name)
		}
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Write(ctx, io.Discard, []Sheet{sheetOf(t, "s", "SELECT 1 AS a")}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// BenchmarkExport times the COPY and the workbook of 200,000 rows of 8 cells.
func BenchmarkExport(b *testing.B) {
	db, sheet := load(b, "s", `SELECT range AS id, hash(range) % 100000 AS count, range * 1.37::DOUBLE AS weight,
		(hash(range, 1) % 99999 / 100)::DECIMAL(9,2) AS price, 'customer ' || hash(range, 2) % 50000 AS name, range % 2 = 0 AS paid,
		DATE '2020-01-01' + (range % 900)::INTEGER AS day, TIMESTAMP '2020-01-01' + to_seconds(range * 97) AS seen FROM range(200000)`)
	b.ReportAllocs()
	for b.Loop() {
		copyRows(b, db, sheet)
		_, err := Write(b.Context(), io.Discard, []Sheet{sheet})
		must(b, err)
	}
}
