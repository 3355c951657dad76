package jinja

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"penstock/internal/quote"
	"penstock/internal/value"
)

// Literal spells a value as Jinja, to stand wherever a name could. As in any expression, a date is text.
func Literal(v value.Value) string {
	item := func(text string) string { return itemLiteral(v.Type, text) }
	switch {
	case v.Null:
		return "None"
	case v.List:
		return "[" + quote.List(v.Items, item) + "]"
	}
	return item(v.Items[0])
}

func itemLiteral(kind value.Type, text string) string {
	switch kind {
	case value.Boolean, value.Int:
	case value.Float:
		number, _ := strconv.ParseFloat(text, 64) // the text is canonical
		if text = strconv.FormatFloat(number, 'f', -1, 64); !strings.Contains(text, ".") {
			text += ".0"
		}
	default:
		return TextLiteral(text)
	}
	if strings.HasPrefix(text, "-") {
		return "(" + text + ")"
	}
	return text
}

// TextLiteral spells text as Jinja. It escapes by number, since gonja misreads a backslash before a quote.
func TextLiteral(text string) string {
	var spelled strings.Builder
	for _, r := range text {
		switch {
		case r != '\\' && r != '\'' && unicode.IsPrint(r):
			spelled.WriteRune(r)
		case r <= unicode.MaxASCII:
			fmt.Fprintf(&spelled, `\x%02x`, r)
		default:
			fmt.Fprintf(&spelled, `\U%08x`, r)
		}
	}
	return "'" + spelled.String() + "'"
}

// InComment is how a name appears in a SQL comment, where it may be part of a test's name.
func InComment(name string) string { return notWord.ReplaceAllString(name, "_") }
