package csv

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"penstock/internal/tabular"
)

func pack(t *testing.T, text string, compressor func(io.Writer) (io.WriteCloser, error)) string {
	t.Helper()
	var packed bytes.Buffer
	writer, err := compressor(&packed)
	must(t, err)
	_, err = io.WriteString(writer, text)
	must(t, errors.Join(err, writer.Close()))
	return packed.String()
}

func TestCompression(t *testing.T) {
	asGzip := func(w io.Writer) (io.WriteCloser, error) { return gzip.NewWriter(w), nil }
	asZstd := func(w io.Writer) (io.WriteCloser, error) { return zstd.NewWriter(w) }
	const columns, rows = "id BIGINT, name VARCHAR", "1|Zoë / 2|Bo"
	long := clean + strings.Repeat("3,Al\n", 50_000)
	cutShort := func(packed string) string { return packed[:len(packed)-9] }
	checkExamples(t, []example{
		{name: "gzip", file: "DATA.CSV.GZ", text: pack(t, clean, asGzip), columns: columns, rows: rows},
		{name: "zstd", file: "data.csv.zst", text: pack(t, clean, asZstd), columns: columns, rows: rows},
		{name: "gzip in parts", file: "data.csv.gz", text: pack(t, clean[:9], asGzip) + pack(t, clean[9:], asGzip), columns: columns, rows: rows},
		{name: "unpacked under its old name", file: "data.csv.gz", text: clean, columns: columns, rows: rows},
		{name: "copy of a gzip", file: "data.csv.gz", text: pack(t, clean+",\n", asGzip), columns: columns, rows: rows, notes: notes("…blank row"), copied: true},
		{name: "gzip cut short", file: "data.csv.gz", text: cutShort(pack(t, long, asGzip)), fault: "…cut short…"},
		{name: "tiny gzip cut short", file: "data.csv.gz", text: cutShort(pack(t, "a\n", asGzip)), fault: "…cut short…"},
		{name: "zstd cut short", file: "data.csv.zst", text: cutShort(pack(t, long, asZstd)), fault: "…cut short…"},
	})
}

func TestProgressAndCancel(t *testing.T) {
	in := write(t, t.TempDir(), "data.csv", clean+strings.Repeat("3,Al\n", 1<<20), tabular.Options{})
	var shares []float64
	in.Progress = func(share float64) { shares = append(shares, share) }
	_, err := readOne(t.Context(), in)
	must(t, err)
	if len(shares) < 3 || shares[0] > 0.5 || shares[len(shares)-1] != 1 {
		t.Errorf("progress went %v", shares)
	}

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	chunks := 0
	in.Progress = func(float64) { chunks++; cancel() }
	if _, err := readOne(ctx, in); !errors.Is(err, context.Canceled) || chunks != 1 {
		t.Errorf("got %v after %d chunks, want a cancel after the first", err, chunks)
	}
}

func TestRowLimit(t *testing.T) {
	huge := strings.Repeat("x", maxRowSize*3/2)
	for line, text := range map[int64]string{1: huge, 4: clean + "3,\"" + huge} {
		_, err := readOne(t.Context(), write(t, t.TempDir(), "data.csv", text, tabular.Options{}))
		if fault, ok := errors.AsType[*tabular.Error](err); !ok || fault.Line != line || !strings.Contains(fault.Message, "limit") {
			t.Errorf("got %v, want the limit named at line %d", err, line)
		}
	}
}

// TestLargeFiles has DuckDB cross its buffers at places where its threads would go astray.
func TestLargeFiles(t *testing.T) {
	for name, rows := range map[string]string{
		"quoted lines that look like rows": strings.Repeat("1,\""+strings.Repeat("2,y\n", 1000)+"2,y\"\n", 8000),
		"empty lines":                      "1,x\n" + strings.Repeat("1,y"+strings.Repeat("\n", 30), 600_000),
		"quoted returns":                   strings.Repeat("1,\""+strings.Repeat("2,y\r", 1000)+"2,y\"\n", 8000),
	} {
		t.Run(name, func(t *testing.T) {
			in := write(t, t.TempDir(), "data.csv", "a,b\n"+rows, tabular.Options{})
			reading, err := readOne(t.Context(), in)
			must(t, err)
			got := joinRows(query(t, "SELECT count(*), max(a) FROM ("+selectOf(in, reading)+")"))
			if want := fmt.Sprintf("%d|1", strings.Count(rows, "1,")); got != want || reading.Copied {
				t.Errorf("got %s from %+v, want %s", got, reading, want)
			}
		})
	}
}

func TestSpectrum(t *testing.T) {
	dir := filepath.Join("..", "..", "..", "..", "shared", "data", "csv_spectrum")
	paths, err := filepath.Glob(filepath.Join(dir, "csvs", "*.csv"))
	must(t, err)
	if len(paths) == 0 {
		t.Skip("the csv-spectrum files are not in ../shared/data")
	}
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".csv")
		t.Run(name, func(t *testing.T) {
			text, err := os.ReadFile(filepath.Join(dir, "json", name+".json"))
			must(t, err)
			var want []map[string]string
			must(t, json.Unmarshal(text, &want))
			in := tabular.Input{Path: path}
			for column := range want[0] {
				in.Options.Types = append(in.Options.Types, tabular.Column{Name: column, Type: "VARCHAR"})
			}
			reading, err := readOne(t.Context(), in)
			must(t, err)
			rows := rowsOf(t, in, reading)
			if len(rows) != len(want) || len(reading.Columns) != len(want[0]) || len(reading.Notes) > 0 {
				t.Fatalf("got %q from %+v, want %q", rows, reading, want)
			}
			for i, row := range rows {
				for j, column := range reading.Columns {
					if row[j] != want[i][column.Name] {
						t.Errorf("row %d, column %s: got %q, want %q", i+1, column.Name, row[j], want[i][column.Name])
					}
				}
			}
		})
	}
}

func BenchmarkRead(b *testing.B) {
	for name, rows := range map[string]int{"small": 50, "large": 1 << 20} {
		var text strings.Builder
		text.WriteString("id,price,day,flag,comment\n")
		for i := range rows {
			fmt.Fprintf(&text, "%d,%d.%02d,2024-%02d-%02d,N,\"final, ironic deposits\"\n", i, i*7919%100_000, i%100, 1+i%12, 1+i%28)
		}
		in := write(b, b.TempDir(), "data.csv", text.String(), tabular.Options{})
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(text.Len()))
			for b.Loop() {
				_, err := readOne(b.Context(), in)
				must(b, err)
			}
		})
	}
}
