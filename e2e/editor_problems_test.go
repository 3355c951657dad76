package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"penstock/internal/edit"
	"penstock/internal/node"
	"penstock/internal/preview"
	"penstock/internal/server"
)

func TestAnUnsetNodeOfAnyKindIsNoProblem(t *testing.T) {
	t.Parallel()
	e := newEditor(t, map[string]string{"data/t.csv": "k\n1\n"})
	for _, kind := range node.Kinds {
		t.Run(kind.Key, func(t *testing.T) {
			e := e.in(t)
			subject := drafted("nodes:\n  - first: {sql: FROM t}\n  - second: {sql: SELECT k + 1 AS k FROM first}\n")
			for _, add := range []edit.Edit{{From: "first"}, {From: "t"}, {From: "first", Before: "second"}} {
				add.Op, add.Kind = edit.Add, kind.Key
				draft := ask[struct {
					Text, Edited string
					Boxes        []struct {
						ID    string
						Reads []string
					}
				}](e, "POST /api/draft", server.Change{Subject: subject, File: "pipes/p.yaml", Edits: []edit.Edit{add}})
				edges, added := map[string]string{}, drafted(draft.Text)
				for _, box := range draft.Boxes {
					edges[box.ID] = strings.TrimPrefix(strings.Join(box.Reads, " "), "source:")
				}
				e.equal("its input in\n"+draft.Text, edges[draft.Edited], add.From)
				e.equal("problems of\n"+draft.Text, messages(e.check(added).Problems)+messages(e.look(added, draft.Edited).Problems), "")
				if add.Before == "" {
					e.equal("another node", e.shown(added, "second"), "2\n")
					continue
				}
				e.equal("the input of its reader", edges["second"], draft.Edited)
				e.equal("problems of its reader", messages(e.look(added, "second").Problems), "")
				if facts := e.check(added).Boxes["second"]; facts.Columns == nil {
					e.equal("what blocks its reader", facts.BlockedBy, draft.Edited)
				}
			}
		})
	}
}

func TestAProblemIsTheCommandLinesAndLiesOnItsField(t *testing.T) {
	t.Parallel()
	e := newEditor(t, map[string]string{
		"data/t.csv":          "k,g\n1,a\n",
		"templates/part.yaml": "inputs: [given]\nnodes:\n  - one: {sql: SELECT width FROM given}\n  - two: {sql: FROM one}\n",
		"pipes/other.yaml":    "share: other\nnodes:\n  - m: {sql: SELECT nope FROM t}\n",
		"sources/gone.yaml":   "file: gone.csv\n",
	})
	for _, c := range []struct{ rest, place string }{
		{`{sql: "SELECT '😀', nope FROM first"}`, "n [sql] 13 17"},
		{`{sql: SELECT FROM WHERE}`, "n [sql] 12 17"},
		{`{sql: "SELECT {{ var.nope }}"}`, "n [sql]"},
		{`{filter: {where: nope > 1}}`, "n [filter where] 0 4"},
		{`{filter: nope > 1}`, "n [filter where] 0 4"},
		{`{filter: {where: k > 1, wehre: 1}}`, "n [filter wehre]"},
		{`{compute: {columns: {a: k, b: k + nope}}}`, "n [compute columns b] 4 8"},
		{`{select: [k, nope]}`, "n [select keep 1]"},
		{`{from: nope, limit: 1}`, "n [from]"},
		{`{limit: many}`, "n [limit rows]"},
		{`{sort: k, tests: [not_null: k, unique: nope]}`, "n [tests 1 unique"},
		{`{join: {with: nope, match: k}}`, "n [join with]"},
		{`{mapping: {columns: [k, {column: k}]}}`, "n [mapping columns 1 name]"},
		{`{export: {file: ../p.csv}}`, "n [export file]"},
		{`{use: {template: part}}`, "n"},
		{`{sql: FROM other}`, "pipe:other"},
		{`{sql: FROM gone}`, "source:gone"},
		{"{limit: 1}\nparams: [{name: x, type: nope}]", " [params 0 type]"},
	} {
		text := "nodes:\n  - first: {sql: FROM t}\n  - n: " + c.rest + "\n"
		e.write("pipes/p.yaml", "")
		problems := e.check(drafted(text)).Problems
		if len(problems) != 1 {
			t.Errorf("%s: %+v", c.rest, problems)
			continue
		}
		place := problems[0].Box
		if at := problems[0].Place; at != nil {
			place += fmt.Sprintf(" %v %d %d", at.Path, at.From, at.To)
		}
		if !strings.HasPrefix(place, c.place) {
			t.Errorf("%s: the problem lies at %s, want %s", c.rest, place, c.place)
		}
		e.equal("the node above "+c.rest, messages(e.look(drafted(text), "first").Problems), "")
		e.write("pipes/p.yaml", text)
		_, printed, _ := e.call("check", "p")
		if !strings.Contains(printed, problems[0].Render()) || !strings.Contains(printed, "1 problem") {
			t.Errorf("%s: the editor says\n%s\nand the command line\n%s", c.rest, problems[0].Render(), printed)
		}
	}
}

func TestAFailureOnTheDataNamesItsNode(t *testing.T) {
	t.Parallel()
	e := newEditor(t, map[string]string{"data/t.csv": "k\n1\nx\n"})
	subject := drafted("nodes:\n  - typed: {sql: 'SELECT k::INT AS k FROM t'}\n  - n: {sql: SELECT k + 1 FROM typed}\n")
	problems := e.look(subject, "n").Problems
	if !slices.ContainsFunc(problems, func(p preview.Problem) bool { return p.Box == "typed" && strings.Contains(p.Message, "'x'") }) {
		t.Errorf("%+v", problems)
	}
}
