package json

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"penstock/internal/tabular"
)

const (
	twoInArray = `[{"a":1,"b":"é"},{"a":2,"b":null}]`
	twoInLines = "{\"a\":1,\"b\":\"é\"}\n{\"a\":2}\n"
)

func two(notes, copied string) outcome {
	return outcome{"a BIGINT, b VARCHAR", "1|é / 2|∅", notes, copied}
}

func records(path string) tabular.Options { return tabular.Options{Records: path} }

func TestLayouts(t *testing.T) {
	run(t, []example{
		{name: "array", texts: one(twoInArray), outcome: two("", "")},
		{name: "array in a file of lines", file: ".jsonl", texts: one(twoInArray), outcome: two("", "")},
		{name: "lines", file: ".JSON", texts: one(twoInLines), outcome: two("", "")},
		{name: "blank lines and CRLF", texts: one("\r\n{\"a\":1,\"b\":\"é\"}\r\n \r\n\r\n{\"a\":2}"), outcome: two("", "")},
		{name: "pretty objects", texts: one("{\n \"a\": 1,\n \"b\": \"é\"\n}{\n \"a\": 2\n}"), outcome: two("", "")},
		{name: "pages", texts: one(`[] [{"a":1,"b":"é"}] [{"a":2}]`), outcome: two("", "0")},
		{name: "one object", texts: one(`{"a":[1]}`), outcome: outcome{columns: "a BIGINT[]", rows: "[1]"}},
		{name: "one line", file: ".NDJSON", texts: one(`{"a":[{"b":1}]}`), outcome: outcome{columns: `a STRUCT("b" BIGINT)[]`, rows: "[{'b': 1}]"}},
		{name: "envelope", texts: one(`{"n":[2],"data":{"x.y":` + twoInArray + `}}`), outcome: two(`note 0:0 …"data.x.y"…records`, "0")},
		{name: "two envelopes", texts: one(`{"a":[{}],"b":{"c":[{}]}}`), fault: "`records`…a or b.c"},
		{name: "path", texts: one(`{"a":[{}],"b":{"c":` + twoInArray + `}}`), options: records("$.b.c[*]"), outcome: two("", "0")},
		{name: "path in every line", texts: one(`{"r":[{"a":1,"b":"é"}]} {"r":null} {"r":{"a":2}}`), options: records("r"), outcome: two("", "0")},
		{name: "path through an array", texts: one(`[{"r":` + twoInArray + `},{"r":[]}]`), options: records("r"), outcome: two("", "0")},
		{name: "path with an index", texts: one(`[{"page":1},` + twoInArray + `]`), options: records("1"), outcome: two("", "0")},
		{name: "wrong path", texts: one(`{"data":[{}]}`), options: records("dat"), fault: `0:1 …"dat"…to data`},
		{name: "no envelope", texts: one(`{"a":[{}]}`), options: records("."), outcome: outcome{columns: "a JSON[]", rows: "[{}]"}},
		{name: "scalars", texts: one(`[1,null,3]`), outcome: outcome{columns: "value BIGINT", rows: "1 / ∅ / 3"}},
		{name: "one digit", texts: one("7"), outcome: outcome{"value BIGINT", "7", "", "0"}},
		{name: "arrays", texts: one(`[[1,2],[]]`), outcome: outcome{columns: "value BIGINT[]", rows: "[1, 2] / []"}},
		{name: "lines of arrays", texts: one("[1,2]\n[3]\n"), outcome: outcome{columns: "value BIGINT[]", rows: "[1, 2] / [3]"}},
		{name: "null record", texts: one(`[{"a":1},null,{}]`), outcome: outcome{columns: "a BIGINT", rows: "1 / ∅ / ∅"}},
		{name: "no keys", texts: one(`[{}]`), outcome: outcome{columns: "value JSON", rows: "{}"}},
		{name: "empty", texts: []string{"", " [ ]\n"}},
		{name: "empty and declared", texts: one("[]"), options: declare("a", "DATE"), outcome: outcome{columns: "a DATE", copied: "0"}},
		{name: "option of CSV", texts: one("[]"), options: tabular.Options{Delimiter: ";"}, fault: "`delimiter`"},
	})
}

func TestPatterns(t *testing.T) {
	run(t, []example{
		{name: "one type and spelling", texts: []string{`[{"id":1}]`, "", `{"x":true,"ID":1.5}`},
			outcome: outcome{"id DOUBLE, x BOOLEAN", "1.0|∅ / 1.5|true", `note 2:1 …"ID"`, "2"}},
		{name: "an odd value in a later file", texts: []string{`{"a":1}`, "{\"a\":2}\n{\"a\":\"x\"}"},
			outcome: outcome{"a VARCHAR", "1 / 2 / x", `warning 1:2 …"x"`, ""}},
		{name: "an empty page", texts: []string{`{"data":[]}`, `{"data":` + twoInArray + `}`}, outcome: two("note 1:0", "1")},
		{name: "a failed page", texts: []string{`{"data":[{}]}`, `{"error":1}`}, fault: `1:1 …"data"`},
		{name: "a file of one line", texts: []string{`{"a":[{}]}`, `{"a":[]} {"a":[]}`}, outcome: outcome{columns: "a JSON[]", rows: "[{}] / [] / []"}},
		{name: "a cut file", texts: []string{twoInArray, "[\n{"}, fault: "1:2 "},
	})
}

func TestStorage(t *testing.T) {
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	_, err := zipper.Write([]byte(twoInLines))
	must(t, errors.Join(err, zipper.Close()))
	utf16, err := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(twoInArray)
	must(t, err)
	latin := strings.Replace(twoInLines, "é", "\xe9", 1)
	run(t, []example{
		{name: "gzip", file: ".jsonl.GZ", texts: one(zipped.String()), outcome: two("", "")},
		{name: "cut gzip", texts: one(zipped.String()[:zipped.Len()-4]), fault: "gzip…cut short"},
		{name: "zstd", file: ".json.zst", texts: one(string(zstd.EncodeTo(nil, []byte(twoInArray)))), outcome: two("", "")},
		{name: "unpacked", file: ".json.gz", texts: one(twoInArray), outcome: two("", "")},
		{name: "byte order mark", texts: one("\ufeff" + twoInArray), outcome: two("", "0")},
		{name: "UTF-16", texts: one(utf16), outcome: two("", "0")},
		{name: "UTF-16 with no mark", texts: one(utf16[2:]), fault: "`encoding`"},
		{name: "Latin-1", texts: one("\n" + latin), fault: "0:2 …`encoding`"},
		{name: "Latin-1 declared", texts: one(latin), options: tabular.Options{Encoding: "latin-1"}, outcome: two("", "0")},
	})
}

func TestFaultsAndLimits(t *testing.T) {
	var manyKeys strings.Builder
	for i := range 150 {
		fmt.Fprintf(&manyKeys, `{"k%d":%s}`, i, objectWithKeys(0, 900))
	}
	run(t, []example{
		{name: "cut in a string", texts: one(twoInLines + `{"a":"x`), fault: "0:3 …cut short"},
		{name: "cut in a word", texts: one(twoInLines + `{"a":tr`), fault: "0:3 …cut short"},
		{name: "cut after a record", texts: one("[\n{},\n{}"), fault: "0:3 …cut short"},
		{name: "last comma", texts: one("[{},\n]"), fault: "0:2 expected a value"},
		{name: "leading zero", texts: one(`{"a":007}`), fault: "0:1 expected a value"},
		{name: "text after the end", texts: one("[{}]\nok"), fault: `0:2 …"ok"`},
		{name: "bad escape", texts: one(`["C:\data"]`), fault: "unknown escape"},
		{name: "too deep", texts: one(strings.Repeat("[", 100_000)), fault: "500 deep"},
		{name: "too many keys", texts: one(manyKeys.String()), fault: "100000 different keys"},
		{name: "too large", texts: one("{}\n[\"" + strings.Repeat("x", maxRecordSize)), fault: "0:2 …128 MiB"},
	})
}

func TestLongRecord(t *testing.T) {
	inputs := write(t, t.TempDir(), "", tabular.Options{}, `[{"a":"`+strings.Repeat("x", 40<<20)+`"}]`)
	readings, err := Read(t.Context(), inputs)
	must(t, err)
	if got := valuesOf(t, inputs[0], readings[0], "length(a)"); got[0] != fmt.Sprint(40<<20) {
		t.Errorf("read %s characters", got[0])
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	inputs := write(t, t.TempDir(), "", tabular.Options{}, strings.Repeat(twoInLines, 10_000))
	inputs[0].Progress = func(float64) { cancel() }
	if _, err := Read(ctx, inputs); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
