package infer

import "slices"

// numberEvidence follows a column's numbers under both decimal marks, since 1,234 fits either.
type numberEvidence struct {
	readings      [unknownMark]numberReading
	integerDigits int // the longest value that is only digits
	ambiguous     sighting
	typeset       bool

	plainIntegers, plainFractions bool // AddPlain may take these
	scratch                       number
}

// numberReading is the evidence under one decimal mark.
type numberReading struct {
	wholeDigits, scale int
	groups             uint // a bit for each of groupMarks that was seen
	fractional         sighting
	grouped            sighting
	beyondBigint       sighting
	scientific         bool
	beyondDouble       sighting
	impossible         sighting // numbers only under the other mark
	misfit             sighting // values that the declared type would change
}

// add takes in text if it is a number, and gives its kind.
func (e *numberEvidence) add(text []byte, line int64, declared *declaration) Kind {
	if isOneOf(text, infinities) {
		for i := range e.readings {
			e.readings[i].addInfinity(text, line, declared)
		}
		return Number
	}
	var fits [unknownMark]bool
	n, marked := &e.scratch, false
	for decimal := range unknownMark {
		if !n.parse(text, decimal) {
			continue
		}
		if n.isCode() && declared.kind != Number {
			return Code
		}
		fits[decimal], marked = true, marked || n.group == decimalMarks[1-decimal]
		e.typeset = e.typeset || n.typeset
		e.readings[decimal].add(n, decimal, text, line, declared)
	}
	switch {
	case !fits[point] && !fits[comma]:
		return Text
	case !fits[point]:
		e.readings[point].impossible.add(text, line)
	case !fits[comma]:
		e.readings[comma].impossible.add(text, line)
		e.plainFractions = e.readings[point].fractional.seen() && declared.holds(doubleDigits, doubleDigits)
	case marked:
		e.ambiguous.add(text, line)
	}
	e.plainIntegers = declared.holds(doubleDigits, 0)
	return Number
}

func (r *numberReading) add(n *number, decimal mark, text []byte, line int64, declared *declaration) {
	r.wholeDigits = max(r.wholeDigits, n.whole+n.exponent)
	r.scale = max(r.scale, len(n.digits)-n.whole-n.exponent)
	r.scientific = r.scientific || n.scientific
	if n.fractional {
		r.fractional.add(text, line)
	} else if n.whole > doubleDigits && !n.within(bigint) {
		r.beyondBigint.add(text, line)
	}
	if n.group != "" {
		r.groups |= 1 << slices.Index(groupMarks[decimal], n.group)
		r.grouped.add(text, line)
	}
	if !r.beyondDouble.seen() && !n.survives(64) {
		r.beyondDouble.add(text, line)
	}
	if declared.kind == Number && !declared.holdsNumber(n) {
		r.misfit.add(text, line)
	}
}

func (r *numberReading) addInfinity(text []byte, line int64, declared *declaration) {
	r.wholeDigits = max(r.wholeDigits, decimalDigits+1)
	r.fractional.add(text, line)
	if declared.kind == Number && declared.floatBits == 0 {
		r.misfit.add(text, line)
	}
}

func (e *numberEvidence) merge(other *numberEvidence) {
	e.integerDigits = max(e.integerDigits, other.integerDigits)
	e.ambiguous.merge(other.ambiguous)
	e.typeset = e.typeset || other.typeset
	for i := range e.readings {
		e.readings[i].merge(&other.readings[i])
	}
}

func (r *numberReading) merge(other *numberReading) {
	r.wholeDigits, r.scale = max(r.wholeDigits, other.wholeDigits), max(r.scale, other.scale)
	r.groups |= other.groups
	r.scientific = r.scientific || other.scientific
	r.fractional.merge(other.fractional)
	r.grouped.merge(other.grouped)
	r.beyondBigint.merge(other.beyondBigint)
	r.beyondDouble.merge(other.beyondDouble)
	r.impossible.merge(other.impossible)
	r.misfit.merge(other.misfit)
}

// under gives the evidence if the decimal mark is the given one.
func (e *numberEvidence) under(decimal mark) *numberReading {
	r := e.readings[decimal]
	r.wholeDigits = max(r.wholeDigits, e.integerDigits)
	return &r
}

// provenMark gives the only decimal mark under which every value is a number.
func (e *numberEvidence) provenMark() mark {
	notPoint, notComma := e.readings[point].impossible.seen(), e.readings[comma].impossible.seen()
	switch {
	case notPoint == notComma:
		return unknownMark
	case notComma:
		return point
	default:
		return comma
	}
}
