package fit

import (
	"errors"
	"fmt"
	"unicode/utf8"

	"penstock/internal/format/json"
)

const maxDepth = 500

var (
	// errShort means that the data ended within a value. There may be more to read.
	errShort = errors.New("the text ends in the middle of a value")

	errNotUTF8  = errors.New("is not UTF-8")
	errHalfPair = errors.New(`has half of a surrogate pair, such as \ud83d, which is no character`)
)

// broken is a fault in the grammar, at the cursor.
type broken struct{ message string }

func (b *broken) Error() string { return b.message }

// cursor reads JSON that is in memory. Unlike a file's reader, it can go back to the start of a row,
// and takes a string that is not text for a fault of that row alone.
type cursor struct {
	data      []byte
	at, depth int
	// final means that nothing follows the data.
	final     bool
	unescaped []byte
	// The latest scalar as it is written, its value, and why that is not text.
	raw, text []byte
	flaw      error
}

// peek skips white space and gives the next byte, or 0 at the end.
func (c *cursor) peek() byte {
	for ; c.at < len(c.data); c.at++ {
		if b := c.data[c.at]; b > ' ' || b != ' ' && b != '\n' && b != '\r' && b != '\t' {
			return b
		}
	}
	return 0
}

func (c *cursor) expected(what string) error {
	const shown = 20
	rest := c.data[c.at:]
	if len(rest) == 0 || !c.final && len(rest) < shown {
		return errShort
	}
	return &broken{fmt.Sprintf("expected %s, but found %.*q", what, shown, rest[:min(len(rest), shown*utf8.UTFMax)])}
}

// enter steps into an array or an object.
func (c *cursor) enter() error {
	c.at++
	if c.depth++; c.depth > maxDepth {
		return &broken{fmt.Sprintf("values are nested more than %d deep", maxDepth)}
	}
	return nil
}

// next steps to the item with the given position, or out of the array or object if it has no more.
func (c *cursor) next(position int, closer byte) (more bool, err error) {
	switch b := c.peek(); {
	case b == closer:
		c.at++
		c.depth--
		return false, nil
	case position == 0:
	case b != ',':
		return false, c.expected("a comma or " + string(closer))
	default:
		c.at++
	}
	if closer == ']' {
		return true, nil
	}
	if c.peek() != '"' {
		return false, c.expected("a key in double quotes")
	}
	if err := c.readString(); err != nil {
		return false, err
	}
	if c.peek() != ':' {
		return false, c.expected("a colon")
	}
	c.at++
	return true, nil
}

// The classes of bytes in a string, and of those in a word.
const (
	stopsString = 1 << iota
	beyondASCII
	inWord
)

var classes = func() (classes [256]byte) {
	for i := range classes {
		switch b := byte(i); {
		case b < ' ', b == '"', b == '\\':
			classes[i] = stopsString
		case b >= utf8.RuneSelf:
			classes[i] = beyondASCII
		case b-'0' < 10, b|0x20-'a' < 26, b == '.', b == '-', b == '+':
			classes[i] = inWord
		}
	}
	return classes
}()

func (c *cursor) readString() error {
	data, escaped, seen := c.data, false, byte(0)
	for at := c.at + 1; at < len(data); at++ {
		class := classes[data[at]]
		if seen |= class; class != stopsString {
			continue
		}
		switch data[at] {
		case '\\':
			escaped = true
			at++
		case '"':
			c.raw, c.text, c.flaw, c.at = data[c.at:at+1], data[c.at+1:at], nil, at+1
			if seen&beyondASCII != 0 && !utf8.Valid(c.text) {
				c.flaw = errNotUTF8
			}
			if escaped {
				return c.unescape()
			}
			return nil
		default:
			return &broken{fmt.Sprintf("a string is not closed, or has the bare control character %q", data[at])}
		}
	}
	return errShort
}

func (c *cursor) unescape() error {
	text, whole, ok := json.Unescape(c.unescaped, c.text)
	if !ok {
		c.at -= len(c.raw)
		return &broken{`a string has an unknown escape; write a backslash as \\`}
	}
	if c.text, c.unescaped = text, text; !whole {
		c.flaw = errHalfPair
	}
	return nil
}

// readScalar reads a value that starts with the given byte, and is no array or object.
func (c *cursor) readScalar(first byte) error {
	if first == '"' {
		return c.readString()
	}
	end := c.at
	for end < len(c.data) && classes[c.data[end]] == inWord {
		end++
	}
	word := c.data[c.at:end]
	if end == len(c.data) && (!c.final || c.depth > 0) {
		return errShort
	}
	switch string(word) {
	case "null", "true", "false", "NaN", "Infinity", "-Infinity":
	default:
		if !json.IsNumber(word) {
			return c.expected("a value")
		}
	}
	c.raw, c.text, c.flaw, c.at = word, word, nil, end
	return nil
}

// skip checks the grammar of a value.
func (c *cursor) skip() error {
	first := c.peek()
	if first != '{' && first != '[' {
		return c.readScalar(first)
	}
	err := c.enter()
	for i := 0; err == nil; i++ {
		var more bool
		if more, err = c.next(i, closerOf(first)); !more {
			break
		}
		err = c.skip()
	}
	return err
}

func closerOf(opener byte) byte { return opener + '}' - '{' }
