package json

import "penstock/internal/tabular"

// CheckOptions refuses those that have no meaning for JSON.
func CheckOptions(options tabular.Options) error {
	_, err := rulesFor(options)
	return err
}

// Unescape writes the text between a string's quotes, which may not end in half an escape. It is
// not whole if half of a surrogate pair had to be replaced, and not ok if an escape is unknown.
func Unescape(space, content []byte) (text []byte, whole, ok bool) {
	s := scanner{unescaped: space, line: 1}
	text = s.unescape(content)
	return text, s.mendedLine == 0, s.err == nil
}
