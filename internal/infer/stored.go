package infer

var storedRules = &Rules{decimal: point}

// AddStored takes in a number, boolean, date or time that the file stores as such, spelled as SQL
// spells it. No option bears on it and it needs a cast alone, so Column.Convert is not for it.
func (e *Evidence) AddStored(text []byte, line int64) {
	if stored := e.storedPart(); stored.AddPlain(text, []Span{{End: uint32(len(text))}}, 1) == 0 {
		stored.Add(text, line)
	}
}

// AddDuration is AddStored for a length of time, such as 255:10:10.
func (e *Evidence) AddDuration(text []byte, line int64) {
	e.storedPart().kinds[Duration].add(text, line)
}

func (e *Evidence) storedPart() *Evidence {
	if e.stored == nil {
		e.stored = &Evidence{rules: storedRules, declared: e.declared, shortcuts: true}
	}
	return e.stored
}

// countStored lets the stored values count toward the column's kind.
func (e *Evidence) countStored() {
	if e.cells.scales != 0 {
		e.cells.first = e.otherThan(Missing)
	}
	if e.stored == nil {
		return
	}
	for kind, s := range e.stored.kinds {
		e.kinds[kind].merge(s)
	}
	// Beside 25:00, the time 09:30 is a duration too.
	if e.kinds[Duration].seen() && !e.moments.respelled.seen() {
		e.kinds[Duration].merge(e.kinds[Time])
		e.kinds[Time] = sighting{}
	}
}

func (e *Evidence) storesOnly(kind Kind) bool {
	return e.stored == nil || !e.stored.otherThan(kind).seen()
}

// with gives the evidence of the written and the stored moments together.
func (e *momentEvidence) with(stored *Evidence) *momentEvidence {
	if stored == nil {
		return e
	}
	var both momentEvidence
	both.merge(e)
	both.merge(&stored.moments)
	return &both
}
