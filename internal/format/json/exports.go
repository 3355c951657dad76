package json

import "penstock/internal/tabular"

// CheckOptions refuses those that have no meaning for JSON.
func CheckOptions(options tabular.Options) error {
	_, err := rulesFor(options)
	return err
}

// AppendString writes UTF-8 text as a JSON string.
func AppendString[Text string | []byte](to []byte, text Text) []byte { return appendString(to, text) }

// IsNumber reports whether a word is a number in JSON's grammar.
func IsNumber(word []byte) bool { return isNumber(word) }

// Unescape writes the text between a string's quotes, which may not end in half an escape. It is
// not whole if half of a surrogate pair had to be replaced, and not ok if an escape is unknown.
func Unescape(space, content []byte) (text []byte, whole, ok bool) {
	s := scanner{unescaped: space, line: 1}
	text = s.unescape(content)
	return text, s.mendedLine == 0, s.err == nil
}

// SplitFields cuts the inside of a type's brackets at its own commas.
func SplitFields(inside string) []string { return splitFields(inside) }
