package xlsx

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
)

const (
	bufferSize = 128 << 10
	// maxTokenSize leaves room for a cell whose every character is escaped.
	maxTokenSize = 8 * maxCellSize
)

// scanner goes through the tags of an XML part. It ignores namespaces, whose prefixes and addresses
// differ between programs, and allocates nothing. Its slices last until the next tag.
type scanner struct {
	ctx        context.Context
	source     io.Reader
	part       string
	size, done int64
	buffer     []byte
	rest       []byte
	depth      int
	err        error

	before     []byte // the text before the tag, still escaped
	literal    []byte // the text of a CDATA section
	name       []byte // empty for a comment, an instruction or a CDATA section
	attributes []byte
	closing    bool
	childless  bool
}

func newScanner(ctx context.Context, source io.Reader, part string, size int64) *scanner {
	return &scanner{ctx: ctx, source: source, part: part, size: size, buffer: make([]byte, min(size+1, bufferSize))}
}

// next moves to the next tag. It gives false at the end of the part, or when s.err is set.
func (s *scanner) next() bool {
	for s.err == nil {
		if open := bytes.IndexByte(s.rest, '<'); open >= 0 {
			if size := s.takeTag(s.rest[open:]); size > 0 {
				s.before, s.rest = s.rest[:open], s.rest[open+size:]
				return true
			}
		}
		if s.err == nil && !s.fill() {
			break
		}
	}
	return false
}

func (s *scanner) fill() bool {
	if len(s.rest) > maxTokenSize {
		s.err = overLimit(0, "a cell or a tag in "+s.part, maxCellSize)
		return false
	}
	if len(s.rest)*2 > len(s.buffer) {
		s.buffer = slices.Repeat(s.buffer, 2)
	}
	kept := copy(s.buffer, s.rest)
	size, err := 0, error(nil)
	for kept+size < len(s.buffer) && err == nil {
		var n int
		n, err = s.source.Read(s.buffer[kept+size:])
		size += n
	}
	s.rest, s.done = s.buffer[:kept+size], s.done+int64(size)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		s.fail(err.Error())
	case size == 0 && (s.depth != 0 || bytes.IndexByte(s.rest, '<') >= 0):
		s.fail("the XML is cut short")
	default:
		s.err = s.ctx.Err()
	}
	return size > 0
}

func (s *scanner) fail(reason string) {
	if s.err == nil {
		s.err = damaged(0, "%s: %s", s.part, reason)
	}
}

// takeTag reads the tag at the start of text and gives its size, or 0 if text holds only a part of it.
func (s *scanner) takeTag(text []byte) int {
	if len(text) < len("<a>") {
		return 0
	}
	if text[1] == '!' || text[1] == '?' {
		return s.takeAside(text)
	}
	start, closing := 1, text[1] == '/'
	if closing {
		start++
	}
	end := start
	for ; end < len(text) && text[end] > ' ' && text[end] != '>' && text[end] != '/'; end++ {
		if text[end] == ':' {
			start = end + 1
		}
	}
	var quote byte
	for i := end; i < len(text); i++ {
		switch c := text[i]; {
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case c == '>':
			s.name, s.attributes, s.literal, s.closing, s.childless = text[start:end], text[end:i], nil, closing, text[i-1] == '/'
			if closing {
				s.depth--
			} else if !s.childless {
				s.depth++
			}
			return i + 1
		}
	}
	return 0
}

func (s *scanner) takeAside(text []byte) int {
	const literalStart = "<![CDATA["
	for _, marks := range [...][2]string{{"<?", "?>"}, {"<!--", "-->"}, {literalStart, "]]>"}} {
		if inside, found := bytes.CutPrefix(text, []byte(marks[0])); found {
			size := bytes.Index(inside, []byte(marks[1]))
			if size < 0 {
				return 0
			}
			s.name, s.attributes, s.literal, s.closing, s.childless = nil, nil, nil, false, true
			if marks[0] == literalStart {
				s.literal = inside[:size]
			}
			return len(marks[0]) + size + len(marks[1])
		}
	}
	if len(text) >= len(literalStart) {
		s.fail("the XML has a document type, which no workbook has")
	}
	return 0
}

func (s *scanner) opens(name string) bool {
	return !s.closing && string(s.name) == name
}

// inside gives the depth of the contents of the element that the tag opens, for nextWithin.
func (s *scanner) inside() int {
	if s.childless {
		return -1
	}
	return s.depth
}

// nextWithin moves to the next tag, and gives false at the one that closes the element.
func (s *scanner) nextWithin(depth int) bool {
	return depth >= 0 && s.next() && s.depth >= depth
}
