package view

import (
	"strings"

	"penstock/internal/jinja"
	"penstock/internal/quote"
)

// literal spells text as SQL that Jinja has still to expand. Neither SQL nor a bound value can hold a NUL.
func literal(text string) string {
	if before, after, found := strings.Cut(text, "\x00"); found {
		return literal(before) + " || chr(0) || " + literal(after)
	} else if jinja.Awkward(text) {
		return "{{ " + jinja.TextLiteral(text) + " }}"
	}
	return quote.Text(text)
}
