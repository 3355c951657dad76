package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"penstock/internal/sample"
)

var plainSQL = map[string]string{
	"count": "count(%s)", "sum": "sum(%s)", "average": "avg(%s)", "minimum": "min(%s)",
	"maximum": "max(%s)", "median": "median(%s)", "distinct": "count(DISTINCT %s)",
}

// group is a row of a plain GROUP BY. A number that cannot be drawn is NaN.
type group struct {
	x, s          string
	value, second float64
	nulls         int // 1 if the value is NULL
}

// groupBy gives the groups in their own order. The numbers are all halves, so DOUBLEs hold them exactly.
func groupBy(t tester, table sample.Table, c Chart, x, s string) (groups []group) {
	number := func(m Measure) string {
		return fmt.Sprintf(plainSQL[cmp.Or(m.Function, "count")], cmp.Or(m.Column, "1")+"::DOUBLE") + "::DOUBLE"
	}
	sql := fmt.Sprintf(`SELECT coalesce(a::VARCHAR, '∅'), coalesce(b::VARCHAR, '∅'), %s, %s
		FROM (SELECT %s AS a, %s AS b, * FROM result) GROUP BY a, b ORDER BY a, b`, number(c.Value), number(c.Second), cmp.Or(x, "''"), cmp.Or(s, "''"))
	finite := func(cell any) float64 {
		if n, ok := cell.(float64); ok && !math.IsInf(n, 0) {
			return n
		}
		return math.NaN()
	}
	for _, row := range read(t, table, sql) {
		groups = append(groups, group{row[0].(string), row[1].(string), finite(row[2]), finite(row[3]), map[bool]int{true: 1}[row[2] == nil]})
	}
	return groups
}

func (g group) String() string { return fmt.Sprintf("%s/%s=%v,%v", g.x, g.s, g.value, g.second) }

// best keeps the largest groups, and gives them largest first or in their own order.
func best(groups []group, most int, size func(float64) float64, own bool) []group {
	ranked := slices.Clone(groups)
	slices.SortStableFunc(ranked, func(a, b group) int { return cmp.Or(cmp.Compare(size(b.value), size(a.value)), a.nulls-b.nulls) })
	ranked = ranked[:min(most, len(ranked))]
	kept := only(groups, func(g group) bool {
		return slices.ContainsFunc(ranked, func(r group) bool { return r.x == g.x && r.s == g.s })
	})
	if !own {
		slices.SortStableFunc(kept, func(a, b group) int { return cmp.Or(cmp.Compare(b.value, a.value), a.nulls-b.nulls) })
	}
	return kept
}

func only(groups []group, keep func(group) bool) []group {
	return slices.DeleteFunc(slices.Clone(groups), func(g group) bool { return !keep(g) })
}

// expected follows the rules of the kinds as they are documented, and knows nothing of the package's tables.
func expected(t tester, table sample.Table, c Chart) (points []group) {
	is := func(names ...string) bool { return slices.Contains(names, c.Kind) }
	positive, traced, signed := is("pie", "treemap", "funnel"), is("lines", "area", "kpi"), func(n float64) float64 { return n }
	cells := only(groupBy(t, table, c, c.X, c.Series), func(g group) bool {
		return (!positive || g.value > 0) && (!is("scatter", "waterfall") || !math.IsNaN(g.value+g.second)) && (!traced || c.X != "n" || g.x != "∅")
	})
	series := only(groupBy(t, table, c, "", c.Series), func(s group) bool { return slices.ContainsFunc(cells, func(g group) bool { return g.s == s.s }) })
	series = best(series, map[bool]int{false: 5, true: cmp.Or(c.Top, 50)}[is("heatmap")], signed, c.Series == "n" && !positive)
	cells = only(cells, func(g group) bool { return slices.ContainsFunc(series, func(s group) bool { return g.s == s.s }) })
	all := only(groupBy(t, table, c, c.X, ""), func(x group) bool {
		return (!positive || x.value > 0 || math.IsNaN(x.value)) && slices.ContainsFunc(cells, func(g group) bool { return g.x == x.x })
	})
	size := signed
	if is("waterfall") {
		size = math.Abs
	}
	kept := best(all, map[bool]int{false: cmp.Or(c.Top, 20), true: 5}[is("pie")], size, traced || c.X == "n" && !positive)
	other := group{x: "(other)"}
	for _, x := range all {
		if !slices.ContainsFunc(kept, func(k group) bool { return k.x == x.x }) {
			other.value += x.value
		}
	}
	for _, x := range kept {
		for _, s := range series {
			points = append(points, only(cells, func(g group) bool { return g.x == x.x && g.s == s.s })...)
		}
	}
	if is("pie", "waterfall") && len(kept) < len(all) && (c.Value.Function == "count" || c.Value.Function == "sum") {
		points = append(points, other)
	}
	return points
}
