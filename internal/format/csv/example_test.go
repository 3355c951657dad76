package csv

import (
	"cmp"
	"errors"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"penstock/internal/tabular"
)

// example is a file and what reading it gives. In notes and fault, … stands for any text.
type example struct {
	name    string
	file    string
	text    string
	options tabular.Options

	columns string
	rows    string // or their end, after …
	notes   []string
	copied  bool
	fault   string
}

func declare(name, columnType string) tabular.Options {
	return tabular.Options{Types: []tabular.Column{{Name: name, Type: columnType}}}
}

func notes(patterns ...string) []string { return patterns }

func resembles(text, pattern string) bool {
	return regexp.MustCompile("(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), "…", ".*") + "$").MatchString(text)
}

func checkExamples(t *testing.T, examples []example) {
	t.Helper()
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			t.Parallel()
			in := write(t, t.TempDir(), cmp.Or(e.file, "data.csv"), e.text, e.options)
			inPieces, errInPieces := read(t.Context(), in, tinyChunks)
			reading, err := readOne(t.Context(), in)
			if !reflect.DeepEqual(reading, inPieces) || !reflect.DeepEqual(err, errInPieces) {
				t.Errorf("small chunks change the outcome:\n%+v, %v\n%+v, %v", reading, err, inPieces, errInPieces)
			}
			if e.fault != "" {
				e.checkFault(t, err)
				return
			}
			must(t, err)
			e.checkReading(t, in, reading)
			checkPinned(t, in, reading)
		})
	}
}

func (e example) checkFault(t *testing.T, err error) {
	t.Helper()
	fault, ok := errors.AsType[*tabular.Error](err)
	if !ok {
		t.Fatalf("got %v, want the fault %s", err, e.fault)
	}
	if got := fault.Error() + "; " + fault.Hint; !resembles(got, e.fault) {
		t.Errorf("fault:\n got %s\nwant %s", got, e.fault)
	}
}

func (e example) checkReading(t *testing.T, in tabular.Input, reading tabular.Reading) {
	t.Helper()
	if got := joinColumns(reading.Columns); !resembles(got, e.columns) {
		t.Errorf("columns:\n got %.300s\nwant %s", got, e.columns)
	}
	if got := joinRows(rowsOf(t, in, reading)); !resembles(got, e.rows) {
		t.Errorf("rows:\n got %q\nwant %q", got[max(0, len(got)-300):], e.rows)
	}
	for i := range max(len(reading.Notes), len(e.notes)) {
		switch {
		case i >= len(e.notes):
			t.Errorf("unexpected %s", showNote(reading.Notes[i]))
		case i >= len(reading.Notes):
			t.Errorf("missing %s", e.notes[i])
		case !resembles(showNote(reading.Notes[i]), e.notes[i]):
			t.Errorf("note:\n got %s\nwant %s", showNote(reading.Notes[i]), e.notes[i])
		}
	}
	if _, err := os.Stat(in.CopyPath); reading.Copied != e.copied || (err == nil) != e.copied {
		t.Errorf("copied: got %t (%v), want %t", reading.Copied, err, e.copied)
	}
}
