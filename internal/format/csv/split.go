package csv

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"

	"penstock/internal/infer"
	"penstock/internal/tabular"
)

// block is how many bytes are searched for delimiters at once. Buffers keep that much spare capacity.
const block = 64

// span is where a field lies in a chunk, quotes included.
func span(start, end int) infer.Span {
	return infer.Span{Start: uint32(start), End: uint32(end)}
}

// row is a range of a splitter's fields.
type row struct {
	first, width int
	line         int64
}

// quoteError is a fault that another style of quoting may explain.
type quoteError struct{ error }

func (e quoteError) Unwrap() error { return e.error }

func badQuote(line int64, message string) error {
	return quoteError{&tabular.Error{
		Line: line, Message: message,
		Hint: "put the field in quotes and double each quote inside it, or set `delimiter` if it was misjudged",
	}}
}

// splitter cuts a chunk into rows and fields.
type splitter struct {
	dialect
	data      []byte
	at        int
	line      int64
	nextQuote int
	fields    []infer.Span

	oddities
}

// oddities are what a splitter has met that DuckDB has to be told of, or cannot parse.
type oddities struct {
	lf, crlf     bool // the line ends
	looseQuotes  bool // spaces outside quotes, or a quote inside an unquoted field
	quotedBreaks bool
	longestRow   int
}

func (s *splitter) reset(data []byte, line int64) {
	s.data, s.at, s.line, s.nextQuote, s.fields = data, 0, line, -1, s.fields[:0]
}

func (s *splitter) field(r row, column int) []byte {
	f := s.fields[r.first+column]
	return s.data[f.Start:f.End]
}

// next splits the row at s.at.
func (s *splitter) next() (row, error) {
	r := row{first: len(s.fields), line: s.line}
	data, start, at := s.data, s.at, s.at
	lineEnd := find(data, at, s.newline)
	for {
		if s.nextQuote < at {
			s.nextQuote = find(data, at, s.quote)
		}
		stop := min(lineEnd, s.nextQuote)
		if at < stop {
			start = s.splitUnquoted(start, at, stop, r.first+maxColumns)
		}
		if len(s.fields)-r.first >= maxColumns {
			return r, &tabular.Error{
				Line: r.line, Message: fmt.Sprintf("the row has more than %d fields, which is the limit", maxColumns),
				Hint: "set `delimiter` if it was misjudged",
			}
		}
		if stop == lineEnd {
			s.fields = append(s.fields, span(start, s.endLine(start, lineEnd)))
			break
		}
		if at = stop + 1; stop > start {
			if s.looseQuotes = true; !s.opensField(data, stop) {
				continue
			}
		}
		closing := s.closingQuote(data, stop)
		if closing == len(data) {
			return r, badQuote(s.line, "a quote opens a field and is never closed")
		}
		if closing > lineEnd {
			s.line += int64(bytes.Count(data[stop:closing], []byte{s.newline}))
			s.quotedBreaks, lineEnd = true, find(data, closing, s.newline)
		}
		s.fields = append(s.fields, span(stop, closing+1))
		for at = closing + 1; at < lineEnd && data[at] == ' ' && s.delimiter != ' '; at++ {
			s.looseQuotes = true
		}
		if at == lineEnd || data[at] != s.delimiter {
			if s.endLine(at, lineEnd) > at {
				return r, badQuote(r.line, "a quoted field goes on after its closing quote")
			}
			break
		}
		at++
		start = at
	}
	r.width = len(s.fields) - r.first
	s.longestRow = max(s.longestRow, lineEnd-s.at)
	s.at, s.line = min(lineEnd+1, len(data)), s.line+1
	if s.padded {
		s.trimFields(r)
	}
	return r, nil
}

// endLine notes the kind of line end, and gives where the text before it ends.
func (s *splitter) endLine(start, lineEnd int) int {
	end := lineEnd
	for end > start && s.data[end-1] == '\r' {
		end--
	}
	if ended := lineEnd < len(s.data); end < lineEnd {
		// Any other number of returns counts as a mix of line ends.
		s.crlf, s.lf = true, s.lf || !ended || end < lineEnd-1
	} else if ended {
		s.lf = true
	}
	return end
}

// splitUnquoted adds the fields that end between at and stop, and gives the start of the next one.
func (s *splitter) splitUnquoted(start, at, stop, maxFields int) int {
	pattern := uint64(s.delimiter) * eachByte
	fields := s.fields
	for ; at < stop && len(fields) < maxFields; at += block {
		found := matches((*[block]byte)(s.data[at:at+block]), pattern)
		if left := stop - at; left < block {
			found &= 1<<(left&(block-1)) - 1
		}
		count := len(fields)
		fields = slices.Grow(fields, block)[:count+bits.OnesCount64(found)]
		added := fields[count:]
		for i := range added {
			end := at + bits.TrailingZeros64(found)
			added[i] = span(start, end)
			start, found = end+1, found&(found-1)
		}
	}
	s.fields = fields
	return start
}

const eachByte = 0x0101010101010101

// matches gives a bit for each byte that equals the one repeated in the pattern.
func matches(data *[block]byte, pattern uint64) uint64 {
	word := func(i int) uint64 {
		const low = 0x7f * eachByte
		differences := binary.LittleEndian.Uint64(data[i:]) ^ pattern
		return ^((differences&low + low) | differences | low) * 0x0002040810204081 >> 56 << i
	}
	return word(0) | word(8) | word(16) | word(24) | word(32) | word(40) | word(48) | word(56)
}

func (s *splitter) trimFields(r row) {
	for i := r.first; i < len(s.fields); i++ {
		f := &s.fields[i]
		for f.Start < f.End && s.data[f.Start] == ' ' {
			f.Start++
		}
		for f.Start < f.End && s.data[f.End-1] == ' ' {
			f.End--
		}
	}
}
