package chart

import (
	"encoding/json"
	"strings"
	"testing"

	"penstock/internal/sample"
)

func layer(data string) string { return `{"layer":[{"mark":"line"},{"data":` + data + `}]}` }

var allowedSpecs = []string{
	`{"$schema":"https://vega.github.io/schema/vega-lite/v6.json","mark":"bar","encoding":{"x":{"field":"url"},"y":{"field":"href"}}}`,
	`{"title":"image","params":[{"name":"p","select":"point","value":[{"url":"a"}],"bind":{"url":{"input":"text"},"element":{"input":"text"}}}]}`,
	`{"datasets":{"links":[{"url":"a"}]},"transform":[{"lookup":"a","from":{"data":{"values":[{"url":"b"}]},"key":"url"}}]}`,
	`{"transform":[{"impute":"a","key":"b","keyvals":{"stop":12}},{"impute":"a","key":"b","keyvals":[1,2]}]}`,
	layer(`{"values":[{"url":"a","href":"b","mark":"image","data":{"sequence":1}}]}`),
	layer(`{"sequence":{"start":0,"stop":6.3,"step":0.01}}`),
	layer(`{"graticule":true}`),
	layer(`{"graticule":{"step":[1,1],"extent":[[-180,-90],[180,90]]}}`),
}

var refusedSpecs = map[string]string{
	`[]`:                     "must be a JSON object",
	`null`:                   "must be a JSON object",
	`{"mark":`:               "is not JSON",
	`{"data":{"values":[]}}`: "spec.data is not allowed; remove it, since the result is the chart's data",
	`{"transform":[{"lookup":"a","from":{"data":{"url":"a.csv"}}}]}`: "spec.transform[0].from.data.url would load",
	`{"encoding":{"url":{"field":"a"}}}`:                             "spec.encoding.url would load",
	`{"spec":{"encoding":{"href":{"field":"a"}}}}`:                   "spec.spec.encoding.href would make a link",
	`{"config":{"mark":{"href":"a"}}}`:                               "spec.config.mark.href would make a link",
	`{"mark":"image"}`:                                               "spec.mark would load images",
	`{"hconcat":[{"mark":{"type":"image"}}]}`:                        "spec.hconcat[0].mark.type would load images",
	`{"usermeta":{}}`:                                                "spec.usermeta",
	`{"params":[{"bind":{"input":"range","element":"#a"}}]}`:         "spec.params[0].bind.element",
	`{"params":[{"bind":{"a":{"element":"#a"}}}]}`:                   "spec.params[0].bind.a.element",
	`{"encoding":{"y":{"impute":{"keyvals":{"stop":1e9}}}}}`:         "keyvals would make more than",
	layer(`{"values":[],"\u0075rl":"a.csv"}`):                        "spec.layer[1].data.url would load",
	layer(`{"sequence":{"start":0,"stop":100001}}`):                  "spec.layer[1].data.sequence would make more than 100,000 points",
	layer(`{"sequence":{"start":0,"stop":1,"step":0}}`):              "would make more than",
	layer(`{"sequence":{"start":0,"stop":{"signal":"1e9"}}}`):        "has no clear size",
	layer(`{"graticule":{"stepMinor":[0.001,10]}}`):                  "would make more than",
	layer(`{"graticule":{"precision":1e-6}}`):                        "would make more than",
	layer(`{"graticule":{"extent":[[0,0],[1e9,1]]}}`):                "would make more than",

	`{"layer":[{"data":{"sequence":{"stop":60000}}},{"data":{"sequence":{"stop":60000}}}]}`: "spec.layer[1].data.sequence",
	strings.Repeat(`{"a":`, 33) + "1" + strings.Repeat("}", 33):                             "is nested more than 32 deep",
}

func checked(t tester, spec string) string { return fault(t, Chart{Spec: []byte(spec)}.Check()) }

func TestSpecsReachNowhere(t *testing.T) {
	for _, spec := range allowedSpecs {
		if got := checked(t, spec); got != "" {
			t.Errorf("%s: %s", spec, got)
		}
	}
	for spec, want := range refusedSpecs {
		if got := checked(t, spec); !strings.Contains(got, want) {
			t.Errorf("%s: %q", spec, got)
		}
	}
}

func TestASpecsSizeLeavesOutItsLayout(t *testing.T) {
	spaces := strings.Repeat(" ", maxSpecBytes)
	if got := checked(t, `{"title":"`+spaces+`"}`); !strings.Contains(got, "at most 256 KB") {
		t.Errorf("a long spec: %q", got)
	}
	if got := checked(t, "{"+spaces+"}"); got != "" {
		t.Errorf("an indented spec: %q", got)
	}
}

// Whatever a spec holds, it is refused once it has a layer that loads, and its verdict outlasts a save.
func FuzzSpec(f *testing.F) {
	for _, spec := range allowedSpecs {
		f.Add(spec)
	}
	for spec := range refusedSpecs {
		f.Add(spec)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var spec map[string]any
		if checked(t, text) != "" || text == "" {
			return
		}
		check(t, json.Unmarshal([]byte(text), &spec))
		verdict := func() string {
			saved, err := json.MarshalIndent(spec, "", "  ")
			check(t, err)
			return checked(t, string(saved))
		}
		if got := verdict(); got != "" && !strings.Contains(got, " KB") { // escapes can lengthen it
			t.Fatalf("once saved: %s", got)
		}
		spec["layer"] = []any{map[string]any{"data": map[string]any{"url": "a.csv"}}}
		if verdict() == "" {
			t.Fatal("a URL is allowed")
		}
	})
}

var written = Chart{Spec: []byte(`{"mark":"point"}`)}

func TestASpecIsGivenExactText(t *testing.T) {
	table := create(t, open(t), `SELECT 9007199254740993 AS c1, TIMESTAMPTZ '2024-01-01 05:00:00Z' AS c0, {a: ['b']} AS nested, NULL AS nothing, '' AS blank`)
	text, err := json.Marshal(draw(t, fused(table), written).Table.Rows)
	check(t, err)
	if want := `[["9007199254740993","2024-01-01 00:00:00","{\"a\":[\"b\"]}",null,""]]`; string(text) != want {
		t.Errorf("got %s", text)
	}
}

func TestASpecIsGivenAllRowsOrNone(t *testing.T) {
	engine := open(t)
	for rows, want := range map[string]string{
		"FROM range(0)":    "",
		"FROM range(5000)": "",
		"FROM range(5001)": "at most 5,000 rows, and this result has more; aggregate the rows in a node",
		"SELECT repeat('a', 1000000) FROM range(17)": "at most 16 MB",
	} {
		stored := create(t, engine, rows)
		for _, table := range []sample.Table{stored, fused(stored)} {
			f, err := Draw(t.Context(), table, written)
			if got := fault(t, err); !strings.Contains(got, want) || want == "" && (got != "" || int64(len(f.Table.Rows)) != stored.Rows) {
				t.Errorf("%s: %q", rows, got)
			}
		}
	}
	endless := fused(create(t, engine, "FROM range(1)"))
	endless.Name = "(FROM range(1000000000000), the_step)"
	if _, err := Draw(t.Context(), endless, written); fault(t, err) == "" {
		t.Error("endless rows are drawn")
	}
}
