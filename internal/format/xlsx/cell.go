package xlsx

import (
	"bytes"
	"strconv"
)

type cell struct {
	column int
	kind   kind
	text   []byte
	// placeholder marks a formula whose result is the 0 that some programs write for any.
	placeholder bool
}

func (c *cell) blank() bool {
	return c.kind == absent || c.kind == textual && len(bytes.TrimSpace(c.text)) == 0
}

var generalFormat numberFormat

func (s *rowScanner) readCell(r *row, column int) cell {
	c, format, cellType := cell{column: column}, &generalFormat, byte('n')
	if len(s.book.formats) > 0 {
		format = &s.book.formats[0]
	}
	for name, value, rest := cutAttribute(s.attributes); len(name) > 0; name, value, rest = cutAttribute(rest) {
		switch {
		case len(name) > 1 || len(value) == 0:
		case name[0] == 'r':
			c.column = columnOf(value)
		case name[0] == 's':
			if style, err := strconv.Atoi(string(value)); err == nil && uint(style) < uint(len(s.book.formats)) {
				format = &s.book.formats[style]
			}
		case name[0] == 't' && string(value) == "str":
			cellType = 'i' // like inlineStr, and unlike s
		case name[0] == 't':
			cellType = value[0]
		}
	}
	start, formula := len(r.space), false
	s.value = s.value[:0]
	for depth := s.inside(); s.nextWithin(depth); {
		switch {
		case s.opens("v") && cellType != 'i':
			s.value = s.appendContent(s.value[:0])
		case s.opens("v") && c.kind == absent:
			r.space, c.kind = s.appendText(r.space), textual
		case s.opens("is"):
			r.space, c.kind = s.appendRichText(r.space[:start]), textual
		case s.opens("f"):
			formula = true
		}
	}
	switch value := bytes.TrimSpace(s.value); {
	case c.kind == textual:
	case len(value) == 0 && formula:
		c.kind = uncalculated
	case len(value) == 0:
	case cellType == 's':
		var found bool
		if c.text, found = s.book.strings.find(value); !found && s.err == nil {
			s.err = damaged(r.line, "cell %s refers to a text that is missing", cellName(c.column, r.line))
		}
		c.kind = textual
		return c
	case cellType == 'b':
		r.space, c.kind = strconv.AppendBool(r.space, isTrue(bytes.ToLower(value))), stored
	case cellType == 'e':
		r.space, c.kind = append(r.space, value...), failure
	case cellType == 'd':
		r.space, c.kind = appendISO(r.space, value, format)
	default:
		r.space, c.kind = s.book.appendNumber(r.space, value, format)
		c.placeholder = formula && s.book.uncalculated && string(value) == "0"
	}
	c.text = r.space[start:]
	return c
}
