package stats

import (
	"fmt"
	"math/bits"
)

const (
	// exactRows is the size up to which every figure is exact.
	exactRows = 100_000
	// In a larger table, about fewValues distinct values are still cheap to count, and fewerValues to tally.
	fewValues   = 10_000
	fewerValues = 4_000
	topValues   = 5
)

func (s *subject) exact() bool { return s.rows <= exactRows || s.guess > 0 && s.guess <= fewValues }

// tallied reports whether each value's rows are counted. Other figures then come from that one tally.
func (s *subject) tallied() bool {
	if s.ranked() {
		return s.exact()
	}
	// A tally of floats would take 0 and -0 for two values.
	return s.binned() && !s.IsFloat() && s.guess > 0 && s.guess <= fewerValues
}

// tally maps each value to its count. DuckDB computes it once, however often it is asked for.
func (s *subject) tally() string { return "histogram(" + s.cell + ")" }

func (s *subject) distinct(q *questions) {
	var count string
	switch {
	case s.tallied():
		count = "cardinality(" + s.tally() + ")::BIGINT"
	case s.exact():
		count = "count(DISTINCT " + s.cell + ")"
	case s.guess > 0:
		// Count the values in a share of all hashes that holds some thousands. That is good to about 1%.
		shift := bits.Len64(uint64(s.guess / fewValues))
		count = fmt.Sprintf("count(DISTINCT if(hash(%s) < %d::UBIGINT, hash(%[1]s), NULL)) * %[3]d", s.cell, uint64(1)<<(64-shift), 1<<shift)
	default:
		count = "approx_count_distinct(" + s.cell + ")"
	}
	ask(q, count, func(distinct int64) {
		values := s.rows - s.found.Nulls
		s.found.Distinct, s.found.Approximate = min(max(distinct, 1), values), !s.exact() && values > 0
	})
}

func (s *subject) top(q *questions) {
	// The count is negated so that one ascending sort also puts ties in the order of their values.
	entries := fmt.Sprintf("list_sort([{rank: -e.value::BIGINT, text: %s} FOR e IN map_entries(%s)])[:%d]", s.text("e.key"), s.tally(), topValues)
	if !s.tallied() {
		entries = fmt.Sprintf("[{text: %s} FOR value IN approx_top_k(%s, %d)]", s.text("value"), s.cell, topValues)
	}
	ask(q, entries, func(top []any) {
		for _, item := range top {
			entry := item.(map[string]any)
			value := Value{Value: s.clip(entry["text"].(string))}
			if rank, counted := entry["rank"].(int64); counted {
				value.Count = new(-rank)
			}
			s.found.Top = append(s.found.Top, value)
		}
	})
}
