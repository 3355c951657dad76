package fit

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"sync"

	"penstock/internal/infer"
	"penstock/internal/tabular"
)

const readSize = 64 << 10

// stream finds the rows in JSON text, of which it holds little more than one.
type stream struct {
	checker
	from io.Reader
	// line is that of the byte at counted.
	line    int64
	counted int
	// item is the position of the next row in the array that is open, or -1.
	item int
}

var streams = sync.Pool{New: func() any { return new(stream) }}

// JSON checks objects that stand alone or in arrays, laid out in any way. A fault in the text, which
// ends the reading, is a *tabular.Error. Of the options, only the date format counts.
func (t *Table) JSON(from io.Reader, options tabular.Options, sink Sink) error {
	return t.jsonFrom(1, from, options, sink)
}

func (t *Table) jsonFrom(line int64, from io.Reader, options tabular.Options, sink Sink) error {
	s := streams.Get().(*stream)
	data, out, states := s.data[:0], s.out, s.states
	*s = stream{from: from, line: line, item: -1}
	s.data, s.out, s.states = data, out, states
	defer func() {
		if s.from, s.sink = nil, nil; cap(s.data)+cap(s.out) <= 8*readSize {
			streams.Put(s)
		}
	}()
	if err := s.start(t, options, sink); err != nil {
		return err
	}
	const mark = "\ufeff"
	for len(s.data) < len(mark) && !s.final {
		if err := s.fill(); err != nil {
			return err
		}
	}
	if bytes.HasPrefix(s.data, []byte(mark)) {
		s.at = len(mark)
	}
	return s.run()
}

// Records gives a function that checks one whole JSON value at a time.
func (t *Table) Records(options tabular.Options, sink Sink) (func(line int64, record []byte) error, error) {
	s := &stream{}
	return func(line int64, record []byte) error {
		s.data, s.at, s.depth, s.final, s.line, s.counted = record, 0, 0, true, line, 0
		return s.nextRow()
	}, s.start(t, options, sink)
}

func (c *checker) start(t *Table, options tabular.Options, sink Sink) error {
	rules, err := infer.NewRules(tabular.Options{DateFormat: options.DateFormat})
	if err == nil {
		c.Table, c.sink, c.plain, c.hasDateFormat = t, sink, rules.Speller(), options.DateFormat != ""
		c.speller = c.plain
	}
	return err
}

func (s *stream) run() error {
	for {
		if s.peek(); s.at == len(s.data) && s.final && s.item < 0 {
			return nil
		}
		start := s.at
		err := s.step()
		if err == nil {
			continue
		}
		fault, isBroken := errors.AsType[*broken](err)
		switch short := errors.Is(err, errShort); {
		case isBroken:
			return &tabular.Error{Line: s.lineAt(s.at), Message: fault.message,
				Hint: "correct the JSON, which has no comments, text around it, single quotes or commas after the last item"}
		case short && s.final:
			return &tabular.Error{Line: s.lineAt(len(bytes.TrimRight(s.data, " \t\r\n"))), Message: err.Error(), Hint: "it may have been cut short"}
		case short && len(s.data)-start > MaxRow:
			return tooLarge(s.lineAt(start))
		case short:
			s.at = start
			err = s.fill()
		}
		if err != nil {
			return err
		}
	}
}

// step reads a row or a bracket. If it runs short, it has changed nothing but the cursor.
func (s *stream) step() error {
	if s.depth = 0; s.item < 0 {
		if s.peek() != '[' {
			return s.nextRow()
		}
		s.item = 0
		return s.enter()
	}
	s.depth = 1
	more, err := s.next(s.item, ']')
	switch {
	case err != nil:
	case !more:
		s.item = -1
	default:
		if err = s.nextRow(); err == nil {
			s.item++
		}
	}
	return err
}

func (s *stream) nextRow() error {
	s.peek()
	start, depth := s.at, s.depth
	err := s.convertRow()
	if err == nil && s.at-start <= MaxRow {
		return s.accept(s.lineAt(start))
	}
	reason, isMisfit := errors.AsType[*misfit](err)
	if isMisfit {
		s.at, s.depth = start, depth
		err = s.skip()
	}
	switch {
	case errors.Is(err, ErrTooLarge), err == nil && s.at-start > MaxRow:
		return tooLarge(s.lineAt(start))
	case err != nil:
		return err
	}
	return s.reject(s.lineAt(start), reason, s.data[start:s.at])
}

func (c *checker) convertRow() error {
	c.out, c.states = c.out[:0], c.states[:0]
	if c.peek() != '{' {
		return misfitf("the row is not an object")
	}
	if err := c.object(&c.row); err != nil {
		return err
	}
	return c.checkKey()
}

func (s *stream) lineAt(at int) int64 {
	if at > s.counted {
		s.line, s.counted = s.line+int64(bytes.Count(s.data[s.counted:at], []byte("\n"))), at
	}
	return s.line
}

// fill drops what has been read. It at least doubles the rest, so that a long row is tried few times.
func (s *stream) fill() error {
	s.lineAt(s.at)
	s.data, s.at, s.counted = s.data[:copy(s.data, s.data[s.at:])], 0, 0
	size := len(s.data) + max(readSize, min(len(s.data), MaxRow-len(s.data)))
	s.data = slices.Grow(s.data, size-len(s.data))
	for len(s.data) < size && !s.final {
		got, err := s.from.Read(s.data[len(s.data):size])
		if s.data, s.final = s.data[:len(s.data)+got], err != nil; err != nil && err != io.EOF {
			return err
		}
	}
	return nil
}
