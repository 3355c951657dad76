package infer

import "slices"

// Kind is the broad class of one value.
type Kind int

// The kinds. A Code is digits that a number would spoil, such as 00731. Only a
// stored value can be a Duration.
const (
	Text Kind = iota
	Code
	Number
	Boolean
	Date
	Time
	Duration
	Missing
)

// fewOddValues is how many values may spoil a column before it counts as plain text.
const fewOddValues = 100

// Evidence is what the values of one column have shown. It is not safe for concurrent use.
type Evidence struct {
	rules     *Rules
	declared  declaration
	shortcuts bool // no option gives plain numbers and dates another meaning

	kinds     [Missing + 1]sighting
	markers   []string // the spellings of the missing values, sorted
	padded    sighting
	numbers   numberEvidence
	moments   momentEvidence // in the usual spellings
	formatted momentEvidence // in the date_format
	deviant   sighting       // not in the date_format
	stored    *Evidence      // of the values that came with a type
	cells     cellEvidence
}

// Add takes in a value. A reader leaves out its own NULLs, and adds values in the order of their lines.
func (e *Evidence) Add(text []byte, line int64) {
	trimmed := Trim(text)
	if len(trimmed) == 0 || e.rules.isNull(trimmed) {
		e.kinds[Missing].add(trimmed, line)
		e.addMarker(string(trimmed))
		return
	}
	if len(trimmed) < len(text) {
		e.padded.add(text, line)
	}
	kind := e.classify(trimmed, line)
	if e.rules.dateFormat != "" {
		if m, ok := parseFormatted(trimmed, e.rules.dateFormat); ok {
			e.formatted.add(m, trimmed, line, &e.declared)
			if kind <= Code {
				kind = Date
			}
		} else {
			e.deviant.add(trimmed, line)
		}
	}
	e.kinds[kind].add(trimmed, line)
}

func (e *Evidence) classify(text []byte, line int64) Kind {
	if isOneOf(text, e.declared.booleans()) {
		return Boolean
	}
	if e.rules.decimal == unknownMark && isAddress(text) {
		return Text
	}
	if kind := e.numbers.add(text, line, &e.declared); kind != Text {
		return kind
	}
	m, ok := parseMoment(text, e.moments.latest)
	if !ok {
		return Text
	}
	e.moments.add(m, text, line, &e.declared)
	if m.date == "" {
		return Time
	}
	return Date
}

func (e *Evidence) addMarker(marker string) {
	if i, found := slices.BinarySearch(e.markers, marker); !found {
		e.markers = slices.Insert(e.markers, i, marker)
	}
}

// Settled reports that no further value can change the outcome, so a reader may stop adding them.
func (e *Evidence) Settled() bool {
	if e.declared.name != "" && e.declared.kind == Text {
		return true
	}
	return e.kinds[Text].count+e.kinds[Code].count > fewOddValues
}

// Empty reports that no value was added.
func (e *Evidence) Empty() bool {
	return e.stored == nil && e.values() == 0 && !slices.ContainsFunc(e.markers, func(m string) bool { return m != "" })
}

// Merge adds the evidence from another part of the same column.
func (e *Evidence) Merge(other *Evidence) {
	for kind := range e.kinds {
		e.kinds[kind].merge(other.kinds[kind])
	}
	for _, marker := range other.markers {
		e.addMarker(marker)
	}
	e.padded.merge(other.padded)
	e.numbers.merge(&other.numbers)
	e.moments.merge(&other.moments)
	e.formatted.merge(&other.formatted)
	e.deviant.merge(other.deviant)
	e.cells.merge(other.cells)
	if other.stored != nil {
		e.storedPart().Merge(other.stored)
	}
}

// Clone makes a copy that shares nothing which can change. That of nil is nil.
func (e *Evidence) Clone() *Evidence {
	if e == nil {
		return nil
	}
	own := *e
	own.markers, own.stored, own.numbers.scratch = slices.Clone(e.markers), e.stored.Clone(), number{}
	own.moments.spellings, own.formatted.spellings = slices.Clone(e.moments.spellings), slices.Clone(e.formatted.spellings)
	return &own
}

// KindOf classifies one value on its own.
func (r *Rules) KindOf(text []byte) Kind {
	e := Evidence{rules: r}
	e.Add(text, 0)
	return e.commonest()
}

func (e *Evidence) values() int64 {
	var total int64
	for _, s := range e.kinds[:Missing] {
		total += s.count
	}
	return total
}

func (e *Evidence) commonest() Kind {
	best, most := Missing, int64(0)
	for kind, s := range e.kinds[:Missing] {
		if s.count > most {
			best, most = Kind(kind), s.count
		}
	}
	return best
}

// otherThan sums up the values of every kind but one.
func (e *Evidence) otherThan(kind Kind) sighting {
	var others sighting
	for k, s := range e.kinds[:Missing] {
		if Kind(k) != kind {
			others.merge(s)
		}
	}
	return others
}
