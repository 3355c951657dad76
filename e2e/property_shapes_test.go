package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"penstock/internal/node"
)

// shape is a chain of nodes, and SQL that gives the same rows on a bare engine. Both read %[1]s, and
// perhaps %[2]s and the number %[3]d. The last node is named %[4]s, and those before it %[4]s_0 and so on.
// All give the columns k, g, v and x, of which v and x change type along the way. None has two right answers.
type shape struct {
	nodes []string
	sql   string
}

var shapes = slices.Concat(sqlShapes(), kindShapes)

func sqlShapes() (all []shape) {
	for _, query := range queries {
		all = append(all, shape{[]string{"sql: |-\n        " + query}, query})
	}
	return all
}

func (s shape) filled(args ...any) shape {
	// The empty verb keeps Sprintf from complaining of a text that uses no argument.
	fill := func(text string) string { return fmt.Sprintf(text+"%.0[1]s", args...) }
	filled := shape{sql: fill(s.sql)}
	for _, settings := range s.nodes {
		filled.nodes = append(filled.nodes, fill(settings))
	}
	return filled
}

func (s shape) yaml(name string) (text string) {
	for i, settings := range s.nodes[:len(s.nodes)-1] {
		text += fmt.Sprintf("  - %s_%d:\n      %s\n", name, i, settings)
	}
	return text + fmt.Sprintf("  - %s:\n      %s\n", name, s.nodes[len(s.nodes)-1])
}

func TestEveryKindIsAmongTheShapes(t *testing.T) {
	for _, kind := range node.Kinds {
		if !slices.ContainsFunc(shapes, func(s shape) bool { return strings.Contains(s.yaml("n"), "\n      "+kind.Key+":") }) {
			t.Errorf("no shape has a %s node", kind.Key)
		}
	}
}

var queries = []string{
	"SELECT k, g, v, x FROM %[1]s WHERE k %% 7 <> %[3]d",
	"SELECT k, g, v, x FROM %[1]s WHERE g IS NULL OR k > {{ var.floor }}",
	"SELECT k + %[3]d AS k, upper(g) AS g, v, x FROM %[1]s",
	"SELECT k, g, v::DECIMAL(30, 2) AS v, NULL AS x FROM %[1]s",
	"SELECT k, g, v, {'n': k::HUGEINT * 9007199254740993, 'tags': [g]} AS x FROM %[1]s",
	"SELECT k, g, v, (CASE WHEN k %% 2 = 0 THEN 'even' ELSE 'odd' END)::ENUM('odd', 'even') AS x FROM %[1]s",
	"SELECT k, g COLLATE NOCASE AS g, v, to_microseconds(k) AS x FROM %[1]s WHERE g = lower(g)",
	"SELECT k, g, v, g = 'A' AS x FROM %[1]s",
	"SELECT k %% (%[3]d + 2) AS k, min(lower(g)) AS g, sum(v) AS v, count(*) AS x FROM %[1]s GROUP BY 1",
	"SELECT DISTINCT k %% 5 AS k, lower(g) AS g, 1 AS v, 'same' AS x FROM %[1]s",
	"SELECT a.k, a.g, b.n AS v, a.x FROM %[1]s a LEFT JOIN (SELECT k, count(*) AS n FROM %[2]s GROUP BY k) b USING (k)",
	"SELECT k, g, v, x FROM %[1]s QUALIFY count(*) OVER (ORDER BY k ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) > %[3]d",
	"SELECT a.k, upper(b.g) AS g, a.v, split_part(b.g, 'a', 1) AS x FROM %[1]s a LEFT JOIN small b ON a.k = b.k + %[3]d",
	"SELECT k, g, v, x FROM %[1]s WHERE k IN (SELECT k + %[3]d FROM %[2]s)",
	"SELECT k, g, v, x FROM %[1]s a WHERE NOT EXISTS (FROM %[2]s b WHERE b.k = a.k * 2)",
	"SELECT k, lower(g) AS g, v, x::VARCHAR AS x FROM %[1]s WHERE k %% 2 = 0 UNION ALL SELECT k, lower(g), v, 'other' FROM %[2]s WHERE k %% 3 = 0",
	"SELECT k, g, sum(v) OVER (PARTITION BY k %% 3) AS v, rank() OVER (ORDER BY k) AS x FROM %[1]s",
	"SELECT k, lower(g) AS g, v, x::VARCHAR AS x FROM %[1]s ORDER BY ALL DESC LIMIT 1%[3]d",
	"WITH %[2]s AS (SELECT k, g, v, x FROM %[1]s WHERE k <> %[3]d) SELECT k, g, v, x FROM %[2]s -- not the node of that name",
	"SELECT k, g, v, TIMESTAMPTZ '2025-03-30 00:30:00+02' + to_hours(k) AS x FROM %[1]s WHERE k >= (SELECT avg(k) FROM %[2]s) - 20",
}

const (
	fromInput   = "from: %[1]s\n      "
	fromRejects = "from: %[4]s_0.rejects\n      "
	theColumns  = "select: [k, g, v, x]"
)

const tallyTemplate = `inputs: [given, others]
params: [{name: key, type: column}, {name: floor, type: int}]
nodes:
  - counts: {from: others, aggregate: {by: "{{ key }}", measures: {n: count(*)}}}
  - above: {from: given, filter: "k >= {{ floor }}"}
  - counted: {lookup: {with: counts, match: "{{ key }}"}}
outputs: {counted: counted, below: above.rejects}
`

const useTally = fromInput + "use: {template: tally, inputs: {others: %[2]s}, params: {key: k, floor: %[3]d}}"

var kindShapes = []shape{
	{[]string{fromInput + `filter: "k > {{ var.floor }} OR g IS NULL"`, theColumns},
		"SELECT k, g, v, x FROM %[1]s WHERE k > {{ var.floor }} OR g IS NULL"},
	{[]string{fromInput + "filter: length(g) + k < %[3]d", fromRejects + theColumns},
		"SELECT k, g, v, x FROM %[1]s WHERE g IS NULL OR length(g) + k >= %[3]d"},
	{[]string{fromInput + "drop_nulls: g", "export: {file: out/%[4]s_passed.csv}", theColumns},
		"SELECT k, g, v, x FROM %[1]s WHERE g IS NOT NULL"},
	{[]string{fromInput + "compute: {columns: {k: k + %[3]d, twice: k * 2, odd: twice + 1}}", "select: {keep: [k, g, v, odd], rename: {odd: x}}"},
		"SELECT k + %[3]d AS k, g, v, k * 2 + 1 AS x FROM %[1]s"},
	{[]string{fromInput + "clean: {columns: g, case: upper, nulls: B}", "fill_nulls: {values: {g: none, v: %[3]d}}", theColumns},
		"SELECT k, CASE WHEN upper(g) <> 'B' THEN upper(g) ELSE 'none' END AS g, ifnull(v, %[3]d) AS v, x FROM %[1]s"},
	{[]string{fromInput + "compute: {columns: {x: k / 2}}", "cast: {columns: {x: INTEGER}, on_error: reject}", theColumns},
		"SELECT k, g, v, (k // 2)::INTEGER AS x FROM %[1]s WHERE k %% 2 = 0"},
	{[]string{fromInput + "mapping: {on_error: reject, columns: [{name: n, expression: k / 4, type: INT}]}",
		fromRejects + "mapping: [k, g, v, {name: x, column: failed_column}]"},
		"SELECT k, g, v, 'n' AS x FROM %[1]s WHERE k %% 4 > 0"},
	{[]string{fromInput + "mapping: [k, {name: g, column: k, codes: [{is: %[3]d, then: a}, {when: k > 20, then: b}], default: null}, v,\n" +
		"        {name: x, column: k, lookup: {with: %[2]s, match: k, field: v, order_by: v desc}, default: null}]"},
		"SELECT k, if(k = %[3]d, 'a', if(k > 20, 'b', NULL)) AS g, v, (SELECT max(b.v) FROM %[2]s b WHERE b.k = a.k) AS x FROM %[1]s a"},
	{[]string{fromInput + "mapping: [k, {name: g, expression: lower(g)}, v, {name: x, type: VARCHAR}]", "sort: [k desc, g, v, x]", "limit: {rows: 2%[3]d, skip: 1}"},
		"SELECT k, lower(g) AS g, v, x::VARCHAR AS x FROM %[1]s ORDER BY 1 DESC, 2, 3, 4 LIMIT 2%[3]d OFFSET 1"},
	{[]string{fromInput + "sample: {rows: 100000, seed: %[3]d}", theColumns},
		"SELECT k, g, v, x FROM %[1]s"},
	{[]string{fromInput + "mapping: [{name: k, expression: k %% 9}, {name: g, value: a}, v, {name: x, value: 1}]", "dedupe: {by: k, order_by: v, keep: last}"},
		"SELECT k %% 9 AS k, 'a' AS g, max(v) AS v, 1 AS x FROM %[1]s GROUP BY 1"},
	{[]string{fromInput + "mapping: [{name: k, expression: k // 3}, {name: g, value: b}, {name: v, value: 1}, {name: x, value: 2}]",
		"dedupe: k", "from: %[4]s_1.rejects\n      " + theColumns},
		"SELECT k, 'b' AS g, 1 AS v, 2 AS x FROM (SELECT k // 3 AS k, count(*) AS n FROM %[1]s GROUP BY 1), range(1, n)"},
	{[]string{fromInput + "join: {with: small, match: k, how: left, fields: {other: g}}", `compute: {columns: {x: "split_part(other, 'a', 1)"}}`, theColumns},
		"SELECT a.k, a.g, a.v, split_part(b.g, 'a', 1) AS x FROM %[1]s a LEFT JOIN small b ON a.k = b.k"},
	{[]string{"from: %[2]s\n      aggregate: {by: k, measures: {n: count(*)}}", fromInput + "join: {with: %[4]s_0, match: k, how: full}",
		"select: {keep: [k, g, n, x], rename: {n: v}}"},
		"SELECT k, g, n AS v, x FROM %[1]s FULL JOIN (SELECT k, count(*) AS n FROM %[2]s GROUP BY k) USING (k)"},
	{[]string{fromInput + "join: {with: %[2]s, match: k, how: anti}", fromRejects + theColumns},
		"SELECT k, g, v, x FROM %[1]s WHERE k IN (SELECT k FROM %[2]s)"},
	{[]string{fromInput + "lookup: {with: small, match: k, fields: {other: g}, order_by: g}", "compute: {columns: {x: upper(other)}}", theColumns},
		"SELECT k, g, v, (SELECT upper(min(b.g)) FROM small b WHERE b.k = a.k) AS x FROM %[1]s a"},
	{[]string{fromInput + "lookup: {with: small, match: k, fields: {same: k}, unmatched: reject}", fromRejects + theColumns},
		"SELECT k, g, v, x FROM %[1]s WHERE k NOT IN (SELECT k FROM small)"},
	{[]string{"sql: SELECT v, k FROM %[2]s WHERE k %% 3 = 0", "sql: SELECT k, lower(g) AS g, v FROM %[1]s WHERE k %% 2 = 0",
		"union: {with: %[4]s_0, label: x}", "compute: {columns: {x: \"x[-1]\"}}"},
		"SELECT k, lower(g) AS g, v, '1' AS x FROM %[1]s WHERE k %% 2 = 0 UNION ALL SELECT k, NULL, v, '0' FROM %[2]s WHERE k %% 3 = 0"},
	{[]string{fromInput + "aggregate: {by: k, measures: {g: min(lower(g)), v: sum(v), x: count(*)}}"},
		"SELECT k, min(lower(g)) AS g, sum(v) AS v, count(*) AS x FROM %[1]s GROUP BY k"},
	{[]string{fromInput + "window: {order_by: k desc, columns: {v: max(v), x: rank()}}", theColumns},
		"SELECT k, g, (SELECT max(v) FROM %[1]s b WHERE b.k >= a.k) AS v, (SELECT count(*) + 1 FROM %[1]s b WHERE b.k > a.k) AS x FROM %[1]s a"},
	// The pivot's columns follow the data. The added row makes sure that there is one.
	{[]string{"sql: SELECT lower(g) AS g, k // (%[3]d + 2) AS p FROM %[1]s UNION ALL SELECT 'a', 0", "pivot: {by: g, column: p, measures: {n: count(*)}}",
		"unpivot: {keep: g, names_to: x, values_to: v, drop_nulls: true}", "mapping: [{name: k, column: x, type: BIGINT}, g, v, x]"},
		"SELECT k, g, count(*) AS v, k::VARCHAR AS x FROM (SELECT k // (%[3]d + 2) AS k, lower(g) AS g FROM %[1]s UNION ALL SELECT 0, 'a') GROUP BY k, g"},
	{[]string{fromInput + `compute: {columns: {x: "range(k %% 3)"}}`, "unnest: x", theColumns},
		"SELECT k, g, v, i AS x FROM %[1]s LEFT JOIN range(2) r(i) ON i < k %% 3"},
	{[]string{useTally, "select: {keep: [k, g, v, n], rename: {n: x}}"},
		"SELECT k, g, v, (SELECT nullif(count(*), 0) FROM %[2]s b WHERE b.k = a.k) AS x FROM %[1]s a WHERE k >= %[3]d"},
	{[]string{useTally, "from: %[4]s_0.below\n      " + theColumns},
		"SELECT k, g, v, x FROM %[1]s WHERE k < %[3]d"},
}
