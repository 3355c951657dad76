package stats

import (
	"fmt"
	"math/bits"
	"slices"

	"penstock/internal/tabular"
)

const (
	// exactRows is the size up to which every figure is exact.
	exactRows = 100_000
	// fewValues is how many distinct values of a larger table are still cheap to count.
	fewValues = 10_000
	topValues = 5
	// longText is the most characters of a value that are kept.
	longText = 200
)

// subject is a column that is being described.
type subject struct {
	tabular.Column
	cell  string // its name in SQL
	rows  int64
	found *Column

	// guess is the file's rough count of distinct values, or 0 if it has none.
	guess int64
	// low and high enclose the finite values, or are empty.
	low, high string
	// unbounded is set if some value is NaN or infinite.
	unbounded bool
}

func (s *subject) dated() bool  { return s.Is("DATE") || s.Is("TIMESTAMP") }
func (s *subject) binned() bool { return s.IsNumber() || s.dated() }
func (s *subject) ranked() bool { return s.IsText() || s.Is("BOOLEAN") || s.Is("ENUM") }

func (s *subject) ranged() bool {
	return s.binned() || s.ranked() || slices.ContainsFunc([]string{"TIME", "INTERVAL", "UUID"}, s.Is)
}

// recall asks what the file has recorded of the column, which takes no scan.
func (s *subject) recall(q *questions) {
	recorded := "stats(" + s.cell + ")"
	if s.rows > exactRows {
		ask(q, recorded+".approx_unique::BIGINT", func(guess int64) { s.guess = guess })
	}
	if s.binned() && s.Type != "BIGNUM" {
		s.askBounds(q, recorded+".min", recorded+".max")
	}
}

// bound reads the column an extra time if the recorded bounds will not do, as when it holds a NaN.
func (s *subject) bound(q *questions) {
	if s.unbounded = notFinite(s.low) || notFinite(s.high); s.unbounded {
		s.low, s.high = "", ""
		finite := "(" + s.cell + ") FILTER (isfinite(" + s.cell + "))"
		s.askBounds(q, "min"+finite, "max"+finite)
	} else if s.Type == "BIGNUM" {
		s.askBounds(q, "min("+s.cell+")", "max("+s.cell+")")
	}
}

func (s *subject) askBounds(q *questions, low, high string) {
	ask(q, "("+low+")::"+s.Type+"::VARCHAR", func(text string) { s.low = text })
	ask(q, "("+high+")::"+s.Type+"::VARCHAR", func(text string) { s.high = text })
}

func notFinite(text string) bool {
	return slices.Contains([]string{"nan", "-nan", "inf", "-inf", "infinity", "-infinity"}, text)
}

// describe asks for the column's figures. Their uses run in this order.
func (s *subject) describe(q *questions) {
	ask(q, "count("+s.cell+")", func(values int64) { s.found.Nulls = s.rows - values })
	if s.ranged() {
		ask(q, s.text("min("+s.cell+")"), func(text string) { s.found.Min = &text })
		ask(q, s.text("max("+s.cell+")"), func(text string) { s.found.Max = &text })
	}
	if s.binned() {
		s.histogram(q)
	}
	exact := s.rows <= exactRows || s.guess > 0 && s.guess <= fewValues
	s.distinct(q, exact)
	if s.ranked() {
		s.top(q, exact)
	}
}

func (s *subject) text(value string) string {
	if !s.ranked() {
		return value + "::VARCHAR"
	}
	return fmt.Sprintf("left(%s::VARCHAR, %d) || if(length(%[1]s::VARCHAR) > %[2]d, '…', '')", value, longText)
}

func (s *subject) distinct(q *questions, exact bool) {
	if exact {
		count := "count(DISTINCT " + s.cell + ")"
		if s.ranked() {
			count = "cardinality(histogram(" + s.cell + "))::BIGINT" // the top values need it anyway
		}
		ask(q, count, func(distinct int64) { s.found.Distinct = distinct })
		return
	}
	estimate := "approx_count_distinct(" + s.cell + ")"
	if s.guess > 0 {
		// That is often a fifth out. To count just the values whose hashes are lowest is ten times as close.
		shift := bits.Len64(uint64(s.guess / fewValues))
		estimate = fmt.Sprintf("count(DISTINCT hash(%s)) FILTER (hash(%[1]s) < %d::UBIGINT) * %d", s.cell, uint64(1)<<(64-shift), 1<<shift)
	}
	ask(q, estimate, func(distinct int64) {
		values := s.rows - s.found.Nulls
		s.found.Distinct, s.found.Approximate = min(max(distinct, 1), values), values > 0
	})
}

func (s *subject) top(q *questions, exact bool) {
	// The count is negated so that one ascending sort also puts ties in the order of their values.
	entries := fmt.Sprintf("list_sort([{rank: -e.value::BIGINT, key: e.key} FOR e IN map_entries(histogram(%s))])[:%d]", s.cell, topValues)
	if !exact {
		entries = fmt.Sprintf("[{rank: NULL::BIGINT, key: k} FOR k IN approx_top_k(%s, %d)]", s.cell, topValues)
	}
	ask(q, fmt.Sprintf("[{count: -e.rank, text: %s} FOR e IN %s]", s.text("e.key"), entries), func(top []any) {
		for _, item := range top {
			entry := item.(map[string]any)
			value := Value{Value: entry["text"].(string)}
			if count, counted := entry["count"].(int64); counted {
				value.Count = &count
			}
			s.found.Top = append(s.found.Top, value)
		}
	})
}
