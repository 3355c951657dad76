package e2e

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// Each of these reads a table whose first columns are k, g and x, and leaves those as they are.
var rejecting = []string{
	"filter: k > 2 AND g <> 'a'",
	"filter: random() < 0.5",
	"drop_nulls: [k, g]",
	"drop_nulls: {columns: [k, g], when: all}",
	"dedupe: ",
	"dedupe: k",
	"dedupe: {by: g, order_by: k desc, keep: last}",
	"dedupe: {by: [k, g], keep: none}",
	"join: {with: single, match: k, multiply: error}",
	"join: {with: other, match: [k, g], how: semi}",
	"join: {with: other, match: {text: k}, how: anti}",
	"lookup: {with: other, match: k, order_by: x, unmatched: reject}",
	"lookup: {with: single, match: {text: k}, unmatched: reject}",
	"cast: {columns: {text: INTEGER}, on_error: reject}",
	"mapping: {on_error: reject, columns: [k, g, x, {name: n, column: text, type: INTEGER}, {name: c, column: g, codes: [{is: [a, b], then: 1}]}]}",
	"mapping: {on_error: reject, columns: [k, g, x, {name: n, column: k, lookup: {with: other, match: k, field: g, order_by: g}}]}",
}

// These keep every row, though the other table repeats its keys.
var keeping = []string{
	"lookup: {with: other, match: k, order_by: g}",
	"lookup: {with: other, match: {text: k, g: g}, fields: g}",
}

func randomRows(random *rand.Rand, count int) string {
	choices := [][]string{{"1", "2", "3", "4", "5", "NULL"}, {"'a'", "'A'", "'b'", "''", "NULL"}, {"'0.5'", "'nan'", "NULL"}, {"'1'", "'02'", "'1.5'", "'x'", "NULL"}}
	var rows []string
	for range count {
		var cells []string
		for _, among := range choices {
			cells = append(cells, among[random.IntN(len(among))])
		}
		row := "(" + strings.Join(cells, ", ") + ")"
		rows = append(rows, slices.Repeat([]string{row}, 1+random.IntN(3))...)
	}
	return "SELECT k::INT AS k, g::VARCHAR AS g, x::DOUBLE AS x, text::VARCHAR AS text FROM (VALUES " + strings.Join(rows, ", ") + ") v(k, g, x, text)"
}

func TestRandomRowsAreEitherKeptOrRejected(t *testing.T) {
	for seed := range uint64(max(2, *seeds/4)) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			p, random := newProject(t, nil), rand.New(rand.NewPCG(seed, 2))
			p.write("data/.keep", "")
			db := p.duckdb(
				fmt.Sprintf("COPY (%s) TO '%s'", randomRows(random, 40), p.path("data/given.parquet")),
				fmt.Sprintf("COPY (%s) TO '%s'", randomRows(random, 5), p.path("data/other.parquet")))
			// A sorted input makes the kinds number their rows, which is other SQL.
			nodes := "  - single: {sql: SELECT DISTINCT k FROM other}\n  - t: {sql: FROM given" + []string{"", " ORDER BY g"}[seed%2] + "}\n" + exportOf("t")
			all := slices.Concat(rejecting, keeping)
			for i, settings := range all {
				if nodes += fmt.Sprintf("  - n%d:\n      from: t\n      %s\n", i, settings) + exportOf(fmt.Sprint("n", i)); i < len(rejecting) {
					nodes += exportOf(fmt.Sprintf("n%d.rejects", i))
				}
			}
			p.runCleanly(nodes)
			multiset := func(tables string) string {
				return p.scalar(db, fmt.Sprintf("SELECT list((k, g, x) ORDER BY k, g, x) FROM read_parquet('%s', union_by_name = true)", p.path("out/"+tables+"parquet")))
			}
			for i, settings := range all {
				p.equal(settings, multiset(fmt.Sprintf("n%d.*", i)), multiset("t."))
			}
		})
	}
}
