package chart

import "fmt"

// verdict tells why a group or a category cannot be drawn. A category takes the least of its groups' verdicts.
type verdict int32

const (
	drawable verdict = iota
	hidden           // its series is not kept
	low              // at or below zero
	infinite         // or NaN
	null
	unplaced // its X has no place on the axis
	verdicts
)

// bySizeOf orders the largest first, then what is not finite, and then NULL. Ties go by the key, with NULL last.
func (d drawing) bySizeOf(key string) string {
	if d.value.floating() {
		key = d.value.size("v") + " IS NULL, " + key
	}
	return d.value.finite("v") + " DESC, " + key
}

// order is that of drawing.
func (d drawing) order(of *dimension, key string) string {
	if of != nil && of.ordered() && !d.bySize {
		return key
	}
	return d.bySizeOf(key)
}

func (d drawing) allSeries() string {
	return fmt.Sprintf("SELECT s, %s AS v, min(verdict) FILTER (level = 0) AS verdict FROM cells WHERE level IN (0, %d) GROUP BY s",
		d.merged(seriesLevel), seriesLevel)
}

func (d drawing) keptSeries() string {
	most := maxSeries
	if d.grid {
		most = d.keep
	}
	return fmt.Sprintf("SELECT s, row_number() OVER (ORDER BY %s) AS place FROM (FROM series WHERE verdict = %d ORDER BY %s LIMIT %d)",
		d.order(d.series, "s"), drawable, d.bySizeOf("s"), most)
}

// splitCategories sizes each category by all its rows, in whichever series. One that has nothing in the kept
// series takes no room, since its empty place would be read as zero.
func (d drawing) splitCategories() string {
	verdict := "least_verdict"
	if d.positive {
		verdict = fmt.Sprintf("if(%s <= 0, %d, least_verdict)", d.value.finite("v"), low)
	}
	return fmt.Sprintf(`SELECT *, %s AS verdict FROM (
SELECT x, %s AS v, sum(n) FILTER (level = 0) AS n, count(*) FILTER (level = 0 AND verdict = %[3]d AND place IS NOT NULL) AS dots,
min(if(verdict = %[3]d AND place IS NULL, %d, verdict)) FILTER (level = 0) AS least_verdict
FROM cells c LEFT JOIN kept_series z ON c.s IS NOT DISTINCT FROM z.s WHERE level IN (0, %d) GROUP BY x)`,
		verdict, d.merged(coarserLevel), drawable, hidden, coarserLevel)
}

func (d drawing) keptCategories() string {
	rank, order := d.bySizeOf("x"), d.order(d.x, "x")
	switch d.choose {
	case furthest:
		// The engine's abs would round a BIGNUM.
		rank = fmt.Sprintf("greatest(%s, -%[1]s) DESC, x", d.value.size("v"))
	case earliest:
		rank, order = "x", "x"
	case latest:
		rank, order = "x DESC NULLS FIRST", "x"
	}
	kept := fmt.Sprintf("FROM categories WHERE verdict = %d ORDER BY %s LIMIT %d", drawable, rank, d.keep)
	if d.dots && d.series != nil {
		kept = fmt.Sprintf("FROM (%s) QUALIFY sum(dots) OVER (ORDER BY %s) <= %d", kept, rank, d.keep)
	}
	return fmt.Sprintf("SELECT *, row_number() OVER (ORDER BY %s) AS place FROM (%s)", order, kept)
}
