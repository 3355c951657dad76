package json

import (
	"bytes"
	stdjson "encoding/json"
	"errors"
	"flag"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"penstock/internal/tabular"
)

// valuesOfAType draws a type, and gives a generator of its values.
func valuesOfAType(t *rapid.T, depth int) *rapid.Generator[any] {
	switch rapid.IntRange(0, min(3+depth*2, 5)).Draw(t, "type") {
	case 0:
		return rapid.Bool().AsAny()
	case 1:
		return rapid.Int64().AsAny()
	case 2:
		return rapid.Float64().AsAny()
	case 3:
		return rapid.String().AsAny()
	case 4:
		return rapid.SliceOfN(valuesOfAType(t, depth-1), 0, 3).AsAny()
	}
	return objectsOfAType(t, depth-1)
}

func objectsOfAType(t *rapid.T, depth int) *rapid.Generator[any] {
	keys := rapid.SliceOfNDistinct(rapid.SampledFrom([]string{"a", "B", "é 1", `q"'`, "filename", "select", "x.y"}), 1, 4, rapid.ID).Draw(t, "keys")
	fields := make([]*rapid.Generator[any], len(keys))
	for i := range keys {
		fields[i] = rapid.OneOf(valuesOfAType(t, depth), rapid.Just[any](nil))
	}
	return rapid.Custom(func(t *rapid.T) any {
		object := map[string]any{}
		for i, key := range keys {
			object[key] = fields[i].Draw(t, key)
		}
		return object
	})
}

// decoded keeps numbers as text, so that long integers lose no digit.
func decoded(t tester, text string) any {
	decoder := stdjson.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var value any
	must(t, decoder.Decode(&value))
	return value
}

func same(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		object, ok := got.(map[string]any)
		for key := range want {
			ok = ok && same(object[key], want[key])
		}
		return ok
	case []any:
		list, ok := got.([]any)
		ok = ok && len(list) == len(want)
		for i := range want {
			ok = ok && same(list[i], want[i])
		}
		return ok
	case float64:
		value, err := stdjson.Number(fmt.Sprint(got)).Float64()
		return err == nil && value == want
	case int64:
		return got == stdjson.Number(fmt.Sprint(want))
	}
	return reflect.DeepEqual(got, want)
}

func TestRandomRecordsReadBack(t *testing.T) {
	dir := t.TempDir()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		must(t, seed.Set("1"))
	}
	rapid.Check(t, func(t *rapid.T) {
		rows := rapid.SliceOfN(objectsOfAType(t, 2), 1, 6).Draw(t, "rows")
		text := bytes.NewBufferString(rapid.SampledFrom([]string{"", "\ufeff"}).Draw(t, "mark"))
		encoder := stdjson.NewEncoder(text)
		encoder.SetIndent("", rapid.SampledFrom([]string{"", "\t"}).Draw(t, "indent"))
		layouts := map[string][]any{"array": {rows}, "lines": rows, "envelope": {map[string]any{"data": rows}}}
		layout := rapid.SampledFrom([]string{"array", "lines", "envelope"}).Draw(t, "layout")
		for _, value := range layouts[layout] {
			must(t, encoder.Encode(value))
		}
		inputs := write(t, dir, ".json", records(map[string]string{"lines": "."}[layout]), text.String())
		readings, err := Read(t.Context(), inputs)
		must(t, err)
		for i, row := range valuesOf(t, inputs[0], readings[0], "to_json(struct_pack(*COLUMNS(*)))::VARCHAR") {
			if !same(decoded(t, row), rows[i]) {
				t.Fatalf("row %d of %s was read as %s", i, text, row)
			}
		}
	})
}

// FuzzRead holds that DuckDB reads whatever Read accepts, and that valid JSON has no fault of syntax.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		twoInArray, twoInLines, `{"data":[{"a":[1.5,NaN]}],"n":-0}`, "[1,\"a\"]\n[[]]\n", `1 "a" null`,
		`{"a":{"":1e5,"A":"2024-01-01T10:00:00Z","a":"\ud83d\n"}} {"A":{"a":12345678901234567890.5}}`,
		`["2024-01-01","2024-01-01 10:00+01:00"]`, `[0.1,12345678901234567890,1E-3]`,
	} {
		f.Add(seed)
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		inputs := write(t, dir, ".json", tabular.Options{}, text)
		readings, err := Read(t.Context(), inputs)
		if fault, ok := errors.AsType[*tabular.Error](err); ok {
			if strings.HasPrefix(fault.Message, "expected") && stdjson.Valid([]byte(text)) {
				t.Fatalf("refused valid JSON: %v", err)
			}
			return
		}
		must(t, err)
		checkPinned(t, inputs, readings, outcomeOf(t, inputs, readings))
	})
}

func BenchmarkRead(b *testing.B) {
	var text strings.Builder
	for i := range 200_000 {
		fmt.Fprintf(&text, `{"id":%d,"price":%d.%02d,"name":"customer %d","at":"2024-01-01T10:00:%02dZ","tags":["a","b"],"address":{"zip":"01234"}}`+"\n",
			i, i%977, i%100, i%5000, i%60)
	}
	inputs := write(b, b.TempDir(), ".ndjson", tabular.Options{}, text.String())
	b.SetBytes(int64(text.Len()))
	b.ReportAllocs()
	for b.Loop() {
		_, err := Read(b.Context(), inputs)
		must(b, err)
	}
}
