package xlsx

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

var entities = map[string]rune{"amp": '&', "lt": '<', "gt": '>', "quot": '"', "apos": '\''}

// appendContent appends the text of the element that the tag opens.
func (s *scanner) appendContent(to []byte) []byte {
	start := len(to)
	for depth := s.inside(); depth >= 0 && s.depth >= depth && s.next(); {
		to = append(appendUnescaped(to, s.before), s.literal...)
		s.checkSize(to[start:])
	}
	return to
}

// appendText is appendContent for text that a person wrote.
func (s *scanner) appendText(to []byte) []byte {
	return s.finishText(s.appendContent(to), len(to))
}

func (s *scanner) finishText(text []byte, from int) []byte {
	if text = decodeEscapes(text, from); !utf8.Valid(text[from:]) {
		s.fail("the text is not UTF-8")
	}
	return text
}

// appendRichText joins the runs of a string, without the phonetic ones that guide its reading.
func (s *scanner) appendRichText(to []byte) []byte {
	start := len(to)
	for depth := s.inside(); s.nextWithin(depth); {
		if s.opens("t") {
			to = s.appendText(to)
			s.checkSize(to[start:])
		} else if s.opens("rPh") {
			s.appendContent(nil)
		}
	}
	return to
}

func (s *scanner) checkSize(text []byte) {
	if len(text) > maxCellSize {
		s.err = overLimit(0, "a cell in "+s.part, maxCellSize)
	}
}

// appendUnescaped resolves the references in XML text, and reads its line ends as XML asks.
func appendUnescaped(to, text []byte) []byte {
	for i := 0; i < len(text); i++ {
		switch c := text[i]; c {
		case '\r':
			if i+1 == len(text) || text[i+1] != '\n' {
				to = append(to, '\n')
			}
		case '&':
			r, size := reference(text[i:])
			to, i = utf8.AppendRune(to, r), i+size-1
		default:
			to = append(to, c)
		}
	}
	return to
}

// reference reads &amp;, &#38; or &#x26;. Any other ampersand stands for itself.
func reference(text []byte) (r rune, size int) {
	name, _, found := bytes.Cut(text[1:min(len(text), 16)], []byte(";"))
	if r, known := entities[string(name)]; found && known {
		return r, len(name) + 2
	}
	digits, numeric := bytes.CutPrefix(name, []byte("#"))
	base := 10
	if hexDigits, ok := bytes.CutPrefix(digits, []byte("x")); ok {
		digits, base = hexDigits, 16
	}
	if code, err := strconv.ParseUint(string(digits), base, 21); found && numeric && err == nil {
		return rune(code), len(name) + 2
	}
	return '&', 1
}

// decodeEscapes resolves in place, from a position on, Excel's _x000D_ for what XML cannot hold.
func decodeEscapes(text []byte, from int) []byte {
	const size = len("_x000D_")
	first := bytes.Index(text[from:], []byte("_x"))
	if first < 0 {
		return text
	}
	to, rest := text[:from+first], text[from+first:]
	for len(rest) > 0 {
		var units []uint16
		var code [2]byte
		for len(rest) >= size && rest[0] == '_' && rest[1] == 'x' && rest[size-1] == '_' {
			if _, err := hex.Decode(code[:], rest[2:size-1]); err != nil {
				break
			}
			units, rest = append(units, binary.BigEndian.Uint16(code[:])), rest[size:]
		}
		if to = append(to, string(utf16.Decode(units))...); units == nil {
			to, rest = append(to, rest[0]), rest[1:]
		}
	}
	return to
}

// sharedStrings are the texts that cells refer to by number, end to end.
type sharedStrings struct {
	text []byte
	ends []uint32
}

func (t *sharedStrings) read(s *scanner) error {
	for s.next() {
		if s.opens("si") {
			t.text = s.appendRichText(t.text)
			t.ends = append(t.ends, uint32(len(t.text)))
		}
	}
	return nil
}

func (t *sharedStrings) find(number []byte) (text []byte, found bool) {
	i, err := strconv.Atoi(string(number))
	switch {
	case err != nil || i < 0 || i >= len(t.ends):
		return nil, false
	case i == 0:
		return t.text[:t.ends[0]], true
	default:
		return t.text[t.ends[i-1]:t.ends[i]], true
	}
}
