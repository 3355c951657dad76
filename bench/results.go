package main

import (
	"context"
	"database/sql"
	"fmt"
	"path/filepath"
	"strings"
)

// About a million of the six million lines have a higher key.
const resultSQL = "SELECT * FROM lineitem WHERE l_orderkey <= %d"

// results times the panel on a stored result of five million rows.
func results(r *report) {
	dir := lineitemProject("results", fmt.Sprintf(resultSQL, 5_000_000))
	b := startBrowser()
	defer b.stop()
	// The searches come last, since the bare one reads every column, and would warm them for the statistics.
	acts, timed := []string{"first page", "deep page", "sort", "sort with many ties", "statistics", "search, common", "search, rare"}, samples{}
	for round := range *rounds {
		// Each round has a result of its own, so that neither side has read, sorted or described it before.
		write(filepath.Join(dir, "pipes/p.yaml"), fmt.Sprintf("nodes:\n  - lines: {sql: "+resultSQL+"}\n  - other: {sql: SELECT 1}\n", 5_000_000+round))
		cold := coldRun(dir)
		cold.before(round)
		cold.run()
		link, stop := serve(dir, "p")
		b.call("open", link)
		b.call("rest", "other")
		ours := []float64{b.call("click", "lines"), b.call("scroll", "0.8"), b.call("sort", "l_extendedprice"), b.call("sort", "l_quantity"),
			b.call("statistics"), b.call("search", "ironic") - pause, b.call("search", "warthogs haggle") - pause}
		stop()
		db := openFile(filepath.Join(dir, "bare.duckdb"))
		for i, query := range bareLooks(db) {
			timed.add(acts[i], ours[i], timeQuery(db, query))
		}
		check(db.Close())
	}
	for _, act := range acts {
		r.add("results, 5M rows: "+act, median(timed[act][0]), "the bare query + 50 ms", median(timed[act][1])+allowance, "ms", 1)
	}
}

// bareLooks gives the plain query for each act. The histograms get their bounds for nothing.
func bareLooks(db *sql.DB) []string {
	var matches, measures []string
	columns := must(db.QueryContext(context.Background(), "SELECT column_name, column_type FROM (DESCRIBE result)"))
	for columns.Next() {
		var name, kind string
		check(columns.Scan(&name, &kind))
		matches = append(matches, "contains(lower("+name+"::VARCHAR), 'TEXT')")
		shape := fmt.Sprintf("histogram(%s::DOUBLE, equi_width_bins(0::DOUBLE, 1e5::DOUBLE, 16, false))", name)
		switch kind {
		case "VARCHAR":
			shape = "approx_top_k(" + name + ", 5)"
		case "DATE":
			shape = fmt.Sprintf("histogram(%s::TIMESTAMP, equi_width_bins(TIMESTAMP '1992-01-01', TIMESTAMP '1999-01-01', 16, false))", name)
		}
		measures = append(measures, fmt.Sprintf("count(%s), approx_count_distinct(%[1]s), min(%[1]s), max(%[1]s), %s::VARCHAR", name, shape))
	}
	check(columns.Err())
	search := func(text string) string {
		return "FROM result WHERE " + strings.ReplaceAll(strings.Join(matches, " OR "), "TEXT", text) + " LIMIT 100"
	}
	return []string{"FROM result LIMIT 100", "FROM result LIMIT 100 OFFSET 4000000", "FROM result ORDER BY l_extendedprice LIMIT 100",
		"FROM result ORDER BY l_quantity LIMIT 100", "SELECT " + strings.Join(measures, ", ") + " FROM result", search("ironic"), search("warthogs haggle")}
}
