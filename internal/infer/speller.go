package infer

import (
	"errors"
	"fmt"

	"penstock/internal/tabular"
)

// Type is a declared type, for values that are converted one at a time.
type Type struct{ declaration }

// TypeOf reads a type's name.
func TypeOf(name string) *Type { return &Type{declare(name)} }

// Kind is Text for a type that is not of numbers, booleans, dates or times.
func (t *Type) Kind() Kind { return t.kind }

// Unsure is the error for a value that can be read two ways. It names the option that settles it.
type Unsure struct{ Reason, Hint string }

func (u *Unsure) Error() string { return u.Reason + "; " + u.Hint }

var errNotBoolean = errors.New("is not true or false")

// Speller reads single values of one column, as its file spells them. Its errors finish a sentence
// that starts with the value. It is not safe for concurrent use.
type Speller struct {
	rules *Rules
	// typedByHand allows thousands separators, and markers for missing values.
	typedByHand bool
	decimal     mark
	doubtful    string // the marks that the file gives no one meaning
	first       order

	number                            number
	markers, grouped, commas, twoWays sighting
	// Line is where the next value is from.
	Line int64
}

// Speller is for values that programs write, which follow no custom but what the options state.
func (r *Rules) Speller() *Speller {
	s := &Speller{rules: r, typedByHand: r.decimal != unknownMark, first: unknownOrder}
	if s.typedByHand {
		s.decimal = r.decimal
	}
	return s
}

// Spellers follow what each column of a file shows, or else what the other columns agree on.
func Spellers(evidence []*Evidence, commaLikely bool) []*Speller {
	usualMark, usualOrder := agreed(evidence)
	spellers := make([]*Speller, len(evidence))
	for i, e := range evidence {
		s := e.rules.Speller()
		if !s.typedByHand {
			s.typedByHand = true
			s.chooseMark(&e.numbers, usualMark, commaLikely)
		}
		if s.first = e.moments.provenOrder(); !e.moments.impossible[dayFirst].seen() && !e.moments.impossible[monthFirst].seen() {
			s.first = usualOrder
		}
		spellers[i] = s
	}
	return spellers
}

// chooseMark does not let a stray 1,5 turn each 1.234 beside it into thousands.
func (s *Speller) chooseMark(e *numberEvidence, usual mark, commaLikely bool) {
	notPoint, notComma := e.readings[point].impossible.count, e.readings[comma].impossible.count
	switch {
	case notPoint > 0 && notComma > 0:
		if s.doubtful = ".,"; commaLikely {
			s.decimal = comma
		}
		return
	case notPoint > 0 || notComma > 0:
		s.decimal = e.provenMark()
	case usual != unknownMark:
		s.decimal = usual
	case commaLikely:
		s.doubtful = ".,"
	default:
		s.doubtful = ","
	}
	if s.decimal == comma && !commaLikely && e.ambiguous.count >= notPoint {
		s.doubtful = ".,"
	}
}

// IsNull reports whether a cell stands for a missing value. Text is missing only if `nulls` says so.
func (s *Speller) IsNull(cell []byte, ofText bool) bool {
	text := Trim(cell)
	switch {
	case len(text) == 0:
		return !ofText
	case len(s.rules.nulls) > 0:
		return s.rules.isNull(text)
	case ofText || !s.typedByHand || !s.rules.isNull(text):
		return false
	}
	s.markers.add(text, s.Line)
	return true
}

// ParseBoolean reads true and false, and the usual words for them.
func ParseBoolean(text []byte) (bool, error) {
	if text = Trim(text); !isOneOf(text, looseBooleans) {
		return false, errNotBoolean
	}
	first := text[0] | 0x20
	return first == 't' || first == 'y' || first == '1', nil
}

// Notes tell what was not taken at face value.
func (s *Speller) Notes(column string) (notes []tabular.Note) {
	note := func(at sighting, format string) {
		if at.seen() {
			notes = append(notes, tabular.Note{Line: at.line, Message: fmt.Sprintf("column %q: "+format, column, at.text)})
		}
	}
	note(s.markers, "read markers such as %q as NULL")
	note(s.grouped, "removed thousands separators, as in %q")
	note(s.commas, "read the comma as a decimal mark, as in %q")
	note(s.twoWays, "read the "+orderNames[s.first%unknownOrder]+" first, as in %q")
	return notes
}
