package yamldoc

import (
	"sort"
	"strings"
	"unicode/utf8"

	"penstock/internal/diag"
)

// Written is a scalar as the file has it, with its place. It has no place if the scalar is new.
func (t *Tree) Written() diag.Text {
	if t.from != nil {
		if text, ok := t.from.doc.value(t.from.node).scalar(); ok && text.Value == t.Text {
			return text
		}
	}
	return diag.Text{Value: t.Text}
}

// Covers reports whether an offset of the file lies in the value, or at its key or its dash.
func (t *Tree) Covers(offset int) bool {
	return t.from != nil && t.from.lead <= offset && offset < max(t.from.end, t.from.lead+1)
}

// KeyCovers reports whether an offset lies at the key that the value stands under.
func (t *Tree) KeyCovers(offset int) bool {
	return t.Covers(offset) && t.from.key != nil && offset < t.from.start
}

func (f *File) lineStarts() []int {
	if f.starts == nil {
		for at := f.lineStart(0); at < len(f.text); at = f.nextLine(at) {
			f.starts = append(f.starts, at)
		}
	}
	return f.starts
}

// Lines gives the first and the last line of an entry or an item, from 1.
func (f *File) Lines(t *Tree) (first, last int) {
	if t.from == nil {
		return 0, 0
	}
	return sort.SearchInts(f.lineStarts(), t.from.lead+1), sort.SearchInts(f.lineStarts(), max(t.from.end, t.from.lead+1))
}

// Bounds gives the bytes of a span, as far as its line goes. They are -1 if there is no such line.
func (f *File) Bounds(span diag.Span) (start, end int) {
	if span.Line < 1 || span.Line > len(f.lineStarts()) {
		return -1, -1
	}
	at := f.starts[span.Line-1]
	stop := lineEnd(f.text, at)
	forward := func(characters int) int {
		for ; characters > 0 && at < stop; characters-- {
			_, size := utf8.DecodeRuneInString(f.text[at:])
			at += size
		}
		return at
	}
	if span.Column < 1 {
		return forward(stop - at - len(strings.TrimLeft(f.text[at:stop], " -"))), at
	}
	return forward(span.Column - 1), forward(span.Length)
}

// Within finds the bytes of a scalar's text that some bytes of the file spell. Both are 0 if they spell none.
func (f *File) Within(t *Tree, start, end int) (from, to int) {
	if t.from == nil || t.Kind != Scalar || t.from.spelling() != t.Text {
		return 0, 0
	}
	starts, ends := f.offsets(t.from)
	for offset, r := range t.Text {
		next := offset + utf8.RuneLen(r)
		if at, visible := starts[offset]; visible && at < end && ends[next] > start {
			if to == 0 {
				from = offset
			}
			to = next
		}
	}
	return from, to
}
