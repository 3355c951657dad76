package infer

import "fmt"

// sighting counts the values of some sort and keeps the first.
type sighting struct {
	count int64
	input int // which of several files
	line  int64
	text  string
}

func (s *sighting) add(text []byte, line int64) {
	if s.count == 0 {
		s.line, s.text = line, fmt.Sprintf("%.60s", text)
	}
	s.count++
}

func (s *sighting) merge(other sighting) {
	if other.seen() && (!s.seen() || other.before(*s)) {
		s.input, s.line, s.text = other.input, other.line, other.text
	}
	s.count += other.count
}

func (s sighting) seen() bool {
	return s.count > 0
}

func (s sighting) before(other sighting) bool {
	return s.input < other.input || s.input == other.input && s.line < other.line
}

// belongTo marks every sighting with the file that it was made in.
func (e *Evidence) belongTo(input int) {
	mark := func(sightings ...*sighting) {
		for _, s := range sightings {
			s.input = input
		}
	}
	mark(&e.padded, &e.deviant, &e.numbers.ambiguous, &e.cells.lastZero, &e.cells.ornate)
	for kind := range e.kinds {
		mark(&e.kinds[kind])
	}
	for i := range e.numbers.readings {
		r := &e.numbers.readings[i]
		mark(&r.fractional, &r.grouped, &r.beyondBigint, &r.beyondDouble, &r.impossible, &r.misfit)
	}
	for _, m := range []*momentEvidence{&e.moments, &e.formatted} {
		mark(&m.respelled, &m.twoWays, &m.impossible[dayFirst], &m.impossible[monthFirst])
		mark(&m.clocked, &m.zoned, &m.local, &m.tooPrecise, &m.misfit)
	}
	if e.stored != nil {
		e.stored.belongTo(input)
	}
}
