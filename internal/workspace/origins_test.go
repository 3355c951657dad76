package workspace

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"penstock/internal/compute"
	"penstock/internal/explore"
	"penstock/internal/node"
	"penstock/internal/plan"
)

var originFiles = map[string]string{
	"data/orders.csv":    "id,who,status,amount\n1,7,paid,1.5\n2,8,new,\n",
	"data/people.csv":    "who,name,amount\n7,Ann,3\n9,Bo,4\n",
	"data/day1.csv":      "id,note\n1,a\n",
	"templates/big.yaml": "inputs: [rows]\nnodes: [named: {select: {rename: {amount: size}}}, kept: {filter: size > 1}]",
}

// originCases are nodes that read orders. Each column is given as the source's columns that it
// holds, where o is orders and p is people, or as - if it is computed.
var originCases = []struct{ node, rows, rejects string }{
	{"aggregate: {by: [status], measures: {amount: min(amount)}}", "o.status -", ""},
	{"cast: {columns: {id: DATE, amount: DOUBLE}, on_error: reject}", "- o.who o.status o.amount", wholeOrder + " - -"},
	{"clean: {trim: true}", "o.id o.who - o.amount", ""},
	{"compute: {columns: {who: who + 1, copy: status, again: copy, twice: again || again}}", "o.id - o.status o.amount o.status o.status -", ""},
	{"dedupe: {by: [who], order_by: [id]}", wholeOrder, wholeOrder},
	{"drop_nulls: {columns: [amount]}", wholeOrder, wholeOrder},
	{"export: {file: out/orders.csv}", wholeOrder, ""},
	{"fill_nulls: {values: {amount: 0}, down: [status], order_by: [id]}", "o.id o.who - -", ""},
	{"filter: amount > 1", wholeOrder, wholeOrder},
	{"filter: random() < 0.5", wholeOrder, wholeOrder},
	{"join: {with: people, match: who}", wholeOrder + " p.name p.amount", wholeOrder},
	{"join: {with: people, match: who, how: left, fields: {person: name}}", wholeOrder + " p.name", ""},
	{"join: {with: people, match: who, how: right, fields: [name]}", "o.id o.who+p.who o.status o.amount p.name", wholeOrder},
	{"join: {with: people, match: {id: who, status: name}, how: full}", "o.id+p.who o.who o.status+p.name o.amount p.amount", ""},
	{"join: {with: people, match: who, how: anti}", wholeOrder, wholeOrder},
	{"join: {with: people, how: cross, prefix: p_}", wholeOrder + " p.who p.name p.amount", ""},
	{"limit: 1", wholeOrder, ""},
	{"lookup: {with: people, match: who, unmatched: reject}", wholeOrder + " p.name p.amount", wholeOrder},
	{"lookup: {with: people, match: who, fields: {person: name}, order_by: [amount]}", wholeOrder + " p.name", ""},
	{"mapping: {on_error: reject, columns: [id, {name: state, column: status}, {name: half, expression: amount / 2, type: INTEGER}, {name: one, value: 1}, " +
		"{name: person, column: who, lookup: {with: people, match: who, field: name}}]}", "o.id o.status - - p.name", wholeOrder + " - -"},
	{"pivot: {by: [who, id], column: status, measures: {total: sum(amount)}}", "o.who o.id - -", ""},
	{"pivot: {by: [who], column: status, values: [paid], measures: {low: min(id), high: max(id)}, fill: 0}", "o.who - -", ""},
	{"sample: {rows: 1}", wholeOrder, ""},
	{"sample: {percent: 50}", wholeOrder, ""},
	{"select: {drop: [who], first: [amount], rename: {id: number}}", "o.amount o.id o.status", ""},
	{"sort: [amount desc]", wholeOrder, ""},
	{"sql: \"WITH orders AS (SELECT * EXCLUDE (amount) FROM orders WHERE id > {{ 0 }}) FROM orders JOIN people USING (who)\"", "o.id o.who+p.who o.status p.name p.amount", ""},
	{"sql: \"SELECT *, _file FROM 'data/day*.csv'\"", "d.id d.note d._file", ""},
	{"union: {with: [people], label: origin}", "o.id o.who+p.who o.status - p.name -", ""},
	{"unnest: {column: status, split: a, position: place}", "o.id o.who - o.amount -", ""},
	{"unnest: {column: status, split: a, position: place, drop_empty: true}", "o.id o.who - o.amount -", ""},
	{"unpivot: {columns: [who, amount], drop_nulls: true}", "o.id o.status - -", ""},
	{"use: big", wholeOrder, wholeOrder},
	{"window: {by: [who], order_by: [id], columns: {amount: sum(amount), place: rank()}}", "o.id o.who o.status - -", ""},
}

const wholeOrder = "o.id o.who o.status o.amount"

func TestOriginsThroughEveryKind(t *testing.T) {
	ctx, pool := t.Context(), newPool(t)
	for name, content := range originFiles {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(pool.root, name)), 0o777))
		must(t, os.WriteFile(filepath.Join(pool.root, name), []byte(content), 0o666))
	}
	for _, kind := range node.Kinds {
		if !slices.ContainsFunc(originCases, func(c struct{ node, rows, rejects string }) bool { return strings.HasPrefix(c.node, kind.Key+":") }) {
			t.Errorf("no case for %s", kind.Key)
		}
	}
	// A kind writes other SQL to keep the order of a sorted input.
	for _, order := range []string{"", " ORDER BY id"} {
		pipe := "nodes:\n  - people: {sql: FROM 'data/people.csv'}\n  - orders: {sql: FROM 'data/orders.csv'" + order + "}\n"
		want := map[string][2]string{}
		for i, c := range originCases {
			name := fmt.Sprint("n", i)
			pipe += fmt.Sprintf("  - %s:\n      %s\n", name, c.node)
			if !strings.HasPrefix(c.node, "sql:") {
				pipe += "      from: orders\n"
			}
			if want[name] = [2]string{c.node, c.rows}; c.rejects != "" {
				pipe += fmt.Sprintf("  - rest_of_%s: {sql: FROM %[1]s.rejects}\n", name)
				want["rest_of_"+name] = [2]string{"rejects of " + c.node, c.rejects}
			}
		}
		must(t, pool.Use(ctx, Drafts{"pipes/p.yaml": pipe}, func(w *Workspace) error {
			policy := Looking(compute.Everything)
			policy.Rebind = true
			p, err := w.session(ctx, plan.Request{}, ofTargets(ctx, nil, true), policy, silent{})
			must(t, err)
			problems, err := explore.Check(ctx, p.session, p.Plan)
			must(t, cmp.Or(err, problems.Err()))
			for name, c := range want {
				step := p.Steps[slices.IndexFunc(p.Steps, func(s *plan.Step) bool { return s.Name == "p."+name })]
				var got []string
				for _, column := range p.session.Columns(step) {
					got = append(got, cmp.Or(strings.Join(sourcesOf(t, p.session, compute.Origin{Step: step, Column: column.Name}), "+"), "-"))
				}
				if got := strings.Join(got, " "); got != c[1] {
					t.Errorf("%s%s\n got %s\nwant %s", c[0], order, got, c[1])
				}
			}
			return nil
		}))
	}
}

// sourcesOf follows a column up to the files.
func sourcesOf(t *testing.T, session *compute.Session, of compute.Origin) (names []string) {
	if of.Step.Source != nil {
		return []string{filepath.Base(of.Step.Source.Shown)[:1] + "." + of.Column}
	}
	origins, err := session.Origins(t.Context(), of.Step)
	must(t, err)
	for i, column := range session.Columns(of.Step) {
		if column.Name == of.Column {
			for _, origin := range origins[i] {
				names = append(names, sourcesOf(t, session, origin)...)
			}
		}
	}
	return names
}
