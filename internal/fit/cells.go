package fit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"penstock/internal/diag"
	"penstock/internal/grid"
	"penstock/internal/infer"
	"penstock/internal/tabular"
)

// Cells is a grid.Walker that checks each row.
type Cells struct {
	checker
	byPosition bool
	names      []string
	positions  []int
	spellers   []*infer.Speller
	// fault holds for every row.
	fault error
}

// Cells matches a file's columns by name or, if it has no header, by position.
func (t *Table) Cells(options tabular.Options, sink Sink) (*Cells, error) {
	c := &Cells{byPosition: options.Header != nil && !*options.Header}
	return c, c.start(t, tabular.Options{}, sink)
}

// Start fails if the names cannot be meant for this table.
func (c *Cells) Start(names []string, spellers []*infer.Speller) error {
	if c.names, c.spellers = names, spellers; c.byPosition {
		if len(names) > len(c.row.fields) {
			return &tabular.Error{Message: fmt.Sprintf("the rows have %d fields, but the table has %s", len(names), diag.Count(len(c.row.fields), "column"))}
		}
		c.names = c.row.names()[:len(names)]
	}
	if !slices.ContainsFunc(c.names, c.Has) {
		return &tabular.Error{
			Message: fmt.Sprintf("the header names no column of the table: it has %.100q", strings.Join(names, ", ")),
			Hint:    fmt.Sprintf("start with a row of names such as %q, or set `header` to false if the fields are in the table's order", c.row.fields[0].name),
		}
	}
	for _, name := range c.names {
		position := c.row.find([]byte(name), 0)
		if c.positions = append(c.positions, position); position < 0 && c.fault == nil {
			c.fault = unknownField([]byte(name), &c.row)
		}
	}
	return nil
}

// Row gives a *tabular.Error for a value that can be read two ways, since an option settles all like it.
func (c *Cells) Row(r *grid.Record) error {
	err := cmp.Or(c.fault, r.Fault)
	if err == nil {
		err = c.convert(r)
	}
	if err == nil {
		return c.accept(r.Line)
	}
	if errors.Is(err, ErrTooLarge) {
		return tooLarge(r.Line)
	}
	if unsure, ok := errors.AsType[*infer.Unsure](err); ok && c.speller != c.plain {
		return &tabular.Error{Line: r.Line, Message: strings.TrimSuffix(err.Error(), "; "+unsure.Hint), Hint: unsure.Hint}
	}
	return c.reject(r.Line, err, r.Text())
}

func (c *Cells) convert(r *grid.Record) error {
	c.out, c.states = append(c.out[:0], '{'), append(c.states[:0], make([]state, len(c.row.fields))...)
	for i, cell := range r.Cells {
		f, before := &c.row.fields[c.positions[i]], len(c.out)
		c.speller = c.spellers[i]
		if c.speller.Line = r.Line; cell.Text == nil || c.speller.IsNull(cell.Text, f.kind == textKind || f.labels[string(cell.Text)]) {
			continue
		}
		if c.out = append(c.out, f.prefix...); cell.Stored {
			c.speller = c.plain
		}
		switch isNull, err := c.cell(f.shape, cell.Text); {
		case err != nil:
			return within("."+f.name, err)
		case isNull:
			c.out = c.out[:before]
		default:
			c.out, c.states[c.positions[i]] = append(c.out, ','), filled
		}
	}
	c.close('}')
	return c.checkKey()
}

func (c *Cells) cell(s *shape, text []byte) (isNull bool, err error) {
	if !utf8.Valid(text) {
		return false, misfitValue(text, errNotUTF8)
	}
	if s.kind < jsonKind {
		return false, c.fromText(s, text)
	}
	c.data, c.at, c.depth, c.final, c.speller = text, 0, 0, true, c.plain
	isNull, err = c.value(s)
	if c.peek(); err == nil && c.at < len(text) || errors.Is(err, errShort) || errors.As(err, new(*broken)) {
		err = misfitValue(text, fmt.Errorf("is not JSON, as %.100s needs", s.name))
	}
	return isNull, err
}

// Notes tell which values were not taken at face value.
func (c *Cells) Notes() (notes []tabular.Note) {
	for i, speller := range c.spellers {
		notes = append(notes, speller.Notes(c.names[i])...)
	}
	return notes
}
