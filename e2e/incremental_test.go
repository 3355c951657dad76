package e2e

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// texts gives asText of each query, through Penstock.
func (p project) texts(queries ...string) []string {
	p.Helper()
	var answer []struct{ Texts []string }
	for i, query := range queries {
		queries[i] = asText(query)
	}
	p.must(json.Unmarshal([]byte(p.ok("query", "SELECT ["+strings.Join(queries, ", ")+"] AS texts", "--format", "json")), &answer))
	return answer[0].Texts
}

// insert adds NDJSON to a table of the bare engine.
func (p project) insert(db *sql.DB, table, lines string) {
	p.Helper()
	p.write("batch.ndjson", lines)
	p.exec(db, "COPY "+table+" FROM '"+p.path("batch.ndjson")+"' (FORMAT json)")
}

func numbersFrom(first, count int) (ids []int) {
	for i := range count {
		ids = append(ids, first+i)
	}
	return ids
}

func TestEachShapeEqualsARebuildAndSaysHowItWasUpdated(t *testing.T) {
	t.Parallel()
	p, random := newProject(t, growthProject), rand.New(rand.NewPCG(1, 1))
	db := p.duckdb(growthTables)
	for i, shape := range growthShapes {
		p.write(fmt.Sprintf("pipes/p%d.yaml", i), shape.yaml(fmt.Sprint("t", i)))
	}
	add := func(table, lines string) {
		p.insert(db, table, lines)
		p.ok("append", table, p.path("batch.ndjson"))
	}
	compare := func(checkNotes bool) {
		nodes, queries := p.run(), make([]string, len(growthShapes))
		for i := range queries {
			queries[i] = fmt.Sprint("FROM t", i)
		}
		for i, got := range p.texts(queries...) {
			shape := growthShapes[i]
			if want := p.scalar(db, asText(shape.answer())); got != want {
				t.Errorf("%s\ngives %s\n want %s", shape.sql, got, want)
			}
			if note := nodes[fmt.Sprintf("p%d.to", i)].Note; checkNotes && !strings.Contains(note, shape.note) {
				t.Errorf("%s\nsays %q, and not %q", shape.sql, note, shape.note)
			}
		}
	}
	add("dim", `{"k": 1, "name": "one"}`+"\n"+`{"k": 2, "name": "two"}`+"\n"+`{"k": 2, "name": "deux"}`+"\n")
	compare(false) // with no events yet
	add("ev", randomEvents(random, numbersFrom(1, 9)...))
	compare(true)
	add("dim", `{"k": 3, "name": "late"}`+"\n")
	compare(false)
	add("ev", randomEvents(random, numbersFrom(10, 60)...))
	compare(true)
}
