package main

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"

	"penstock/internal/quote"
)

// views are saved views of lineitem, each with the plain query of its first rows.
var views = []struct{ name, settings, bare string }{
	{"a filter", `"filters": [{"column": "l_partkey", "operator": "below", "values": ["40"]}]`,
		"FROM lineitem WHERE l_partkey < 40 LIMIT 501"},
	{"a field, sorted", `"fields": [{"name": "each", "expression": "l_extendedprice / l_quantity"}], "sort": [{"column": "each"}]`,
		"SELECT *, l_extendedprice / l_quantity AS unit FROM lineitem ORDER BY unit LIMIT 501"},
	{"a pivot of 7 by 50", `"pivot": {"rows": ["l_shipmode"], "columns": ["l_quantity"], "values": ["l_extendedprice"], "function": "sum"}`,
		"PIVOT (SELECT l_shipmode, l_quantity, l_extendedprice FROM lineitem) ON l_quantity USING sum(l_extendedprice)"},
}

// viewer times the opening of saved views of a Parquet file with six million rows.
func viewer(r *report) {
	dir := lineitemProject("viewer", "SELECT 1")
	write(filepath.Join(dir, "pipes/p.yaml"), "nodes:\n  - other: {sql: SELECT 1}\n")
	saved := map[string]json.RawMessage{"plain": json.RawMessage(`{"source": "lineitem"}`)}
	for _, v := range views {
		saved[v.name] = json.RawMessage(`{"source": "lineitem", ` + v.settings + `}`)
	}
	write(filepath.Join(dir, "views.json"), fmt.Sprintf(`{"folders": {"": %s}}`, must(json.Marshal(saved))))
	b := startBrowser()
	defer b.stop()
	timed := samples{}
	for range *rounds {
		link, stop := serve(dir, "p")
		b.call("open", link)
		b.call("openViewer", "plain")
		var ours []float64
		for _, v := range views {
			ours = append(ours, b.call("view", v.name))
		}
		stop()
		db := openFile(filepath.Join(dir, "bare.duckdb"))
		must(db.ExecContext(context.Background(), "CREATE OR REPLACE VIEW lineitem AS FROM "+quote.Text(filepath.Join(dir, "lineitem.parquet"))))
		for i, v := range views {
			timed.add(v.name, ours[i], timeQuery(db, v.bare))
		}
		check(db.Close())
	}
	for _, v := range views {
		r.add("Viewer, 6M rows: "+v.name, median(timed[v.name][0]), "the bare query + 150 ms", median(timed[v.name][1])+chartAllowance, "ms", 1)
	}
}
