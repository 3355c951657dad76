package json

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"penstock/internal/textfile"
)

type kind int

const (
	boolean kind = iota
	number
	text
	object
	array
	null
)

// The short escapes of a string, and what each stands for.
const (
	escapeLetters = `"\/bfnrt`
	escapedBytes  = "\"\\/\b\f\n\r\t"
)

// readScalar gives the text of a value that is no array or object. It is good until the next read.
func (s *scanner) readScalar() (kind, []byte) {
	if s.peek() == '"' {
		return text, s.readString()
	}
	size := 0
	for s.has(size+1) && inWord(s.buffer[s.pos+size]) {
		size++
	}
	if s.err != nil {
		return null, nil
	}
	word, k := s.buffer[s.pos:s.pos+size], number
	switch string(word) {
	case "null":
		k = null
	case "true", "false":
		k = boolean
	case "NaN", "Infinity", "-Infinity":
	default:
		if !IsNumber(word) {
			if s.depth > 0 && !s.has(size+1) {
				s.cutShort()
			}
			s.expected("a value")
			return null, nil
		}
	}
	s.pos += size
	return k, word
}

func inWord(c byte) bool {
	return c-'0' < 10 || c|0x20-'a' < 26 || c == '.' || c == '-' || c == '+'
}

// IsNumber reports whether a word is a number in JSON's grammar.
func IsNumber(word []byte) bool {
	word = bytes.TrimPrefix(word, []byte("-"))
	rest, ok := cutDigits(word)
	if !ok || word[0] == '0' && len(word)-len(rest) > 1 {
		return false
	}
	if len(rest) > 0 && rest[0] == '.' {
		rest, ok = cutDigits(rest[1:])
	}
	if ok && len(rest) > 1 && rest[0]|0x20 == 'e' {
		if rest = rest[1:]; rest[0] == '-' || rest[0] == '+' {
			rest = rest[1:]
		}
		rest, ok = cutDigits(rest)
	}
	return ok && len(rest) == 0
}

func cutDigits(word []byte) (rest []byte, found bool) {
	size := 0
	for size < len(word) && word[size]-'0' < 10 {
		size++
	}
	return word[size:], size > 0
}

func (s *scanner) readString() []byte {
	escaped, bits := false, byte(0)
	for size := 1; s.has(size + 1); size++ {
		c := s.buffer[s.pos+size]
		switch bits |= c; {
		case c == '\\':
			escaped = true
			size++
		case c == 0:
			s.fail(textfile.SetEncoding, "the text is not UTF-8")
		case c < ' ':
			s.fail("close the string, or escape the character; the file may also be cut short", "a string has the bare control character %q", c)
		case c == '"':
			content := s.buffer[s.pos+1 : s.pos+size]
			s.pos += size + 1
			if bits >= utf8.RuneSelf && !utf8.Valid(content) {
				s.fail(textfile.SetEncoding, "the text is not UTF-8")
				return nil
			} else if escaped {
				return s.unescape(content)
			}
			return content
		}
	}
	s.cutShort()
	return nil
}

func (s *scanner) unescape(content []byte) []byte {
	s.unescaped = s.unescaped[:0]
	for {
		at := bytes.IndexByte(content, '\\')
		if at < 0 {
			s.unescaped = append(s.unescaped, content...)
			return s.unescaped
		}
		s.unescaped, content = append(s.unescaped, content[:at]...), content[at:]
		if i := strings.IndexByte(escapeLetters, content[1]); i >= 0 {
			s.unescaped, content = append(s.unescaped, escapedBytes[i]), content[2:]
			continue
		}
		r, rest, ok := cutCodeUnit(content)
		if !ok {
			s.fail(`write a backslash as \\`, "a string has an unknown escape at %.6q", content)
			return nil
		}
		if utf16.IsSurrogate(r) {
			low, afterPair, _ := cutCodeUnit(rest)
			if r = utf16.DecodeRune(r, low); r != utf8.RuneError {
				rest = afterPair
			} else {
				s.mendedLine = cmp.Or(s.mendedLine, s.line)
			}
		}
		s.unescaped, content = utf8.AppendRune(s.unescaped, r), rest
	}
}

func cutCodeUnit(content []byte) (unit rune, rest []byte, found bool) {
	const size = len(`\u0000`)
	if len(content) < size || content[0] != '\\' || content[1] != 'u' {
		return 0, content, false
	}
	value, err := strconv.ParseUint(string(content[2:size]), 16, 16)
	return rune(value), content[size:], err == nil
}
