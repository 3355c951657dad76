package csv

import (
	"bytes"
	"context"
	"errors"
	"io"
	"runtime"
	"slices"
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
	evidence := s.found.evidence[column]
	if evidence.Settled() && (s.found.bareEmpty || !s.layout.quotesAll) {
		return
	}
	const batch = 256
	for rows := range slices.Chunk(s.rows, batch) {
		settled := evidence.Settled()
		for _, r := range rows {
			if column >= r.width {
				continue
			}
			field := s.field(r, column)
			if len(field) == 0 {
				s.found.bareEmpty = true
			} else if field = s.inside(field); len(field) == 0 {
				s.found.quotedEmpty[column] = true
			} else if !settled {
				evidence.Add(field, r.line)
			}
		}
	}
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
		if field := s.data[f.start:f.end]; !s.isQuoted(field) && bytes.IndexByte(field, '\r') >= 0 {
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
