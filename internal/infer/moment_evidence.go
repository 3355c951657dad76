package infer

import "slices"

const microsecondDigits = 6

// momentEvidence follows the dates and times of a column.
type momentEvidence struct {
	spellings     []spelling
	respelled     sighting // not ISO 8601
	twoWays       sighting // day and month are both numbers, before the year
	impossible    [unknownOrder]sighting
	clocked       sighting
	zoned, local  sighting
	tooPrecise    sighting
	longFractions bool     // a second has more than six digits, if only zeros
	misfit        sighting // values that the declared type would change

	latest         string // the last value's date format
	plainDays      bool   // AddPlain may take ISO dates
	plainTimestamp string // and timestamps of this one's form
}

func (e *momentEvidence) add(m moment, text []byte, line int64, declared *declaration) {
	e.latest = m.date
	e.addSpelling(m.spelling)
	if !m.isISO() {
		e.respelled.add(text, line)
	}
	if m.date != "%d.%m.%y" && monthFirstFormats[m.date] != "" {
		e.twoWays.add(text, line)
	}
	for first, impossible := range m.impossible {
		if impossible {
			e.impossible[first].add(text, line)
		}
	}
	if hasClock(m.spelling) {
		e.clocked.add(text, line)
	}
	if m.zoned {
		e.zoned.add(text, line)
	} else {
		e.local.add(text, line)
	}
	e.longFractions = e.longFractions || m.fractionSize > microsecondDigits
	if m.precision > microsecondDigits {
		e.tooPrecise.add(text, line)
	}
	if declared.name != "" && !declared.holdsMoment(m) {
		e.misfit.add(text, line)
	}
	if m.date == isoDate && declared.scale <= microsecondDigits {
		e.allowShortcut(m, text, declared)
	}
}

func (e *momentEvidence) allowShortcut(m moment, text []byte, declared *declaration) {
	const clockStart = len("2006-01-02 ")
	if m.clock == "" {
		e.plainDays = true
		return
	}
	finest := microsecondDigits
	if declared.name != "" {
		finest = min(finest, declared.scale)
	}
	padded := len(text) > clockStart+5 && text[clockStart-1] == m.joint[0] && text[clockStart+2] == ':'
	if e.plainTimestamp == "" && padded && m.isISO() && m.clock != ":%M" && m.fractionSize <= finest && !declared.dateOnly {
		e.plainTimestamp = string(text)
	}
}

func (e *momentEvidence) addSpelling(s spelling) {
	if !slices.Contains(e.spellings, s) {
		e.spellings = append(e.spellings, s)
	}
}

func (e *momentEvidence) merge(other *momentEvidence) {
	for _, s := range other.spellings {
		e.addSpelling(s)
	}
	for first := range e.impossible {
		e.impossible[first].merge(other.impossible[first])
	}
	e.respelled.merge(other.respelled)
	e.twoWays.merge(other.twoWays)
	e.clocked.merge(other.clocked)
	e.zoned.merge(other.zoned)
	e.local.merge(other.local)
	e.longFractions = e.longFractions || other.longFractions
	e.tooPrecise.merge(other.tooPrecise)
	e.misfit.merge(other.misfit)
}

// provenOrder gives the only order in which every value is a date.
func (e *momentEvidence) provenOrder() order {
	notDay, notMonth := e.impossible[dayFirst].seen(), e.impossible[monthFirst].seen()
	switch {
	case notDay == notMonth:
		return unknownOrder
	case notMonth:
		return dayFirst
	default:
		return monthFirst
	}
}
