package e2e

import (
	"fmt"
	"strings"
	"testing"
)

func TestComputingBeforeAJoinChangesNoRow(t *testing.T) {
	p := newProject(t, map[string]string{"data/kinds.csv": "k,label,extra\n0,Red wine,a\n1,,b\n1,White wine,c\n"})
	db := p.duckdb(
		fmt.Sprintf("COPY (SELECT i, i %% 3 AS k, md5(i::VARCHAR) AS text FROM range(300000) t(i)) TO '%s'", p.path("data/sales.parquet")),
		fmt.Sprintf("CREATE VIEW sales AS FROM '%s'; CREATE VIEW kinds AS FROM '%s'", p.path("data/sales.parquet"), p.path("data/kinds.csv")))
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

func (p project) withNode(sql string) project {
	p.write("pipes/p.yaml", fmt.Sprintf("nodes:\n  - n: {sql: %q}\n", sql))
	return p
}
