package csv

import (
	"flag"
	"fmt"
	"os"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"penstock/internal/tabular"
)

// TestMain fixes the seed, which -rapid.seed=0 makes random again.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// style is one way of saving a table.
type style struct {
	delimiter, newline, decimal, dateLayout, null string
	quoteAll                                      bool
}

// cell is a value as a file has it and as DuckDB prints it.
type cell struct{ written, shown string }

// kindOfColumn draws the values of one type. Its first value rules out the other types.
type kindOfColumn struct {
	name string
	draw func(t *rapid.T, s style, first bool) cell
}

func drawTime(t *rapid.T, first bool) time.Time {
	if first {
		return time.Date(2024, 12, 25, 1, 2, 3, 0, time.UTC)
	}
	return time.Unix(rapid.Int64Range(-3e9, 5e9).Draw(t, "seconds"), 0).UTC()
}

var kindsOfColumn = []kindOfColumn{
	{"BIGINT", func(t *rapid.T, _ style, _ bool) cell {
		text := strconv.FormatInt(rapid.Int64().Draw(t, "integer"), 10)
		return cell{text, text}
	}},
	{"DOUBLE", func(t *rapid.T, s style, _ bool) cell {
		text := fmt.Sprintf("%d.%d5", rapid.IntRange(-1e9, 1e9).Draw(t, "whole"), rapid.IntRange(0, 9).Draw(t, "tenths"))
		return cell{strings.Replace(text, ".", s.decimal, 1), text}
	}},
	{"BOOLEAN", func(t *rapid.T, _ style, _ bool) cell {
		text := rapid.SampledFrom([]string{"true", "False", "TRUE"}).Draw(t, "boolean")
		return cell{text, strings.ToLower(text)}
	}},
	{"DATE", func(t *rapid.T, s style, first bool) cell {
		day := drawTime(t, first)
		return cell{day.Format(s.dateLayout), day.Format(time.DateOnly)}
	}},
	{"TIMESTAMP", func(t *rapid.T, s style, first bool) cell {
		moment := drawTime(t, first)
		return cell{moment.Format(s.dateLayout + " 15:04:05"), moment.Format(time.DateTime)}
	}},
	{"VARCHAR", func(t *rapid.T, _ style, _ bool) cell {
		text := "x" + rapid.StringOfN(rapid.RuneFrom([]rune("a1 é語,;\t|\"\"'\\\n\n\r#")), 0, 12, -1).Draw(t, "text")
		return cell{text, text}
	}},
}

func (s style) line(fields []string) string {
	for i, field := range fields {
		if s.quoteAll || strings.ContainsAny(field, s.delimiter+"\"\r\n") {
			fields[i] = `"` + strings.ReplaceAll(field, `"`, `""`) + `"`
		}
	}
	return strings.Join(fields, s.delimiter) + s.newline
}

func drawFile(t *rapid.T) (text string, columns []tabular.Column, rows [][]string) {
	pick := func(label string, choices ...string) string { return rapid.SampledFrom(choices).Draw(t, label) }
	s := style{
		delimiter:  pick("delimiter", ",", ";", "\t", "|"),
		newline:    pick("newline", "\n", "\r\n", "\r"),
		decimal:    pick("decimal", ".", ","),
		dateLayout: pick("date", time.DateOnly, "02/01/2006", "1/2/2006", "02.01.2006", "Jan 2, 2006", "02-Jan-2006"),
		null:       pick("null", "", "NA"),
		quoteAll:   rapid.Bool().Draw(t, "quoteAll"),
	}
	kinds := rapid.SliceOfN(rapid.SampledFrom(kindsOfColumn), 2, 6).Draw(t, "kinds")
	names := make([]string, len(kinds))
	for i, kind := range kinds {
		names[i] = fmt.Sprintf("name %d", i)
		columns = append(columns, tabular.Column{Name: names[i], Type: kind.name})
	}
	text = pick("title", "", "Report"+s.newline+s.newline) + s.line(names)
	for n := range rapid.IntRange(1, 40).Draw(t, "rows") {
		fields, shown := make([]string, len(kinds)), make([]string, len(kinds))
		for i, kind := range kinds {
			value := kind.draw(t, s, n == 0)
			if n > 0 && i > 0 && kind.name != "VARCHAR" && rapid.IntRange(0, 5).Draw(t, "missing") == 5 {
				value = cell{s.null, null}
			}
			fields[i], shown[i] = value.written, value.shown
		}
		text, rows = text+s.line(fields), append(rows, shown)
	}
	text += pick("end", "", s.newline, s.delimiter+s.newline)
	return pick("encoding", text, "\ufeff"+text, utf16(text, unicode.LittleEndian, unicode.UseBOM)), columns, rows
}

func TestRandomTablesReadBack(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		text, columns, rows := drawFile(t)
		in := write(t, dir, "data.csv", text, tabular.Options{})
		reading, err := read(t.Context(), in, chunking{size: rapid.IntRange(1, 300).Draw(t, "chunk")})
		must(t, err)
		if !reflect.DeepEqual(reading.Columns, columns) {
			t.Fatalf("got the columns %v, want %v\n%v\n%q", reading.Columns, columns, reading.Notes, text)
		}
		if got := rowsOf(t, in, reading); !reflect.DeepEqual(got, rows) {
			t.Fatalf("got  %q\nwant %q", got, rows)
		}
		checkPinned(t, in, reading)
	})
}

// TestChunksEndWhereRowsDo compares the quick search for a row's end with splitting from the start.
func TestChunksEndWhereRowsDo(t *testing.T) {
	fields := rapid.SampledFrom([]string{"", "a", `5"`, `a""`, `""`, `""""`, "\"\n\"", "\",\"\"\n\"", ` "a" `, "\"\n\"\"\"", `"a,"`})
	d := dialect{delimiter: ',', newline: '\n', quote: '"'}
	rapid.Check(t, func(t *rapid.T) {
		var text []byte
		for _, field := range rapid.SliceOfN(fields, 1, 30).Draw(t, "fields") {
			text = append(append(text, field...), rapid.SampledFrom([]byte(",\n")).Draw(t, "after"))
		}
		text = append(text, make([]byte, block)...)[:len(text)]
		limit := rapid.IntRange(0, len(text)).Draw(t, "limit")
		s, want := splitter{dialect: d}, 0
		for s.reset(text, 1); s.at < len(text); {
			_, err := s.next()
			must(t, err)
			if s.at <= limit && text[s.at-1] == '\n' {
				want = s.at
			}
		}
		if got := d.lastRowEnd(text[:limit], rapid.IntRange(0, limit).Draw(t, "window")); got != want {
			t.Fatalf("got %d, want %d in %q", got, want, text[:limit])
		}
	})
}
