package sqlast

import (
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/sqltext"
)

// Windowed puts OVER w after each call of an aggregate or a window function that has no OVER. The
// parser refuses some such calls, so this works on tokens.
func Windowed(sql diag.Text) diag.Text {
	sql = respell(sql, sqltext.Code(sql.Value))
	tokens := append(sqltext.Code(sql.Value), sqltext.Token{}, sqltext.Token{})
	var ends []int
	for i, token := range tokens[:len(tokens)-2] {
		if name := strings.ToLower(token.Text); (!aggregateFunctions[name] && !windowFunctions[name]) || !tokens[i+1].Is("(") {
			continue
		}
		last := closing(tokens, i+1)
		if last > 0 && tokens[last+1].Is("FILTER") {
			last = closing(tokens, last+2)
		}
		if last > 0 && !tokens[last+1].Is("OVER") {
			ends = append(ends, tokens[last].End)
		}
	}
	slices.Sort(ends)
	var windowed diag.Builder
	from := 0
	for _, end := range ends {
		call := sql.Slice(from, end)
		windowed.Add(call.Format("%s OVER "+WindowName+" ", call))
		from = end
	}
	windowed.Add(sql.Slice(from, len(sql.Value)))
	return windowed.Text()
}

// closing finds the parenthesis that closes the one at open, or -1.
func closing(tokens []sqltext.Token, open int) int {
	depth := 0
	for i := open; i < len(tokens) && tokens[open].Is("("); i++ {
		if tokens[i].Is("(") {
			depth++
		} else if tokens[i].Is(")") {
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}
