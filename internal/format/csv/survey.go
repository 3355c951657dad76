package csv

import (
	"bytes"
	"context"
	"errors"
	"io"
	"runtime"
	"sync"
	"unicode/utf8"

	"penstock/internal/infer"
	"penstock/internal/tabular"
)

// maxWorkers is about as many as one goroutine at a time can feed with chunks.
const maxWorkers = 8

// survey is the pass over every row.
func (r *reader) survey(ctx context.Context, l *layout, declared []string) (*findings, error) {
	chunks, err := r.openRows(l)
	if err != nil {
		return nil, err
	}
	defer chunks.close()
	chunks.progress = r.Progress
	count := min(int64(runtime.GOMAXPROCS(0)), maxWorkers, 1+chunks.expectedSize()/int64(r.chunking.size))
	workers := make([]*surveyor, count)
	faults := make([]error, count)
	var group sync.WaitGroup
	for i := range workers {
		group.Go(func() {
			workers[i] = newSurveyor(l, r.rules, declared)
			if faults[i] = workers[i].run(ctx, chunks); faults[i] != nil {
				chunks.stop()
			}
		})
	}
	group.Wait()
	if err := firstFault(faults...); err != nil {
		return nil, err
	}
	all := &findings{oddities: l.skipped}
	for _, w := range workers {
		w.found.oddities, w.found.irregular = w.oddities, w.irregular
		all.merge(&w.found)
	}
	return all, nil
}

// firstFault picks the fault on the earliest line. Chunks go out in order and are always finished,
// so that is the first in the file.
func firstFault(faults ...error) (first error) {
	var firstLine int64
	for _, err := range faults {
		var line int64
		if fault, ok := errors.AsType[*tabular.Error](err); ok {
			line = fault.Line
		}
		if err != nil && (first == nil || line < firstLine) {
			first, firstLine = err, line
		}
	}
	return first
}

// surveyor is one goroutine of the pass.
type surveyor struct {
	*rowFilter
	found findings
}

func newSurveyor(l *layout, rules *infer.Rules, declared []string) *surveyor {
	s := &surveyor{rowFilter: newRowFilter(l)}
	s.found.quotedEmpty = make([]bool, len(declared))
	for _, declaredType := range declared {
		s.found.evidence = append(s.found.evidence, rules.Evidence(declaredType))
	}
	return s
}

func (s *surveyor) run(ctx context.Context, chunks *chunker) error {
	var c chunk
	for {
		var err error
		if c, err = chunks.next(ctx, c.data); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := firstFault(checkText(c.data, c.line, s.newline), s.load(c)); err != nil {
			return err
		}
		if s.longestRow > maxRowSize {
			return rowTooLong(c.line)
		}
		s.found.rows += int64(len(s.rows))
		s.findStrayReturns()
		if chunks.transcoded {
			s.findUndecodable(c)
		}
		for column := range s.found.evidence {
			s.classify(column)
		}
	}
}

// classify goes down one column at a time, which keeps its branches predictable.
func (s *surveyor) classify(column int) {
	evidence, width := s.found.evidence[column], len(s.found.evidence)
	seekBareEmpty := s.layout.quotesAll && !s.found.bareEmpty
	for i := 0; i < len(s.rows); i++ {
		settled := evidence.Settled()
		if settled && !seekBareEmpty {
			return
		}
		if !settled {
			if i += evidence.AddPlain(s.data, s.fields[i*width+column:], width); i == len(s.rows) {
				return
			}
		}
		field := s.field(s.rows[i], column)
		switch text := s.inside(field); {
		case len(field) == 0:
			s.found.bareEmpty = s.found.bareEmpty || column < s.rows[i].width
		case len(text) == 0:
			s.found.quotedEmpty[column] = true
		case settled:
		case len(text) == len(field) || !s.addQuoted(evidence, i*width+column):
			evidence.Add(text, s.rows[i].line)
		}
	}
}

// addQuoted tries the shortcut on the inside of a quoted field.
func (s *surveyor) addQuoted(evidence *infer.Evidence, field int) bool {
	quoted := s.fields[field]
	return evidence.AddPlain(s.data, []infer.Span{{Start: quoted.Start + 1, End: quoted.End - 1}}, 1) == 1
}

// findStrayReturns looks for a '\r' in an unquoted field, where DuckDB would end the row.
func (s *surveyor) findStrayReturns() {
	if s.found.strayReturns || bytes.IndexByte(s.data, '\r') < 0 {
		return
	}
	if s.crlf && !s.lf && !s.quotedBreaks && bytes.Count(s.data, []byte("\r")) == bytes.Count(s.data, []byte("\n")) {
		return
	}
	for _, f := range s.fields {
		if field := s.data[f.Start:f.End]; !s.isQuoted(field) && bytes.IndexByte(field, '\r') >= 0 {
			s.found.strayReturns = true
		}
	}
}

// findUndecodable looks for the character that a decoder puts in place of bytes it does not know.
func (s *surveyor) findUndecodable(c chunk) {
	if i := bytes.IndexRune(c.data, utf8.RuneError); i >= 0 {
		s.found.undecodable.merge(tally{count: 1, line: c.line + int64(bytes.Count(c.data[:i], []byte{s.newline}))})
	}
}
