package chart

import (
	"strings"
	"testing"
	"time"

	"penstock/internal/duck"
)

// BenchmarkDraw sets each chart of 6M rows against the GROUP BY that a person would write for it.
// The two take turns, and the best time of each is reported, so a busy machine tells on both alike.
func BenchmarkDraw(b *testing.B) {
	engine := open(b)
	_, err := engine.Exec(b.Context(), duck.Statement{SQL: "CALL dbgen(sf = 1)"})
	check(b, err)
	table := create(b, engine, "SELECT COLUMNS('l_(.*)') AS '\\1', l_orderkey * 8 + l_linenumber AS id FROM lineitem")
	price := func(function string) Measure { return of(function, "extendedprice") }
	for _, c := range []struct {
		chart Chart
		bare  string
	}{
		{Chart{Kind: "gauge", Value: price("sum")}, "sum(extendedprice)"},
		{Chart{Kind: "bars", X: "shipmode", Value: price("sum")}, "shipmode, sum(extendedprice)"},
		{Chart{Kind: "bars", X: "shipmode", Series: "returnflag", Value: price("average")}, "shipmode, returnflag, avg(extendedprice)"},
		{Chart{Kind: "lines", X: "shipdate", Period: "auto", Series: "shipmode", Value: price("sum")}, "date_trunc('month', shipdate), shipmode, sum(extendedprice)"},
		{Chart{Kind: "kpi", X: "shipdate", Period: "month", Value: price("sum")}, "date_trunc('month', shipdate), sum(extendedprice)"},
		{Chart{Kind: "pie", X: "partkey", Value: price("sum")}, "partkey, sum(extendedprice)"},
		{Chart{Kind: "bars", X: "id", Value: price("sum")}, "id, sum(extendedprice)"},
		{Chart{Kind: "bars", X: "orderkey", Series: "shipmode", Value: price("sum")}, "orderkey, shipmode, sum(extendedprice)"},
		{Chart{Kind: "bars", X: "shipmode", Value: price("median")}, "shipmode, median(extendedprice)"},
		{Chart{Kind: "bars", X: "shipmode", Series: "returnflag", Value: price("median")}, "shipmode, returnflag, median(extendedprice)"},
		{Chart{Kind: "bars", X: "shipmode", Series: "returnflag", Value: of("distinct", "suppkey")}, "shipmode, returnflag, count(DISTINCT suppkey)"},
	} {
		b.Run(strings.Join([]string{c.chart.Kind, c.chart.X, c.chart.Series, c.chart.Value.Function}, ","), func(b *testing.B) {
			drawn, bare := time.Hour, time.Hour
			for b.Loop() {
				start := time.Now()
				draw(b, table, c.chart)
				middle := time.Now()
				read(b, table, "SELECT max(COLUMNS(*)) FROM (SELECT "+c.bare+" FROM result GROUP BY ALL)")
				drawn, bare = min(drawn, middle.Sub(start)), min(bare, time.Since(middle))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(drawn.Seconds()*1000, "ms")
			b.ReportMetric(bare.Seconds()*1000, "bare-ms")
		})
	}
}
