package csv

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"penstock/internal/tabular"
)

func writeAll(t testing.TB, options tabular.Options, texts ...string) []tabular.Input {
	dir := t.TempDir()
	inputs := make([]tabular.Input, len(texts))
	for i, text := range texts {
		inputs[i] = write(t, dir, fmt.Sprintf("%d.csv", i), text, options)
	}
	return inputs
}

func TestSeveralFiles(t *testing.T) {
	for name, c := range map[string]struct {
		texts    []string
		options  tabular.Options
		want     []string // the columns and rows of each file
		warnings []string
	}{
		"order, case and dialect": {texts: []string{"id,Zip\n1,10001\n", "ZIP;x;ID\r\n00731;y;1.5\r\n"},
			want: []string{"id DOUBLE, Zip VARCHAR: 1.0|10001", "Zip VARCHAR, x VARCHAR, id DOUBLE: 00731|y|1.5"}},
		"day first": {texts: []string{"d\n03/04/2024\n", "d\n25/12/2024\n"}, want: []string{"d DATE: 2024-04-03", "d DATE: 2024-12-25"}},
		"both orders": {texts: []string{"d\n12/25/2024\n", "d\n25/12/2024\n"},
			want: []string{"d VARCHAR: 12/25/2024", "d VARCHAR: 25/12/2024"}, warnings: notes("1: warning 2: …another order…")},
		"both decimal marks": {texts: []string{"k;v\nx;1.234,5\n", "k,v\nx,1.25\n", "k;v\nx;1.234\n", "k,v\nx,1.234\n"},
			want: []string{"…v DOUBLE: x|1234.5", "…v DOUBLE: x|1.25", "…v DOUBLE: x|1234.0", "…v DOUBLE: x|1.234"}},
		"points in another dialect": {texts: []string{"k,v\nx,1.5\n", "k;v\nx;1,234\n"},
			want: []string{"…: x|1.5", "…: x|1.234"}, warnings: notes("1: warning 2: …two ways…")},
		"points in the same dialect": {texts: []string{"k;v\nx;1.5\n", "k;v\nx;1,234\n"},
			want: []string{"…: x|1.5", "…: x|1234.0"}, warnings: notes("1: warning 2: …two ways…")},
		"empty and header only": {texts: []string{"", "a,b\n", "a\n1\n"}, want: []string{": ", "a BIGINT, b VARCHAR: ", "a BIGINT: 1"}},
		"all empty":             {texts: []string{"", ""}, want: []string{"column1 VARCHAR: ", ": "}, warnings: notes("0: …empty")},
		"declared in one": {texts: []string{"a\n1\n", "a,b\n2,3\n"}, options: declare("B", "DOUBLE"),
			want: []string{"a BIGINT: 1", "a BIGINT, b DOUBLE: 2|3.0"}},
		"no header in one": {texts: []string{"a,b\nx,y\n", "p,q\nr,s\n"}, want: []string{"…", "…"}, warnings: notes("1: …no column in common…")},
	} {
		t.Run(name, func(t *testing.T) {
			inputs := writeAll(t, c.options, c.texts...)
			readings, err := ReadAll(t.Context(), inputs)
			must(t, err)
			var warnings []string
			for i, r := range readings {
				if got := joinColumns(r.Columns) + ": " + joinRows(rowsOf(t, inputs[i], r)); !resembles(got, c.want[i]) {
					t.Errorf("file %d: got %s, want %s", i, got, c.want[i])
				}
				if r.Rows > 0 {
					checkPinned(t, inputs[i], r)
				}
				for _, n := range r.Notes {
					if n.Warning {
						warnings = append(warnings, fmt.Sprintf("%d: %s", i, showNote(n)))
					}
				}
			}
			if !slices.EqualFunc(warnings, c.warnings, resembles) {
				t.Errorf("got the warnings %q, want %q", warnings, c.warnings)
			}
		})
	}
}

func TestOneCallReadsFilesOfOneLayout(t *testing.T) {
	for name, texts := range map[string][]string{
		"values": {"n,filename\n1,x\n", "\ufeffN,filename\nNA,\"y,\"\"z\"\n\"\",'\n", "n,filename\n2.5,#\n3,a;b;c", "n,filename\n4,\n"},
		"titles": {"Sales\n\nn,s\n1,x\n", "Costs, net\n\nn,s\n2,y\n3,z\n"},
		"copies": {"n,s\r1,x\r", "n,s\n2,y\n,\n3,z\n"},
	} {
		t.Run(name, func(t *testing.T) {
			options := tabular.Options{}
			if name == "titles" {
				options.HeaderRow = 3
			}
			inputs := writeAll(t, options, texts...)
			readings, err := ReadAll(t.Context(), inputs)
			must(t, err)
			if calls := checkSharedCalls(t, inputs, readings); calls != 1 {
				t.Errorf("the files need %d calls: %+v", calls, readings)
			}
		})
	}
}

func TestJumbledFilesShareCalls(t *testing.T) {
	field := rapid.SampledFrom([]string{"", "1", "2.5", "x", "NA", `""`, `"x,y"`, "\"\n\"", "'", "#", ";", " ", "2024-01-02"})
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		var inputs []tabular.Input
		for i := range 5 {
			text := rapid.SampledFrom([]string{"", "", "\ufeff", "Title\n", "A, long, title\n", "\n"}).Draw(t, "start") + "a,b\n1,x"
			for range rapid.IntRange(0, 3).Draw(t, "rows") {
				text += "\n" + field.Draw(t, "a") + "," + field.Draw(t, "b")
			}
			text += rapid.SampledFrom([]string{"", "\n", "\n\n"}).Draw(t, "end")
			inputs = append(inputs, write(t, dir, fmt.Sprint(i), text, tabular.Options{Delimiter: ","}))
		}
		readings, err := ReadAll(t.Context(), inputs)
		if !errors.As(err, new(*tabular.Error)) {
			must(t, err)
			checkSharedCalls(t, inputs, readings)
		}
	})
}

// checkSharedCalls reads the files that agree by one call, and again one by one.
func checkSharedCalls(t tester, inputs []tabular.Input, readings []tabular.Reading) (calls int) {
	t.Helper()
	type call struct{ projection, arguments string }
	paths, want := map[call][]string{}, map[call][][]string{}
	for i, r := range readings {
		if c, path := (call{r.Projection, r.Arguments}), pathOf(inputs[i], r); r.Rows > 0 {
			paths[c] = append(paths[c], path)
			for _, row := range rowsOf(t, inputs[i], r) {
				want[c] = append(want[c], append(row, strings.Trim(path, "'")))
			}
		}
	}
	for c := range paths {
		got := query(t, fmt.Sprintf("WITH source AS (SELECT %s, filename AS _file FROM read_csv([%s]%s)) SELECT COLUMNS(*)::VARCHAR FROM source",
			c.projection, strings.Join(paths[c], ", "), c.arguments))
		if !reflect.DeepEqual(got, want[c]) {
			t.Fatalf("got  %q\nwant %q", got, want[c])
		}
	}
	return len(paths)
}

func TestFaultsNameTheirInput(t *testing.T) {
	for _, bad := range []string{"a,b\n1,2\n1,2,3\n", "a,b\n1,2\n1.5,2\n"} {
		_, err := ReadAll(t.Context(), writeAll(t, declare("a", "INTEGER"), "a,b\n1,2\n", "", bad, bad))
		if fault, ok := errors.AsType[*tabular.Error](err); !ok || fault.Input != 2 || fault.Line != 3 {
			t.Errorf("got %#v, want a fault in input 2, line 3", err)
		}
	}
}

func TestDecisionsAreExplained(t *testing.T) {
	const text = "Sales\r\n\r\nzip;price;day\r\n10001;2;03/04/2024\r\n00731;1,5;25/12/2024\r\n"
	readings, err := ReadAll(t.Context(), writeAll(t, tabular.Options{}, text))
	must(t, err)
	r := readings[0]
	for got, want := range map[string]string{
		fmt.Sprint(r.Facts):   `[{encoding utf-8} {separator semicolon} {quote "} {line ends CRLF} {header line 3} {skipped 2 lines above the table}]`,
		fmt.Sprint(r.Reasons): "[{00731 5 …leading zero…} {1,5 5 …} {25/12/2024 5 …day first}]",
	} {
		if !resembles(got, want) {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	want := tabular.Options{Delimiter: ";", Header: new(true), HeaderRow: 3, Decimal: ",", DateFormat: "%d/%m/%Y", Encoding: "utf-8", Types: r.Columns}
	if !reflect.DeepEqual(r.Pinned, want) {
		t.Errorf("pinned %+v, want %+v", r.Pinned, want)
	}
}

func BenchmarkManyFiles(b *testing.B) {
	text := "id,price,day,name\n" + strings.Repeat("12,3.50,2024-01-02,Al\n", 50)
	inputs := writeAll(b, tabular.Options{}, slices.Repeat([]string{text}, 2000)...)
	for b.Loop() {
		_, err := ReadAll(b.Context(), inputs)
		must(b, err)
	}
}
