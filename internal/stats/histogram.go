package stats

import (
	"fmt"
	"strconv"

	"penstock/internal/quote"
)

const maxBins = 20

func (s *subject) histogram(q *questions) {
	if s.unbounded {
		// A FILTER clause would cost a pass over all the other columns' vectors.
		ask(q, "count(nullif(isfinite("+s.cell+"), true))", func(count int64) { s.found.NotFinite = count })
	}
	edges := numberEdges(s.Column, s.low, s.high)
	if s.dated() {
		edges = momentEdges(s.Column, s.low, s.high)
	}
	if edges == nil {
		return
	}
	bin := func(value string) string {
		counted := value + " IS NOT NULL"
		if s.unbounded {
			counted = "isfinite(" + value + ")"
		}
		return "CASE WHEN " + counted + " THEN " + halve(value, edges, 0, len(edges)-1) + " END"
	}
	counts := "map_entries(histogram(" + bin(s.cell) + "))"
	if s.tallied() {
		counts = "[{key: " + bin("e.key") + ", value: e.value} FOR e IN map_entries(" + s.tally() + ")]"
	}
	ask(q, counts, func(entries []any) {
		for i, to := range edges[1:] {
			s.found.Histogram = append(s.found.Histogram, Bin{From: edges[i], To: to})
		}
		for _, item := range entries {
			entry := item.(map[string]any)
			if at, finite := entry["key"].(int32); finite {
				s.found.Histogram[at].Count += int64(entry["value"].(uint64))
			}
		}
	})
}

// halve finds a value's bin between two edges. A text literal takes the column's own type, so nothing
// is rounded or overflows. The outermost edges, which that type may not hold, are never used.
func halve(value string, edges []string, from, to int) string {
	if to-from == 1 {
		return strconv.Itoa(from)
	}
	middle := (from + to) / 2
	return fmt.Sprintf("CASE WHEN %s < %s THEN %s ELSE %s END",
		value, quote.Text(edges[middle]), halve(value, edges, from, middle), halve(value, edges, middle, to))
}
