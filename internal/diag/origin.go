package diag

import (
	"strings"
	"sync"
	"unicode"
)

// Document is a file's text, for showing its lines.
type Document struct {
	Path  string
	lines func() []string
}

// NewDocument keeps content under the path that messages show.
func NewDocument(path, content string) *Document {
	return &Document{Path: path, lines: sync.OnceValue(func() []string { return strings.Split(content, "\n") })}
}

// At is the span of one character.
func (d *Document) At(line, column int) Span {
	span := Span{File: d.Path, Line: line, Column: column, Length: 1}
	if lines := d.lines(); line >= 1 && line <= len(lines) {
		span.Source = lines[line-1]
		if strings.HasPrefix(d.Path, "sources/") || strings.Contains(span.Source, "://") {
			span.Source = Masked(span.Source)
		}
	}
	return span
}

// origin is a string value and the place in a file at which it starts.
type origin struct {
	value        string
	file         *Document
	line, column int
	part         string
}

// span finds value[from:to] in the file. YAML folds, indents and quotes a value, but keeps its
// visible characters in order, so each is matched to its next occurrence.
func (o *origin) span(from, to int) Span {
	found := o.file.At(o.line, o.column)
	started := false
	at := cursor{lines: o.file.lines(), line: o.line, column: o.column - 1}
	for offset, r := range o.value {
		if unicode.IsSpace(r) {
			continue
		}
		if (started && offset >= to) || !at.seek(r) {
			break
		}
		switch {
		case !started:
			found, started = o.file.At(at.line, at.column), offset >= from
		case at.line == found.Line:
			found.Length = at.column - found.Column + 1
		}
	}
	found.Part = o.part
	return found
}

// cursor stands on a character of a file.
type cursor struct {
	lines        []string
	runes        []rune
	line, column int
}

// seek moves to the next r.
func (c *cursor) seek(r rune) bool {
	for ; c.line >= 1 && c.line <= len(c.lines); c.line, c.column, c.runes = c.line+1, 0, nil {
		if c.runes == nil {
			c.runes = []rune(c.lines[c.line-1])
		}
		for c.column = max(c.column, 0); c.column < len(c.runes); {
			c.column++
			if c.runes[c.column-1] == r {
				return true
			}
		}
	}
	return false
}
