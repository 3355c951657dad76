package infer

import (
	"bytes"
	"math/bits"
)

// cellEvidence follows the values that a file could have stored as numbers, but stored as text.
type cellEvidence struct {
	first    sighting
	scales   uint64   // a bit for each number of characters after a point or comma
	lastZero sighting // a fraction that ends in 0
	ornate   sighting // has a plus sign or an exponent
}

// AddText is Add for a file that tells text from numbers, where a text's spelling may be the point.
func (e *Evidence) AddText(text []byte, line int64) {
	e.Add(text, line)
	if text = Trim(text); len(text) == 0 || e.rules.isNull(text) {
		return
	}
	scale := 0
	if at := bytes.LastIndexAny(text, ".,"); at >= 0 {
		scale = min(len(text)-at-1, 63)
	}
	e.cells.scales |= 1 << scale
	// Three digits may be thousands.
	if scale != 0 && scale != 3 && text[len(text)-1] == '0' {
		e.cells.lastZero.add(text, line)
	}
	if bytes.ContainsAny(text, "+eE") {
		e.cells.ornate.add(text, line)
	}
}

func (e *cellEvidence) merge(other cellEvidence) {
	e.scales |= other.scales
	e.lastZero.merge(other.lastZero)
	e.ornate.merge(other.ornate)
}

// lostSpelling finds a text such as 12E3, or 1.10 beside 1.1, in a column that nothing else shows
// to be of numbers.
func (e *Evidence) lostSpelling() (lost sighting) {
	if e.stored != nil || e.declared.name != "" || e.rules.decimal != unknownMark {
		return lost
	}
	if lost = e.cells.ornate; bits.OnesCount64(e.cells.scales) > 1 {
		lost.merge(e.cells.lastZero)
	}
	return lost
}
