package json

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"unicode/utf8"

	"penstock/internal/tabular"
	"penstock/internal/textfile"
)

const (
	readSize = 64 << 10
	noRecord = -1
)

// scanner reads JSON as a stream, holding no more than one token. Unlike the libraries it counts
// lines and takes NaN and Infinity. After a fault it acts as if the text had ended.
type scanner struct {
	read   func([]byte) (int, error)
	buffer []byte
	pos    int
	passed int64 // the bytes before the buffer
	ended  bool
	err    error

	line        int64
	depth       int
	recordStart int64
	recordLine  int64
	mendedLine  int64 // where half of a surrogate pair was first replaced

	key, unescaped []byte
}

func newScanner(read func([]byte) (int, error)) *scanner {
	return &scanner{read: read, line: 1, recordStart: noRecord}
}

func (s *scanner) offset() int64 {
	return s.passed + int64(s.pos)
}

func (s *scanner) stop(err error) {
	if s.err == nil {
		s.err, s.ended, s.buffer, s.pos = err, true, nil, 0
	}
}

func (s *scanner) fail(hint, format string, arguments ...any) {
	s.stop(&tabular.Error{Line: s.line, Message: fmt.Sprintf(format, arguments...), Hint: hint})
}

// has reports that there are so many bytes from the position on, reading more if it must.
func (s *scanner) has(size int) bool {
	return s.pos+size <= len(s.buffer) || s.fill(size)
}

func (s *scanner) fill(size int) bool {
	if s.recordStart != noRecord && s.offset()+int64(size)-s.recordStart > maxRecordSize {
		s.line = s.recordLine
		s.fail("set `records` under `options:` to the array that holds the rows", "the record is larger than %d MiB", maxRecordSize>>20)
	} else if size > maxRecordSize {
		s.fail("check that its closing quote is not missing", "a value is larger than %d MiB", maxRecordSize>>20)
	}
	if s.pos > 0 {
		s.passed += int64(s.pos)
		s.buffer, s.pos = s.buffer[:copy(s.buffer, s.buffer[s.pos:])], 0
	}
	for !s.ended && len(s.buffer) < size {
		s.buffer = slices.Grow(s.buffer, readSize)
		got, err := s.read(s.buffer[len(s.buffer) : len(s.buffer)+readSize])
		s.buffer, s.ended = s.buffer[:len(s.buffer)+got], err != nil
		if err != nil && !errors.Is(err, io.EOF) {
			s.stop(err)
		}
	}
	return len(s.buffer) >= size
}

// peek skips white space and gives the next byte, or 0 at the end.
func (s *scanner) peek() byte {
	for ; s.has(1); s.pos++ {
		switch c := s.buffer[s.pos]; c {
		case '\n':
			s.line++
		case ' ', '\t', '\r':
		default:
			return c
		}
	}
	return 0
}

// more reports that something but white space is left.
func (s *scanner) more() bool {
	return s.peek() != 0 || s.has(1)
}

func (s *scanner) take(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.pos++
	return true
}

func (s *scanner) expected(what string) {
	const shown = 20
	s.has(shown)
	switch rest := s.buffer[s.pos:]; {
	case len(rest) == 0:
		s.cutShort()
	case slices.Contains(rest[:min(2, len(rest))], 0):
		s.fail(textfile.SetEncoding, "the text is not UTF-8")
	default:
		found := string(rest[:min(len(rest), shown*utf8.UTFMax)])
		s.fail("correct the file; JSON has no comments, text around it, single quotes or commas after the last item", "expected %s, but found %.*q", what, shown, found)
	}
}

func (s *scanner) cutShort() {
	s.fail("the file may be cut short; fetch it again", "the file ends in the middle of a value")
}

// items steps through the array or object that comes next, with the position before each item.
func (s *scanner) items(closer byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		s.pos++
		if s.depth++; s.depth > maxDepth {
			s.fail("flatten the data", "values are nested more than %d deep", maxDepth)
		}
		for i := 0; s.err == nil && !s.take(closer); i++ {
			if i > 0 && !s.take(',') {
				s.expected("a comma or " + string(closer))
			} else if !yield(i) {
				return
			}
		}
		s.depth--
	}
}

// readKey reads a key and its colon. The key is good until the next one is read.
func (s *scanner) readKey() []byte {
	if s.peek() != '"' {
		s.expected("a key in double quotes")
		return nil
	}
	if s.key = append(s.key[:0], s.readString()...); !s.take(':') {
		s.expected("a colon")
	}
	return s.key
}

func (s *scanner) skip() {
	switch s.peek() {
	case '{':
		for range s.items('}') {
			s.readKey()
			s.skip()
		}
	case '[':
		for range s.items(']') {
			s.skip()
		}
	default:
		s.readScalar()
	}
}
