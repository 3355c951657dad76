package e2e

import (
	"database/sql"
	"regexp"
	"strings"
	"testing"

	"penstock/internal/preview"
)

// bare runs the SQL tab on an engine with no Penstock around it.
func (p project) bare(script []preview.Section) *sql.DB {
	p.Helper()
	var text strings.Builder
	for _, section := range script {
		text.WriteString(section.SQL + "\n\n")
	}
	return p.duckdb(text.String())
}

var madeTable = regexp.MustCompile(`^CREATE OR REPLACE TEMP \w+ (.+) AS \(\n`)

// viewOf is empty for a box whose section makes none.
func viewOf(script []preview.Section, box string) string {
	for _, section := range script {
		if made := madeTable.FindStringSubmatch(section.SQL); made != nil && section.Box == box {
			return made[1]
		}
	}
	return ""
}

var nested = map[string]string{
	"penstock.yaml":         "name: test\ntimezone: Asia/Tokyo\n",
	"data/t.csv":            "k,g\n1,a\n2,it's\n3,a\n4,\n",
	"in/a.csv":              "k\n1\n",
	"in/b.csv":              "k\n2\n",
	"sources/parts.yaml":    "file: in/*.csv",
	"templates/above.yaml":  "inputs: [given]\nparams: [{name: floor, type: int}]\nnodes:\n  - kept: {from: given, filter: 'k > {{ floor }}'}\n  - twice: {compute: {columns: {k: k * 2}}}\n",
	"templates/outer.yaml":  "inputs: [given]\nnodes:\n  - low: {from: given, use: {template: above, params: {floor: 1}}}\n  - high: {use: {template: above, params: {floor: 5}}}\n",
	"templates/single.yaml": "inputs: [given]\nnodes:\n  - only: {from: given, filter: k = 1}\n",
	"pipes/of.yaml":         "share: of_group\nparams: [{name: g, default: a}]\nnodes:\n  - rows: {sql: 'FROM t WHERE g = {{ g }}'}\n",
	"pipes/p.yaml": `params: [{name: names, type: list}, {name: day, type: date, default: 2025-01-31}, {name: less, type: int, default: -1}]
nodes:
  - t: {sql: 'FROM t WHERE g IN ({{ names }}) OR k = 3-{{ less }}; -- a note'}
  - both: {sql: "FROM of_group UNION ALL FROM of_group(g := 'it''s') UNION ALL FROM of_group(g := 'A')"}
  - tidy: {from: t, use: {template: outer}}
  - one: {from: t, use: {template: single}}
  - wide: {from: t, pivot: {by: k, column: g, measures: {n: count(*)}}}
  - file: {export: {file: out/p.csv}}
  - first: {from: t, dedupe: {by: g, order_by: k}}
  - named: {sql: "SELECT k, _file, {{ day }}::TIMESTAMPTZ AS moment FROM parts JOIN 'in/b.csv' USING (k)"}
`,
}

var withNames = map[string][]string{"names": {"a", "it's"}}

func TestTheSQLTabGivesThePreviewsRowsInABareEngine(t *testing.T) {
	t.Parallel()
	e := newEditor(t, nested)
	for _, within := range []string{"", "tidy", "tidy.high", "one"} {
		subject := preview.Subject{Pipe: "p", Params: withNames, Within: within}
		checked := e.check(subject)
		db := e.bare(checked.Script)
		e.equal("problems", messages(checked.Problems), "")
		for box := range checked.Boxes {
			if box != "file" {
				e.equal(within+" "+box, e.linesIn(db, viewOf(checked.Script, box)), sortedLines(e.shown(subject, box)))
			}
		}
	}
	e.equal("files that the scripts wrote", len(e.files("out")), 0)
}

func TestAComponentShowsTheRowsOfItsOwnUse(t *testing.T) {
	t.Parallel()
	e := newEditor(t, nested)
	for _, c := range []struct{ within, box, want string }{
		{"", "named", "2|in/b.csv|2025-01-31 00:00:00+09\n"},
		{"", "tidy", "12|a\n16|NULL\n"},
		{"tidy", "low", "4|it's\n6|a\n8|NULL\n"},
		{"tidy.low", "kept.rejects", "1|a\n"},
		{"tidy.high", "kept.rejects", "4|it's\n"},
		{"tidy.high", "input:given", "4|it's\n6|a\n8|NULL\n"},
		{"one", "only", "1|a\n"},
	} {
		subject := preview.Subject{Pipe: "p", Params: withNames, Within: c.within}
		e.equal(c.within+" "+c.box, e.shown(subject, c.box), c.want)
		e.equal(c.within+" "+c.box+" from the cache", e.kept(subject, c.box), c.want)
	}
	edited := preview.Subject{Pipe: "p", Params: withNames, Drafts: map[string]string{"templates/above.yaml": strings.Replace(nested["templates/above.yaml"], "* 2", "* 10", 1)}}
	e.equal("with a draft of the inner template", e.shown(edited, "tidy"), "200|it's\n300|a\n400|NULL\n")
}
