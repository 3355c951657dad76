package present

import (
	"encoding/json"
	"strings"
	"testing"
)

// compact is a file's outputs, with no spaces or quotes.
func (d disk) compact(path string) string {
	var whole shape[json.RawMessage]
	must(d.t, json.Unmarshal([]byte(d.text(path)), &whole))
	text, err := json.Marshal(whole.Outputs)
	must(d.t, err)
	return strings.ReplaceAll(string(text), `"`, "")
}

func TestEntriesFollowTheirNodes(t *testing.T) {
	const charts = `{"outputs": {"p.a": 1, "P.A.rejects": 2, "p.ab": 3, "p.b": 4, "pp.a": 5, "template:p.a": 6, "source:p.a": 7}}`
	for _, c := range []struct {
		path  string
		moves Moves
		want  string
	}{
		{"pipes/p.yaml", Moves{"a": "b", "b": "a"}, "{P.b.rejects:2,p.a:4,p.ab:3,p.b:1,pp.a:5,source:p.a:7,template:p.a:6}"},
		{"pipes/eu/P.yml", Moves{"A": "b", "b": "c"}, "{P.b.rejects:2,p.ab:3,p.b:1,p.c:4,pp.a:5,source:p.a:7,template:p.a:6}"},
		{"pipes/p.yaml", Moves{"a": "", "b": "a"}, "{p.a:4,p.ab:3,pp.a:5,source:p.a:7,template:p.a:6}"},
		{"templates/p.yaml", Moves{"a": "z"}, "{P.A.rejects:2,p.a:1,p.ab:3,p.b:4,pp.a:5,source:p.a:7,template:p.z:6}"},
		{"sources/p.yaml", Moves{"a": ""}, "{P.A.rejects:2,p.a:1,p.ab:3,p.b:4,pp.a:5,source:p.a:7,template:p.a:6}"},
	} {
		d := newDisk(t, chartsFile, charts)
		d.apply(Carry(d, c.path, c.moves))
		same(t, d.compact(chartsFile), c.want)
		same(t, len(d.MapFS), 1)
	}
	refused(t, errorOf(Carry(newDisk(t), "pipes/p.yaml", Moves{"a": "b.rejects"})), "dot")
}

func TestReadingWithMovesForetellsTheSave(t *testing.T) {
	d := newDisk(t, documentationFile, `{"outputs": {"p.a": {"description": "a", "columns": {"x": "a"}},
		"p.b": {"description": "b", "columns": {"X": "b", "y": "b"}}}}`)
	moves := Moves{"a": "b"}
	before, err := ReadDocumentation(d, map[string]Moves{"pipes/p.yaml": moves})
	d.apply(Carry(d, "pipes/p.yaml", moves))
	after, again := ReadDocumentation(d, nil)
	must(t, err, again, Check(d).Err())
	for _, manual := range []Manual{before, after} {
		same(t, manual.At("p.a"), Documentation{Columns: map[string]string{}})
		same(t, manual.At("p.b"), Documentation{"a", map[string]string{"x": "a", "y": "b"}})
	}
}

func TestMovesTypedByHand(t *testing.T) {
	const old = "nodes:\n  - a: {sql: one}\n  - b: {sql: two}\n"
	for _, c := range []struct {
		text       string
		told, want Moves
	}{
		{"nodes:\n- c:\n    sql: 'one' # same\n- B: {sql: new}", nil, Moves{"a": "c"}},
		{"nodes: [c: {sql: new}, b: {sql: one}]", nil, Moves{"a": ""}},
		{"nodes: [c: {sql: one}, d: {sql: one}]", nil, Moves{"a": "c", "b": ""}},
		{"nodes: [c: {sql: two}]", Moves{"a": "c"}, Moves{"a": "c", "b": ""}},
		{"nodes: [b: {sql: one}]", Moves{"a": "b"}, Moves{"a": "b", "b": ""}},
		{"nodes: [d: {sql: one}, b: {}]", Moves{"a": "c"}, Moves{"a": "d"}},
		{"nodes: [b: {}]", Moves{"a": "c"}, Moves{"a": ""}},
		{"nodes: [c: {sql: one}, b: {}]", Moves{"a": ""}, Moves{"a": ""}},
		{old, Moves{"a": "", "unsaved": "b", "B": "B"}, Moves{"a": "", "unsaved": "b"}},
		{old, Moves{"a": "c"}, Moves{}},
		{"nodes: [b: {sql: one}]", Moves{"b": "c", "a": "b"}, Moves{"a": "b", "b": ""}},
		{"nodes: [", Moves{"a": "c"}, Moves{"a": "c"}},
		{"nodes:\n  - a:\n    sql: one\n  - b: {}", nil, Moves{}},
		{"nodes: []", nil, Moves{}},
		{"node: [b: {}]", nil, Moves{}},
		{"", nil, Moves{}},
	} {
		same(t, c.told.With(old, c.text), c.want)
	}
}

func TestABrokenFileStopsOnlyTheMovesThatItMayConcern(t *testing.T) {
	for _, c := range []struct {
		name, text string
		stops      bool
	}{
		{"sales", `{"SALES.a": `, true},
		{"sales", `{"other.a": "\u00e6`, false},
		{"sales", "\xff\xfe{\x00", true},
		{"blå", `{"bl\u00e5.a"`, true},
		{"blå", "{\"bl\xe5.a\": {}}", true},
		{"blå", `{"other.a"`, false},
	} {
		d, path := newDisk(t, viewsFile, c.text), "pipes/"+c.name+".yaml"
		same(t, errorOf(Carry(d, path, Moves{"a": ""})) != nil, c.stops)
		d.apply(Carry(d, path, nil))
		d.apply(Forget(d, path))
		same(t, d.text(viewsFile), c.text)
	}
}

func TestACopyTakesTheEntriesAndLeavesTheOriginal(t *testing.T) {
	d := newDisk(t, chartsFile, `{"outputs": {"p.a": 1, "P.a.rejects": 2, "p.b": 3, "p.c": 4, "pp.a": 5}}`)
	d.apply(Copy(d, "pipes/p.yaml", "pipes/eu/q.yaml", Moves{"a": "z", "b": ""}))
	same(t, d.compact(chartsFile), "{P.a.rejects:2,p.a:1,p.b:3,p.c:4,pp.a:5,q.c:4,q.z:1,q.z.rejects:2}")
	same(t, len(d.MapFS), 1)
	refused(t, errorOf(Copy(d, "pipes/p.yaml", "sources/q.yaml", nil)), "only pipes and templates")
}
