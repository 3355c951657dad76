package stats

import (
	"fmt"
	"slices"

	"penstock/internal/tabular"
)

// longText is the most characters of a text that are kept.
const longText = 200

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
		finite := fmt.Sprintf("(if(isfinite(%s), %[1]s, NULL))", s.cell)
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
	count, least, greatest := "count("+s.cell+")", "min("+s.cell+")", "max("+s.cell+")"
	if values := "(map_keys(" + s.tally() + "))"; s.tallied() {
		count, least, greatest = "coalesce(list_sum(map_values("+s.tally()+")), 0)::BIGINT", "list_min"+values, "list_max"+values
	}
	ask(q, count, func(values int64) { s.found.Nulls = s.rows - values })
	if s.ranged() {
		ask(q, s.text(least), func(text string) { s.found.Min = new(s.clip(text)) })
		ask(q, s.text(greatest), func(text string) { s.found.Max = new(s.clip(text)) })
	}
	if s.binned() {
		s.histogram(q)
	}
	s.distinct(q)
	if s.ranked() {
		s.top(q)
	}
}

// text keeps one character more than clip does, for it to tell that there were more.
func (s *subject) text(value string) string {
	if !s.ranked() {
		return value + "::VARCHAR"
	}
	return fmt.Sprintf("left(%s::VARCHAR, %d)", value, longText+1)
}

func (s *subject) clip(text string) string {
	if letters := []rune(text); s.ranked() && len(letters) > longText {
		return string(letters[:longText]) + "…"
	}
	return text
}
