package e2e

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"penstock/internal/preview"
	"penstock/internal/run"
)

// randomDraft is a random project whose pipes are open in an editor, and differ from the saved ones.
type randomDraft struct {
	*randomProject
	editor editor
	drafts map[string]string
	// oracle has a table for each node, made in turn.
	oracle *sql.DB
}

func (r *randomDraft) redraft() {
	r.drafts = r.definitions()
	r.write("penstock.yaml", r.drafts["penstock.yaml"]) // settings count only when saved
	r.exec(r.oracle, fmt.Sprintf("CREATE OR REPLACE TABLE small AS FROM '%s'", r.path("data/small.csv")))
	for i, node := range r.nodes {
		r.exec(r.oracle, fmt.Sprintf("CREATE OR REPLACE TABLE n%d AS %s\n", i, strings.ReplaceAll(node.sql, "{{ var.floor }}", fmt.Sprint(r.floor))))
	}
}

func (r *randomDraft) subject(i int) (_ preview.Subject, box string) {
	pipe, box, _ := strings.Cut(r.target(i), ".")
	return preview.Subject{Pipe: pipe, Drafts: r.drafts}, box
}

// linesIn is a table as a preview shows it, but sorted.
func (p project) linesIn(db *sql.DB, table string) string {
	p.Helper()
	return sortedLines(p.scalar(db, "SELECT coalesce(string_agg(line, ''), '') FROM (SELECT concat_ws('|', UNPACK(coalesce(COLUMNS(*)::VARCHAR, 'NULL'))) || chr(10) AS line FROM "+table+")"))
}

func (r *randomDraft) preview(i int) {
	rows, want := r.editor.look(r.subject(i)), r.linesIn(r.oracle, fmt.Sprint("n", i))
	r.equal("problems of "+r.target(i), messages(rows.Problems), "")
	r.equal("types of "+r.target(i), typesOf(rows), r.scalar(r.oracle, fmt.Sprintf("SELECT string_agg(column_name || ' ' || column_type, ', ') FROM (DESCRIBE n%d)", i)))
	r.equal("more rows of "+r.target(i), rows.More, strings.Count(want, "\n") > preview.Limit)
	if !rows.More {
		r.equal("rows of "+r.target(i), sortedLines(linesOf(rows.Rows)), want)
		return
	}
	for line := range strings.Lines(linesOf(rows.Rows)) {
		r.equal(r.target(i)+" holds "+line, strings.Contains("\n"+want, "\n"+line), true)
	}
}

// script runs the SQL tab of a node's pipe on a bare engine.
func (r *randomDraft) script(i int) {
	subject, box := r.subject(i)
	checked := r.editor.check(subject)
	r.equal("problems", messages(checked.Problems), "")
	db := r.bare(checked.Script)
	r.equal("the script's rows of "+r.target(i), r.linesIn(db, viewOf(checked.Script, box)), r.linesIn(r.oracle, fmt.Sprint("n", i)))
}

func TestPreviewsAgreeWithNodeByNodeWhileTheCacheFills(t *testing.T) {
	t.Parallel()
	large := largeParquet(t)
	for seed := range uint64(*seeds+2) / 3 {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 2))
			size := 4 + random.IntN(5)
			if seed%8 == 7 {
				size = 45 // more than one statement holds
			}
			r := &randomDraft{randomProject: newRandomProject(t, random, large, size)}
			r.editor, r.oracle = r.edited(), r.duckdb(fmt.Sprintf("CREATE TABLE large AS FROM '%s'", r.path("data/large.parquet")))
			for range 4 {
				r.edit()
				r.redraft()
				r.preview(random.IntN(size))
				i := random.IntN(size)
				r.editor.kept(r.subject(i))
				r.preview(i)
				r.preview(min(i+1, size-1))
			}
			r.script(size - 1)
			r.equal("files that looking wrote", len(r.files("out"))+len(r.files("pipes")), 0)

			r.save()
			r.compare()
			var statuses struct{ Nodes []run.Status }
			r.must(json.Unmarshal([]byte(r.ok("status", "--json")), &statuses))
			for _, status := range statuses.Nodes {
				r.equal("status of "+status.Name, status.Status+status.Cause, "valid")
			}
			r.preview(size - 1)
		})
	}
}
