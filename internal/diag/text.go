package diag

import (
	"fmt"
	"slices"
	"sort"
	"strings"
)

// Text is a string that remembers where its parts were written, through slicing, templating and
// splicing. That is how an error in generated SQL points at the user's own line.
type Text struct {
	Value  string
	pieces []piece
}

// piece maps Value from start, up to the next piece, to bytes from..to of an origin.
type piece struct {
	start    int
	origin   *origin
	from, to int
	verbatim bool // byte for byte; otherwise the piece was generated from that whole range
}

// Written is value as it stands in a file, beginning at or after a line and column.
func Written(value string, file *Document, line, column int) Text {
	from := &origin{value: value, file: file, line: line, column: column}
	return Text{Value: value, pieces: []piece{{origin: from, to: len(value), verbatim: true}}}
}

// Argument is text that the caller passed, shown in messages under a label such as "--filter".
func Argument(label, value string) Text {
	return Written(value, NewDocument(label, value), 1, 1)
}

// In makes the problems in t, and in all that is made from it, name a part of their node.
func (t Text) In(part string) Text {
	t.pieces = slices.Clone(t.pieces)
	for i, p := range t.pieces {
		if p.origin != nil {
			named := *p.origin
			named.part, t.pieces[i].origin = part, &named
		}
	}
	return t
}

// Slice is Value[start:end].
func (t Text) Slice(start, end int) Text {
	slice := Text{Value: t.Value[start:end]}
	first := max(sort.Search(len(t.pieces), func(i int) bool { return t.pieces[i].start > start })-1, 0)
	for i := first; i < len(t.pieces) && (i == first || t.pieces[i].start < end); i++ {
		p := t.pieces[i]
		if p.verbatim {
			p.to = min(p.to, p.from+end-p.start)
			p.from = min(p.to, p.from+max(start-p.start, 0))
		}
		p.start = max(p.start-start, 0)
		slice.pieces = append(slice.pieces, p)
	}
	return slice
}

// Becomes is text generated from t. Problems in it are shown at t.
func (t Text) Becomes(value string) Text {
	return Text{Value: value, pieces: []piece{t.extent()}}
}

// Format fills each %s of layout with a part. Problems in the layout itself are shown at t.
func (t Text) Format(layout string, parts ...Text) Text {
	var b Builder
	for i, fixed := range strings.Split(layout, "%s") {
		if i > 0 {
			b.Add(parts[i-1])
		}
		b.Add(t.Becomes(fixed))
	}
	return b.Text()
}

// Join puts the separator between the texts.
func Join(texts []Text, separator string) Text {
	var b Builder
	for i, text := range texts {
		if i > 0 {
			b.Add(text.Becomes(separator))
		}
		b.Add(text)
	}
	return b.Text()
}

// extent is the range that t covers of the first origin in it. The origin is nil if there is none.
func (t Text) extent() piece {
	var whole piece
	for _, p := range t.pieces {
		if whole.origin == nil {
			whole.origin, whole.from = p.origin, p.from
		}
		if p.origin == whole.origin {
			whole.to = max(whole.to, p.to)
		}
	}
	return whole
}

// Span is where t was written.
func (t Text) Span() Span {
	whole := t.extent()
	if whole.origin == nil {
		return Span{}
	}
	return whole.origin.span(whole.from, whole.to)
}

// Errorf makes a diagnostic at t.
func (t Text) Errorf(code Code, format string, args ...any) *Diagnostic {
	return &Diagnostic{Code: code, Span: t.Span(), Message: fmt.Sprintf(format, args...)}
}

// Builder joins texts.
type Builder struct {
	value  strings.Builder
	pieces []piece
}

// Add appends t.
func (b *Builder) Add(t Text) {
	if t.Value == "" {
		return
	}
	if len(t.pieces) == 0 {
		t.pieces = []piece{{}} // or the piece before would claim it
	}
	for _, p := range t.pieces {
		p.start += b.value.Len()
		b.pieces = append(b.pieces, p)
	}
	b.value.WriteString(t.Value)
}

// Text is what has been added so far.
func (b *Builder) Text() Text {
	return Text{Value: b.value.String(), pieces: b.pieces}
}
