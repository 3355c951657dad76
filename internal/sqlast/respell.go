package sqlast

import (
	"strings"

	"penstock/internal/diag"
	"penstock/internal/sqltext"
)

// stateCall is a call of a State or Merge function, with the parts that a macro cannot take.
type stateCall struct {
	// name is in lower case.
	name string
	// Each of these but whole and written may be empty.
	whole, written, level, first, rest, filter, over diag.Text
	start, end                                       int
}

// respell writes each call of a State or Merge function as its macro takes it. The text keeps its places in the file.
func respell(sql diag.Text, tokens []sqltext.Token) diag.Text {
	var spelled diag.Builder
	from := 0
	for i, token := range tokens {
		if _, ours := stateFunctions[callAt(tokens, i)]; !ours || token.Start < from {
			continue
		}
		if call, ok := readStateCall(sql, tokens[i:], i > 0 && tokens[i-1].Is(".")); ok {
			spelled.Add(sql.Slice(from, call.start))
			spelled.Add(call.spelling())
			from = call.end
		}
	}
	if from == 0 {
		return sql
	}
	spelled.Add(sql.Slice(from, len(sql.Value)))
	return spelled.Text()
}

// readStateCall reports whether the call that begins the tokens needs another spelling. What is malformed is left to the parser.
func readStateCall(sql diag.Text, tokens []sqltext.Token, afterDot bool) (call stateCall, needed bool) {
	is := func(at int, word string) bool { return at < len(tokens) && tokens[at].Is(word) }
	between := func(open, end int) diag.Text { return sql.Slice(tokens[open].End, tokens[end].Start) }
	call.name, call.written = callAt(tokens, 0), sql.Slice(tokens[0].Start, tokens[0].End)
	open, last := 1, closing(tokens, 1)
	if last > 0 && strings.HasPrefix(call.name, "quantile") && is(last+1, "(") {
		call.level, open, last, needed = between(open, last), last+1, closing(tokens, last+1), true
	}
	if last < 0 || afterDot || is(open+1, "DISTINCT") {
		return call, false
	}
	comma := firstComma(tokens, open, last)
	if call.rest = sql.Slice(tokens[comma].Start, tokens[last].Start); comma > open+2 || (comma == open+2 && !is(open+1, "*")) {
		call.first = between(open, comma)
	}
	if is(last+1, "FILTER") && is(last+2, "(") {
		if open, last = last+2, closing(tokens, last+2); last < 0 {
			return call, false
		} else if is(open+1, "WHERE") {
			open++
		}
		call.filter, needed = between(open, last), true
	}
	if strings.HasPrefix(call.name, "avg") && is(last+1, "OVER") && last+2 < len(tokens) {
		over := last + 1
		last = max(closing(tokens, last+2), last+2)
		call.over, needed = sql.Slice(tokens[over].Start, tokens[last].End), true
	}
	call.start, call.end = tokens[0].Start, tokens[last].End
	call.whole = sql.Slice(call.start, call.end)
	return call, needed
}

// firstComma finds the end of the first argument.
func firstComma(tokens []sqltext.Token, open, last int) int {
	depth := 0
	for i := open + 1; i < last; i++ {
		switch {
		case tokens[i].Is("(", "[", "{"):
			depth++
		case tokens[i].Is(")", "]", "}"):
			depth--
		case tokens[i].Is(",") && depth == 0:
			return i
		}
	}
	return last
}

func (c stateCall) spelling() diag.Text {
	first := c.first
	// Every one of these functions passes over a row whose first argument is NULL.
	if c.filter.Value != "" {
		if first.Value == "" && c.name == "countstate" {
			first = c.whole.Becomes("1")
		}
		first = c.whole.Format("CASE WHEN %s THEN %s END", c.filter, first)
	}
	switch {
	case c.level.Value != "":
		return c.whole.Format("%s(%s%s, %s)", c.written, first, c.rest, c.level)
	case c.over.Value == "" || c.rest.Value != "":
		return c.whole.Format("%s(%s%s)%s", c.written, first, c.rest, c.over)
	// A macro can take OVER only if it has one aggregate, and an average has two.
	case c.name == "avgstate":
		return c.whole.Format("penstock_avg(sum(penstock_number(%s)) %s, count(%s) %s)", first, c.over, first, c.over)
	}
	merged := c.whole.Format("penstock_avg(sum(penstock_avg_part(%s, 'sum')) %s, sum(penstock_avg_part(%s, 'count')) %s)", first, c.over, first, c.over)
	if c.name == "avgmerge" {
		return c.whole.Format("struct_extract(%s, 'value')", merged)
	}
	return merged
}
