package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// chartAllowance is what a chart may add to its bare query, in ms.
const chartAllowance = 150

const price = `"value": {"function": "sum", "column": "l_extendedprice"}`

// drawings are saved charts, each with the plain query of its groups. The first opens with the tab, so it also loads the library.
var drawings = []struct{ name, chart, bare string }{
	{"a page's first chart", `{"kind": "bars", "x": "l_shipinstruct", ` + price + `}`,
		"SELECT l_shipinstruct, sum(l_extendedprice) FROM result GROUP BY 1"},
	{"bars of 7", `{"kind": "bars", "x": "l_shipmode", ` + price + `}`,
		"SELECT l_shipmode, sum(l_extendedprice) FROM result GROUP BY 1"},
	{"bars, 20 of 200,000", `{"kind": "bars", "x": "l_partkey", ` + price + `}`,
		"SELECT l_partkey, sum(l_extendedprice) FROM result GROUP BY 1 ORDER BY 2 DESC LIMIT 20"},
	{"lines, 3 by 84 months", `{"kind": "lines", "x": "l_shipdate", "period": "month", "series": "l_returnflag", ` + price + `}`,
		"SELECT date_trunc('month', l_shipdate), l_returnflag, sum(l_extendedprice) FROM result GROUP BY 1, 2"},
	{"heatmap of averages", `{"kind": "heatmap", "x": "l_quantity", "series": "l_shipmode", "value": {"function": "average", "column": "l_discount"}}`,
		"SELECT l_quantity, l_shipmode, avg(l_discount) FROM result GROUP BY 1, 2"},
	{"pie of medians", `{"kind": "pie", "x": "l_shipmode", "value": {"function": "median", "column": "l_extendedprice"}}`,
		"SELECT l_shipmode, median(l_extendedprice) FROM result GROUP BY 1"},
	{"scatter of 2,500", `{"kind": "scatter", "x": "l_commitdate", "second": {"function": "count"}, ` + price + `}`,
		"SELECT l_commitdate, count(*), sum(l_extendedprice) FROM result GROUP BY 1"},
	{"KPI of a distinct count", `{"kind": "kpi", "x": "l_shipdate", "period": "year", "value": {"function": "distinct", "column": "l_suppkey"}}`,
		"SELECT y, count(DISTINCT l_suppkey) FROM (SELECT date_trunc('year', l_shipdate) AS y, l_suppkey FROM result) GROUP BY ROLLUP (y)"},
}

// charts times the Chart tab on a stored result of six million rows.
func charts(r *report) {
	dir := lineitemProject("charts", "FROM lineitem")
	write(filepath.Join(dir, "pipes/p.yaml"), "nodes:\n  - lines: {sql: FROM lineitem}\n  - other: {sql: SELECT 1}\n")
	saved := map[string]json.RawMessage{}
	for _, d := range drawings {
		saved[d.name] = json.RawMessage(d.chart)
	}
	write(filepath.Join(dir, "charts.json"), fmt.Sprintf(`{"outputs": {"p.lines": %s}}`, must(json.Marshal(saved))))
	coldRun(dir).run()
	b := startBrowser()
	defer b.stop()
	timed := samples{}
	for range *rounds {
		link, stop := serve(dir, "p")
		b.call("open", link)
		b.call("rest", "other")
		b.call("click", "lines")
		ours := []float64{b.call("openChart")}
		for _, d := range drawings[1:] {
			ours = append(ours, b.call("chart", d.name))
		}
		stop()
		db := openFile(filepath.Join(dir, "bare.duckdb"))
		for i, d := range drawings {
			timed.add(d.name, ours[i], timeQuery(db, d.bare))
		}
		check(db.Close())
	}
	for _, d := range drawings {
		r.add("chart, 6M rows: "+d.name, median(timed[d.name][0]), "the bare query + 150 ms", median(timed[d.name][1])+chartAllowance, "ms", 1)
	}
}

// lineitemProject makes a project with that one source, and bare.duckdb with the rows of a query over it.
func lineitemProject(name, query string) (dir string) {
	dir = filepath.Join(*work, name)
	check(os.RemoveAll(dir))
	write(filepath.Join(dir, "penstock.yaml"), "name: "+name+"\n")
	write(filepath.Join(dir, "sources/lineitem.yaml"), "file: lineitem.parquet\n")
	check(os.Symlink(filepath.Join(retailData("parquet"), "data/lineitem.parquet"), filepath.Join(dir, "lineitem.parquet")))
	bareSQL(dir, "bare.sql", "CREATE VIEW lineitem AS FROM 'lineitem.parquet'; ATTACH 'bare.duckdb' (STORAGE_VERSION 'latest'); CREATE TABLE bare.result AS "+query).run()
	return dir
}
