package e2e

import (
	"database/sql"
	"fmt"
	"strings"
	"testing"
)

// salesAndKinds has a large table and a small one, both also on a bare engine.
func salesAndKinds(t *testing.T) (project, *sql.DB) {
	p := newProject(t, map[string]string{"data/kinds.csv": "k,label,extra\n0,Red wine,a\n1,,b\n1,White wine,c\n"})
	db := p.duckdb(
		fmt.Sprintf("COPY (SELECT i, i %% 3 AS k, md5(i::VARCHAR) AS text FROM range(300000) t(i)) TO '%s'", p.path("data/sales.parquet")),
		fmt.Sprintf("CREATE VIEW sales AS FROM '%s'; CREATE VIEW kinds AS FROM '%s'", p.path("data/sales.parquet"), p.path("data/kinds.csv")))
	return p, db
}

func TestComputingBeforeAJoinChangesNoRow(t *testing.T) {
	p, db := salesAndKinds(t)
	for sql, moved := range map[string]bool{
		"SELECT *, split_part(label, ' ', 1) AS colour FROM sales JOIN kinds USING (k) WHERE i < 9":                                     true,
		`SELECT d.* EXCLUDE extra,upper(trim(d.label))u, md5(extra) m, md5(text) t FROM sales LEFT JOIN kinds"d" USING (k) WHERE i < 9`: true,
		"SELECT i, lower(label) AS label FROM d: kinds LEFT JOIN sales s ON d.k = s.k AND i < 3 WHERE label LIKE 'R%'":                  true,
		"SELECT i, left(label, 1) AS one, (SELECT count(*) FROM kinds) AS n FROM sales JOIN kinds USING (k) WHERE i < 9 AND one = 'R'":  true,
		"SELECT kinds, upper(label) AS u FROM sales JOIN kinds USING (k) WHERE i < 9":                                                   false,
		"SELECT hash(*COLUMNS(*)) AS h, upper(label) AS u FROM sales JOIN kinds USING (k) WHERE i < 9":                                  false,
		"SELECT #4 AS fourth, upper(label) AS u FROM kinds JOIN sales ON kinds.k = sales.k WHERE i < 9":                                 false,
		"SELECT upper(label) AS u, count(*) AS n FROM sales JOIN kinds USING (k) GROUP BY upper(label)":                                 false,
		"SELECT i, concat(label, '!') AS u, left(label, i) AS l FROM sales LEFT JOIN kinds USING (k) WHERE i < 9":                       false,
	} {
		p.equal("moved in "+sql, strings.Contains(p.withNode(sql).ok("sql", "p"), "computed early"), moved)
		p.exec(db, fmt.Sprintf("COPY (%s) TO '%s'", sql, p.path("want.csv")))
		p.equal("rows of "+sql, sortedLines(p.rows("p")), sortedLines(p.read("want.csv")))
	}
}

func TestComputingBeforeAJoinInAnotherNodeChangesNoRow(t *testing.T) {
	p, db := salesAndKinds(t)
	const (
		join   = "{from: sales, join: {with: kinds, match: k, how: left, multiply: allow}}"
		joined = "(FROM sales LEFT JOIN kinds USING (k))"
		upper  = "{compute: {columns: {u: upper(label)}}}"
	)
	for _, c := range []struct {
		nodes []string
		sql   string
		moved bool
	}{
		{[]string{join, upper}, "SELECT *, upper(label) AS u FROM " + joined, true},
		{[]string{join, "{filter: i > 1}", "{compute: {columns: {label: lower(label), e: md5(extra), f: e || text}}}", "{compute: {columns: {x: upper(extra)}}}"},
			"SELECT * REPLACE (lower(label) AS label), md5(extra) AS e, e || text AS f, upper(extra) AS x FROM " + joined + " WHERE i > 1", true},
		{[]string{"{from: sales, lookup: {with: kinds, match: k, order_by: extra desc}}", upper},
			"SELECT *, upper(label) AS u FROM sales LEFT JOIN (FROM kinds WHERE extra <> 'b') USING (k)", true},
		{[]string{join, "{compute: {columns: {label: text}}}", upper}, "SELECT * REPLACE (text AS label), upper(text) AS u FROM " + joined, false},
		{[]string{join, "{compute: {columns: {u: upper(label), whole: n0}}}"}, "SELECT *, upper(label) AS u, t AS whole FROM " + joined + " t", false},
		{[]string{join, upper, "{union: n0}"}, "SELECT *, upper(label) AS u FROM " + joined + " UNION ALL BY NAME FROM " + joined, false},
		{[]string{"{from: sales, join: {with: kinds, match: k, fields: {label: extra}}}", upper},
			"SELECT sales.*, extra AS label, upper(extra) AS u FROM sales JOIN kinds USING (k)", false},
	} {
		pipe := "nodes:\n"
		for i, node := range append(c.nodes, "{filter: i < 9}") {
			pipe += fmt.Sprintf("  - n%d: %s\n", i, node)
		}
		p.write("pipes/p.yaml", pipe)
		p.equal("moved in "+pipe, strings.Contains(p.ok("sql", "p"), "computed early"), c.moved)
		p.exec(db, fmt.Sprintf("COPY (FROM (%s) WHERE i < 9) TO '%s'", c.sql, p.path("want.csv")))
		p.equal("rows of "+pipe, sortedLines(p.rows("p")), sortedLines(p.read("want.csv")))
	}
}

func (p project) withNode(sql string) project {
	p.write("pipes/p.yaml", fmt.Sprintf("nodes:\n  - n: {sql: %q}\n", sql))
	return p
}
