package chart

import (
	"fmt"
	"strings"
)

// The parts of the statement's answer.
const (
	pointPart  = "point"  // a kept category in a kept series
	tallyPart  = "tally"  // how many categories, and rows, have one verdict
	seriesPart = "series" // how many series there are
	otherPart  = "other"
	totalPart  = "total"
)

// The levels of the groups, as grouping(x, s) or grouping(x) numbers them.
const (
	coarserLevel = 1 // without the last key: a whole category if there are series, or else all rows
	seriesLevel  = 2
)

// statement reads the rows once, into groups. All the rest comes from those, and only what is drawn leaves the engine.
// A group has its keys x and s, its number of rows n, and the states v and w of the value and the second measure.
func (d drawing) statement() string {
	steps := []string{
		"grouped AS MATERIALIZED (" + d.groups() + ")",
		"cells AS NOT MATERIALIZED (SELECT *, " + d.cellVerdict() + " AS verdict FROM grouped)",
	}
	parts := []string{d.points(), d.tally()}
	if d.series == nil {
		steps = append(steps, "categories AS NOT MATERIALIZED (FROM cells WHERE level = 0)")
	} else {
		steps = append(steps,
			"series AS MATERIALIZED ("+d.allSeries()+")",
			"kept_series AS MATERIALIZED ("+d.keptSeries()+")",
			"categories AS MATERIALIZED ("+d.splitCategories()+")")
		parts = append(parts, fmt.Sprintf("SELECT '%s' AS part, count(*) AS count FROM series", seriesPart))
	}
	steps = append(steps, "kept AS MATERIALIZED ("+d.keptCategories()+")")
	if d.gathers() {
		parts = append(parts, fmt.Sprintf(`SELECT '%s' AS part, sum(v)::VARCHAR AS value
FROM categories c ANTI JOIN kept k ON c.x IS NOT DISTINCT FROM k.x WHERE verdict = %d`, otherPart, drawable))
	}
	if d.total {
		parts = append(parts, fmt.Sprintf("SELECT '%s' AS part, %s AS value FROM (SELECT %s AS v FROM grouped)", totalPart, d.value.text("v"), d.merged(coarserLevel)))
	}
	return fmt.Sprintf("SELECT part, verdict, place, label, series_place, series_label, value, second, count, n, valued, sized FROM (WITH %s\n%s\n) ORDER BY place, series_place",
		strings.Join(steps, ",\n"), strings.Join(parts, "\nUNION ALL BY NAME "))
}

// groups hashes each row once, unless the function cannot merge groups and a coarser level is needed.
func (d drawing) groups() string {
	columns := []string{"count(*) AS n", d.value.aggregate() + " AS v"}
	if d.second != nil {
		columns = append(columns, d.second.aggregate()+" AS w")
	}
	if d.x == nil {
		return fmt.Sprintf("SELECT NULL AS x, 0 AS level, %s FROM %s", strings.Join(columns, ", "), d.rows)
	}
	keys, source := "x", d.x.key()+" AS x"
	var coarser []string
	if d.series != nil {
		keys, source, coarser = "x, s", source+", "+d.series.key()+" AS s", []string{"(s)"}
		if !d.traced() {
			coarser = append(coarser, "(x)")
		}
	} else if d.total {
		coarser = []string{"()"}
	}
	level, by := "0", keys
	if d.value.merge == "" && len(coarser) > 0 {
		level, by = "grouping("+keys+")", fmt.Sprintf("GROUPING SETS ((%s), %s)", keys, strings.Join(coarser, ", "))
	}
	return fmt.Sprintf("SELECT %s, %s AS level, %s FROM (SELECT %s, * FROM %s) GROUP BY %s", keys, level, strings.Join(columns, ", "), source, d.rows, by)
}

// merged is the value's state over several groups.
func (d drawing) merged(level int) string {
	switch {
	case d.x == nil:
		return "any_value(v)"
	case d.value.merge == "":
		return fmt.Sprintf("any_value(v) FILTER (level = %d)", level)
	}
	return fmt.Sprintf(d.value.merge, "v")
}

// cellVerdict tells whether a group could be drawn, were there room for all.
func (d drawing) cellVerdict() string {
	var cases []string
	unless := func(condition string, v verdict) {
		cases = append(cases, fmt.Sprintf("WHEN (%s) IS NOT TRUE THEN %d", condition, v))
	}
	whole := func(m measure, state string) {
		unless(m.size(state)+" IS NOT NULL", null)
		unless(m.finite(state)+" IS NOT NULL", infinite)
	}
	if d.traced() && d.x != nil {
		unless(d.x.placed("x"), unplaced)
	}
	if d.solid {
		whole(d.value, "v")
	}
	if d.solid && d.second != nil {
		whole(*d.second, "w")
	}
	if d.positive {
		unless(d.value.size("v")+" > 0", low)
	}
	if len(cases) == 0 {
		return fmt.Sprint(int(drawable))
	}
	return fmt.Sprintf("CASE %s ELSE %d END", strings.Join(cases, " "), drawable)
}

func (d drawing) tally() string {
	return fmt.Sprintf(`SELECT '%s' AS part, verdict, count(*) AS count, sum(n)::BIGINT AS n, count(%s) AS valued, count(%s) AS sized
FROM categories GROUP BY verdict`, tallyPart, d.value.size("v"), d.value.finite("v"))
}

func (d drawing) points() string {
	label, second := "NULL", "NULL"
	if d.x != nil {
		label = d.x.label("k.x")
	}
	if d.second != nil {
		second = d.second.text("w")
	}
	columns := fmt.Sprintf("'%s' AS part, verdict, k.place, %s AS label, %s AS value, %s AS second", pointPart, label, d.value.text("v"), second)
	if d.series == nil {
		return "SELECT " + columns + ", 1::BIGINT AS series_place, NULL AS series_label FROM kept k"
	}
	return fmt.Sprintf(`SELECT %s, z.place AS series_place, %s AS series_label FROM cells c
JOIN (SELECT x, place FROM kept) k ON c.x IS NOT DISTINCT FROM k.x JOIN kept_series z ON c.s IS NOT DISTINCT FROM z.s WHERE level = 0`,
		columns, d.series.label("z.s"))
}
