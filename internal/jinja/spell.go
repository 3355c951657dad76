package jinja

import (
	"regexp"
	"strings"
	"unicode"

	"penstock/internal/quote"
	"penstock/internal/sqltext"
)

var bareName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// Awkward reports whether text would be expanded, could not be seen in a file, or would not survive YAML's folding.
func Awkward(text string) bool {
	return Has(text) || strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) })
}

// Identifier spells a name as SQL that is still to be expanded.
func Identifier(name string) string {
	switch {
	case bareName.MatchString(name) && !sqltext.IsKeyword(name):
		return name
	case Awkward(name):
		return "{{ " + TextLiteral(name) + " | identifier }}"
	}
	return quote.Name(name)
}

// Verbatim spells a setting that expands to exactly this text.
func Verbatim(text string) string {
	if Has(text) {
		return "{{ " + TextLiteral(text) + " }}"
	}
	return text
}
