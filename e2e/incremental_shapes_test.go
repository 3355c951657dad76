package e2e

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strings"
)

// growthShape is a materialized pipe over the tables ev and dim, with what more rows in ev do to it.
type growthShape struct {
	// note is a part of what the run then says.
	note string
	// sql is the pipe's only node, unless nodes is set, and is also the right answer, unless plain is set.
	sql, nodes, plain string
}

const (
	byRow   = "added "
	byTotal = "updated from "
)

var growthShapes = []growthShape{
	{note: byRow, sql: "SELECT id, upper(tag) AS tag, v * 2 AS twice FROM ev WHERE k <> 1 ORDER BY v"},
	{note: byRow, sql: "WITH a AS (FROM ev WHERE v > 1) SELECT id, unnest([1, 2]) AS n FROM a"},
	{note: byRow, sql: "SELECT ev.id, dim.name FROM ev JOIN dim USING (k)"},
	{note: byRow, sql: "SELECT ev.id, dim.name FROM dim RIGHT JOIN ev USING (k)"},
	{note: byRow, sql: "SELECT id, (SELECT max(name) FROM dim WHERE dim.k = ev.k) AS name FROM ev WHERE k NOT IN (SELECT k + 2 FROM dim)"},
	{note: byRow, sql: "SELECT id, n FROM ev LEFT JOIN (SELECT k, count(*) AS n FROM dim GROUP BY k) USING (k)"},
	{note: byRow, sql: "SELECT k FROM ev UNION ALL SELECT k FROM dim UNION ALL SELECT id FROM ev"},
	{note: byRow, sql: "SELECT id, what, n FROM (SELECT id, k, v::INTEGER AS v FROM ev) UNPIVOT (n FOR what IN (k, v))"},
	{note: byRow, sql: "SELECT id, name FROM ev JOIN (SELECT k, min(name) AS name FROM dim GROUP BY k) USING (k)",
		nodes: "  - one: {from: dim, dedupe: {by: [k], order_by: [name]}}\n  - all: {sql: 'SELECT id, name FROM ev JOIN one USING (k)'}\n"},
	{note: byRow, sql: "SELECT ev.*, name FROM ev LEFT JOIN (SELECT k, min(name) AS name FROM dim GROUP BY k) USING (k)",
		nodes: "  - named: {from: ev, lookup: {with: dim, match: {k: k}, order_by: [name]}, tests: [{not_null: id}, {fail_when: v > 9, severity: warning}]}\n"},

	{note: byTotal, sql: "SELECT tag, count(*), count(v), sum(v), sum(k), sum(price), round(avg(v), 9), round(avg(price), 9), min(tag), max(ts) FROM ev GROUP BY tag"},
	{note: byTotal, sql: "SELECT count(*) AS n, sum(v) FILTER (WHERE k = 2) AS s, count(DISTINCT tag) AS tags, count(DISTINCT (k, tag)) AS pairs, max(DISTINCT v) AS most FROM ev WHERE id > 8"},
	{note: byTotal, sql: "SELECT date_trunc('day', ts) AS day, k, count(DISTINCT v) FILTER (WHERE v > 2) AS n FROM ev GROUP BY ALL"},
	{note: byTotal, sql: "SELECT k % 2 AS odd, count(*) AS n, n * 2 AS twice, odd + n AS mixed FROM ev GROUP BY odd HAVING n > 1"},
	{note: byTotal, sql: "SELECT sum(v) AS v, tag FROM ev GROUP BY 2 HAVING sum(v) > 3 AND tag <> 'b' ORDER BY v DESC, tag LIMIT 2"},
	{note: byTotal, sql: "SELECT count(*) AS n FROM ev GROUP BY k, tag"},
	{note: byTotal, sql: "SELECT k + 1 AS k, count(*) AS n FROM ev GROUP BY k + 1"},
	{note: byTotal, sql: "SELECT e.k, CASE WHEN k > 1 THEN sum(v) ELSE -count(*) END AS x, sum(count(*)) OVER (ORDER BY k) AS running FROM ev e GROUP BY e.k"},
	{note: byTotal, sql: "SELECT name, {'n': count(*), 'name': name} AS s FROM ev JOIN dim USING (k) GROUP BY name QUALIFY rank() OVER (ORDER BY count(*)) < 3"},
	{note: byTotal, sql: "SELECT DISTINCT k, tag FROM ev"},
	{note: byTotal, sql: "SELECT DISTINCT count(*) AS n FROM ev GROUP BY k"},
	{note: byTotal, sql: "SELECT k, sum(v * {{ var.rate }}) + {{ var.rate }} AS n FROM ev WHERE id > {{ var.rate }} GROUP BY k", plain: "SELECT k, sum(v * 2) + 2 AS n FROM ev WHERE id > 2 GROUP BY k"},
	{note: byTotal, sql: "SELECT k, count_if(v > 2), countif(v > 3), fsum(v), kahan_sum(v), sumkahan(v), round(mean(v), 9), round(favg(v), 9), product(sign(v)), bool_and(v > 1), bool_or(v > 8), " +
		"bit_and(id), bit_or(id), bit_xor(id), round(stddev(v), 6), round(stddev_pop(v), 6), round(stddev_samp(v), 6), round(variance(v), 6), round(var_pop(v), 6), round(var_samp(v), 6), " +
		"round(covar_pop(v, id), 5) + 0, round(covar_samp(v, id), 5) + 0, round(corr(id * 2, id), 6), median(v), quantile(v, 0.3), quantile_cont(v, [0.25, 0.75]), quantile_disc(price, 0.9), " +
		"approx_count_distinct(tag), any_value(k), arg_max(tag, id), arg_min(tag, id), argmax(v, id), argmin(v, id), max_by(ts, id), min_by(ts, id), avg(ts) FROM ev GROUP BY k"},
	{note: byTotal, sql: "SELECT k, countMerge(n) AS n, sumMerge(s) AS s, uniqExactMerge(u) AS u, quantileMerge(q) AS q FROM part GROUP BY k",
		nodes: "  - part: {sql: 'SELECT k, tag, countState() AS n, sumState(price) AS s, uniqExactState(v) AS u, quantileState(0.25)(v) AS q FROM ev GROUP BY ALL'}\n" +
			"  - whole: {sql: 'SELECT k, countMerge(n) AS n, sumMerge(s) AS s, uniqExactMerge(u) AS u, quantileMerge(q) AS q FROM part GROUP BY k'}\n",
		plain: "SELECT k, count(*), sum(price), count(DISTINCT v), quantile_cont(v, 0.25) FROM ev GROUP BY k"},
	{note: byTotal, sql: "SELECT k, n, m FROM (SELECT k, count(*) AS n FROM ev GROUP BY k) JOIN (SELECT k, count(*) AS m FROM dim GROUP BY k) USING (k)",
		nodes: "  - a: {from: ev, aggregate: {by: [k], measures: {n: count(*)}}, tests: [{unique: k}]}\n  - b: {from: dim, aggregate: {by: [k], measures: {m: count(*)}}}\n" +
			"  - c: {sql: 'SELECT k, n, m FROM a JOIN b USING (k)'}\n"},

	{note: "it has a LIMIT", sql: "SELECT id FROM ev ORDER BY id DESC LIMIT 3"},
	{note: "it has a window", sql: "SELECT id, rank() OVER (ORDER BY v) AS r FROM ev"},
	{note: "both sides of its join", sql: "SELECT a.id, b.id AS other FROM ev a JOIN ev b USING (k, tag)"},
	{note: "earlier rows of its left join", sql: "SELECT name, id FROM dim LEFT JOIN ev USING (k)"},
	{note: "earlier rows of its full join", sql: "SELECT name, id FROM ev FULL JOIN dim USING (k)"},
	{note: "earlier rows of its anti join", sql: "SELECT name FROM dim ANTI JOIN ev ON dim.k = ev.id"},
	{note: "a subquery in it", sql: "SELECT id FROM ev WHERE v > (SELECT avg(v) FROM ev)"},
	{note: "a subquery in it", sql: "SELECT name FROM dim WHERE k IN (SELECT id FROM ev)"},
	{note: "a subquery in it", sql: "SELECT k, count(*) / (SELECT count(*) FROM ev) AS share FROM ev GROUP BY k"},
	{note: "not in its outermost SELECT", sql: "FROM (SELECT k, count(*) AS n FROM ev GROUP BY k)"},
	{note: "not in its outermost SELECT", sql: "SELECT (SELECT sum(v)) AS total FROM ev"},
	{note: "UNION without ALL", sql: "SELECT k FROM ev UNION SELECT k FROM dim"},
	{note: "a branch of its UNION", sql: "SELECT k FROM ev UNION ALL SELECT 7"},
	{note: "not in its outermost SELECT", sql: "SELECT k FROM ev UNION ALL SELECT count(*)::INTEGER FROM dim"},
	{note: "grouping sets", sql: "SELECT k, count(*) AS n FROM ev GROUP BY ROLLUP (k)"},
	{note: "sum(DISTINCT", sql: "SELECT sum(DISTINCT k) AS s FROM ev"},
	{note: "this form of string_agg", sql: "SELECT k, string_agg(tag, '' ORDER BY id) AS s FROM ev GROUP BY k"},
	{note: "also a column's name", sql: "SELECT k + 1 AS k, count(*) AS n FROM ev GROUP BY k + 1 HAVING k + 1 > 2"},
	{note: "collation", sql: "SELECT count(DISTINCT (tag || if(id > 9, 'X', 'x')) COLLATE nocase) AS n FROM ev"},
	{note: "it is recursive", sql: "WITH RECURSIVE r(n) AS (SELECT k FROM ev UNION SELECT n + 1 FROM r WHERE n < 6) FROM r"},
	{note: "both the rows and an aggregate", sql: "SELECT id, n FROM ev JOIN (SELECT k, count(*) AS n FROM ev GROUP BY k) USING (k)",
		nodes: "  - a: {from: ev, aggregate: {by: [k], measures: {n: count(*)}}}\n  - b: {sql: 'SELECT id, n FROM ev JOIN a USING (k)'}\n"},
}

func (s growthShape) yaml(table string) string {
	nodes := s.nodes
	if nodes == "" {
		nodes = "  - only:\n      sql: |\n        " + s.sql + "\n"
	}
	return "nodes:\n" + nodes + "to: " + table + "\n"
}

func (s growthShape) answer() string { return cmp.Or(s.plain, s.sql) }

// asText is a query for all of a table's rows as one text, in any order that they lie.
func asText(rows string) string {
	return "(SELECT coalesce(string_agg(line, ' ' ORDER BY line), '') FROM (SELECT array_to_string([UNPACK(coalesce(COLUMNS(*)::VARCHAR, 'NULL'))], '|') AS line FROM (" + rows + ")))"
}

var growthProject = map[string]string{
	"penstock.yaml":   "name: test\nvariables: {rate: {default: 2}}\n",
	"tables/ev.yaml":  "columns: {id: INTEGER, k: INTEGER, tag: VARCHAR, v: DOUBLE, price: 'DECIMAL(9,2)', ts: TIMESTAMP}\n",
	"tables/dim.yaml": "columns: {k: INTEGER, name: VARCHAR}\n",
}

const growthTables = `CREATE TABLE ev (id INTEGER, k INTEGER, tag VARCHAR, v DOUBLE, price DECIMAL(9,2), ts TIMESTAMP); CREATE TABLE dim (k INTEGER, name VARCHAR)`

// randomEvents are NDJSON, with some NULLs in every column but id.
func randomEvents(random *rand.Rand, ids ...int) string {
	var lines strings.Builder
	for _, id := range ids {
		fields := []string{fmt.Sprintf(`"id": %d`, id)}
		for _, field := range []string{fmt.Sprintf(`"k": %d`, random.IntN(5)), fmt.Sprintf(`"tag": "%c"`, 'a'+random.IntN(4)), fmt.Sprintf(`"v": %g`, float64(random.IntN(40))/4),
			fmt.Sprintf(`"price": %d.%02d`, random.IntN(90), random.IntN(100)), fmt.Sprintf(`"ts": "2025-01-0%d 10:00:00"`, 1+random.IntN(3))} {
			if random.IntN(8) > 0 {
				fields = append(fields, field)
			}
		}
		lines.WriteString("{" + strings.Join(fields, ", ") + "}\n")
	}
	return lines.String()
}
