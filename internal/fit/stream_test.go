package fit

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"penstock/internal/tabular"
)

var logs = columnsOf("id", "INTEGER", "Note", "VARCHAR")

func TestRowsAreFoundInAnyLayout(t *testing.T) {
	const want = `{"id":1}` + "\n" + `{"id":2,"Note":"x"}` + "\n"
	for _, text := range []string{
		`{"id":1}` + "\n" + `{"id":2,"note":"x"}`,
		"\ufeff{\"ID\":1,\"note\":null}\r\n\r\n{\"id\":2,\"NOTE\":\"x\"}\r\n",
		`[{"id":1},{"id":2,"note":"x"}]`,
		"[\n  {\n    \"id\": 1\n  },\n  {\n    \"\\u0069d\": 2,\n    \"note\": \"x\"\n  }\n]\n",
		`{"id":1}{"id":2,"note":"x"}`,
		`[{"id":1}] [] [{"id":2,"note":"x"}]`,
	} {
		if g := mustCheck(t, newTable(t, logs), text); string(g.rows) != want || g.rejected != nil {
			t.Errorf("%q gave %q and %v", text, g.rows, g.rejected)
		}
	}
}

func TestARejectionHasItsLineItsReasonAndItsText(t *testing.T) {
	g := mustCheck(t, newTable(t, logs, "id"), "{\"id\":1}\n\n{\"id\":2,\n \"nota\":3}\n{\"note\":\"x\"}\n{\"id\":null}\n42\n{\"id\":3,\"note\":\"caf\xe9\"}\n{\"id\":4}")
	want := []Rejection{
		{3, `unknown field "nota"; did you mean "Note"?`, "{\"id\":2,\n \"nota\":3}"},
		{5, `column "id": the key needs a value`, `{"note":"x"}`},
		{6, `column "id": the key needs a value`, `{"id":null}`},
		{7, "the row is not an object", "42"},
		{8, `column "Note": "caf\xe9" is not UTF-8`, `{"id":3,"note":"caf\xE9"}`},
	}
	if g.count != 2 || !slices.Equal(g.rejected, want) {
		t.Errorf("accepted %d, and rejected %+v", g.count, g.rejected)
	}
}

func TestBrokenTextEndsTheReadingAtItsLine(t *testing.T) {
	padding := strings.Repeat("{\"id\":1}\n", 20_000)
	for text, want := range map[string]string{
		"{\"id\":1}\n{\"id\":\n\n":           "line 2: the text ends in the middle",
		"[{\"id\":1},\n{\"id\":2}":           "line 2: the text ends in the middle",
		"[{\"id\":1},\n]":                    "line 2: expected a value",
		"{\"id\":1,}":                        "line 1: expected a key",
		"{\"id\":01}":                        "line 1: expected a value",
		"{\"other\":1,\n\"id\" 2}":           "line 2: expected a colon",
		"{\"note\":\"a\n{\"id\":1}":          "line 1: a string is not closed",
		`{"note":"\x41"}`:                    "line 1: a string has an unknown escape",
		"{\"id\":1}\x00":                     "line 1: expected a value",
		"{\"id\":1},{\"id\":2}":              "line 1: expected a value",
		padding + "oops\n" + padding:         "line 20001: expected a value",
		`{"x":` + strings.Repeat("[", 5_000): "line 1: values are nested",
	} {
		_, err := checked(newTable(t, logs), strings.NewReader(text))
		if fault, ok := errors.AsType[*tabular.Error](err); !ok || !strings.HasPrefix(fault.Error(), want) {
			t.Errorf("%.40q: %v, want %s", text, err, want)
		}
	}
}

func TestAFailedReadIsNeverTakenForTheEnd(t *testing.T) {
	_, err := checked(newTable(t, logs), io.MultiReader(strings.NewReader("{\"id\":1}\n"), iotest.ErrReader(io.ErrUnexpectedEOF)))
	if !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %v", err)
	}
}

func TestEveryByteOfARowMayLieAtTheEndOfARead(t *testing.T) {
	const rows = `[ {"id": -12, "note": "a\"\u00e9é"} , 1234, {"id": 1.5e0}, {"note": true} ] 56 {"id":7}`
	shape := newTable(t, logs)
	want := mustCheck(t, shape, rows)
	for cut := range len(rows) + 1 {
		if got := mustCheck(t, shape, strings.Repeat(" ", readSize-cut)+rows); fmt.Sprint(got) != fmt.Sprint(want) {
			t.Fatalf("cut at %d: %v, want %v", cut, got, want)
		}
	}
}

func TestSeveralCoresGiveWhatOneDoes(t *testing.T) {
	var lines strings.Builder
	for i := 0; lines.Len() < (maxPieces+1)*pieceSize; i++ {
		fmt.Fprintf(&lines, "{\"id\":%d.%d,\"note\":\"%0400d\"}\n", i, i%7/6, i)
	}
	rows, shape := lines.String(), newTable(t, logs)
	for name, text := range map[string]string{
		"lines":            rows,
		"then an array":    rows + "[\n" + strings.ReplaceAll(rows, "}\n", "},\n") + "{}]",
		"a long row":       rows + `{"note":"` + strings.Repeat("x", len(rows)) + "\"}\n{}",
		"braces in a row":  strings.ReplaceAll(rows, `"note":`, "\"x\":\n{},\"note\":"),
		"a fault far down": rows + "{oops}\n" + rows,
	} {
		want, wantErr := checked(shape, strings.NewReader(text))
		got := &gathered{}
		err := shape.LongJSON(strings.NewReader(text), tabular.Options{}, got)
		if fmt.Sprint(err) != fmt.Sprint(wantErr) || !slices.Equal(got.rows, want.rows) || !slices.Equal(got.rejected, want.rejected) {
			t.Errorf("%s: %d and %d rows, %v; want %d and %d, %v", name, got.count, len(got.rejected), err, want.count, len(want.rejected), wantErr)
		}
	}
}

func TestTheLargestRowIsReadAndALargerOneRefused(t *testing.T) {
	row := func(size int) string { return `{"Note":"` + strings.Repeat("x", size) + "\"}\n" }
	size := MaxRow - len(row(0))
	if got := mustCheck(t, newTable(t, logs), row(1)+row(size)).stored(t, logs, "length(Note)"); got[1][0] != fmt.Sprint(size) {
		t.Errorf("read %v", got)
	}
	for _, text := range []string{row(size + 1), row(MaxRow * 2)[:MaxRow*2], `{"x":"` + strings.Repeat("\xff", MaxRow/2) + `"}`} {
		if _, err := checked(newTable(t, logs), strings.NewReader(text)); !errors.Is(err, ErrTooLarge) {
			t.Errorf("%.20q gave %v", text, err)
		}
	}
}

func BenchmarkJSON(b *testing.B) {
	shape := newTable(b, columnsOf("id", "BIGINT", "ts", "TIMESTAMP WITH TIME ZONE", "level", "VARCHAR", "elapsed", "DOUBLE", "cached", "BOOLEAN", "message", "VARCHAR"))
	text := strings.Repeat(`{"id":123456,"ts":"2026-01-01T10:11:12.345Z","level":"info","elapsed":12.345,"cached":true,"message":"served request 0123456789abcdef"}`+"\n", 10_000)
	b.SetBytes(int64(len(text)))
	g := &gathered{}
	for b.Loop() {
		g.rows = g.rows[:0]
		must(b, shape.JSON(strings.NewReader(text), tabular.Options{}, g))
	}
}
