package csv

import (
	"bytes"
	"context"
	"errors"
	"runtime"
	"sync"
	"unicode/utf8"

	"penstock/internal/grid"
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
	defer chunks.Close()
	chunks.progress = r.Progress
	count := min(int64(runtime.GOMAXPROCS(0)), maxWorkers, 1+chunks.ExpectedSize()/int64(r.chunking.size))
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
	return s.each(ctx, chunks, func() error {
		s.found.rows += int64(len(s.rows))
		s.findStrayBreaks()
		if chunks.Transcoded {
			s.findUndecodable()
		}
		for column := range s.found.evidence {
			s.classify(column)
		}
		return nil
	})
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

// findStrayBreaks looks for the other line end inside fields. Outside quotes DuckDB would end the row there.
func (s *surveyor) findStrayBreaks() {
	other := '\r' + '\n' - s.newline
	if s.found.strayBreaks || bytes.IndexByte(s.data, other) < 0 {
		return
	}
	if s.crlf && !s.lf && !s.quotedBreaks && bytes.Count(s.data, []byte("\r")) == bytes.Count(s.data, []byte("\n")) {
		return
	}
	for _, f := range s.fields {
		if field := s.data[f.Start:f.End]; bytes.IndexByte(field, other) >= 0 {
			s.quotedBreaks = s.quotedBreaks || s.isQuoted(field)
			s.found.strayBreaks = s.found.strayBreaks || !s.isQuoted(field)
		}
	}
}

// findUndecodable looks for the character that a decoder puts in place of bytes it does not know.
func (s *surveyor) findUndecodable() {
	if i := bytes.IndexRune(s.data[:s.at], utf8.RuneError); i >= 0 {
		line := s.line - int64(bytes.Count(s.data[i:s.at-1], []byte{s.newline})) - 1
		s.found.undecodable.Merge(grid.Tally{Count: 1, Line: line})
	}
}
