package fit

import (
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"penstock/internal/diag"
	"penstock/internal/infer"
	"penstock/internal/tabular"
)

// Cells checks the rows of a table whose values are text, such as a CSV file.
type Cells struct {
	checker
	names     []string
	positions []int
	spellers  []*infer.Speller
	// fault holds for every row.
	fault error
}

// Cells starts on rows with the given columns. Each has a speller, unless a program wrote them all.
func (t *Table) Cells(names []string, spellers []*infer.Speller, options tabular.Options, sink Sink) (*Cells, error) {
	c := &Cells{names: names, spellers: spellers}
	if err := c.start(t, options, sink); err != nil {
		return nil, err
	}
	if spellers == nil {
		rules, err := infer.NewRules(options)
		if err != nil {
			return nil, err
		}
		for range names {
			c.spellers = append(c.spellers, rules.Speller())
		}
	}
	for _, name := range names {
		position := t.row.find([]byte(name), 0)
		switch {
		case c.fault != nil:
		case position < 0:
			c.fault = unknownField([]byte(name), &t.row)
		case slices.Contains(c.positions, position):
			c.fault = within("."+name, misfitf("the field is given twice"))
		}
		c.positions = append(c.positions, position)
	}
	if len(names) > 0 && !slices.ContainsFunc(names, t.Has) {
		return nil, &tabular.Error{
			Message: fmt.Sprintf("none of the %s, such as %.60q, is a column of the table", diag.Count(len(names), "name"), names[0]),
			Hint:    fmt.Sprintf("start with a row of names such as %q, or set `header` to false if the fields are in the table's order", t.row.fields[0].name),
		}
	}
	return c, nil
}

// Check takes a cell for each column, which is nil for NULL, and asks for the row's text if it does
// not fit. A value that can be read two ways is a *tabular.Error, since an option settles all like it.
func (c *Cells) Check(line int64, cells [][]byte, text func() []byte) error {
	err := c.fault
	if err == nil {
		err = c.convert(line, cells)
	}
	if err == nil {
		return c.accept(line)
	}
	if errors.Is(err, ErrTooLarge) {
		return tooLarge(line)
	}
	if unsure, ok := errors.AsType[*infer.Unsure](err); ok {
		m, _ := errors.AsType[*misfit](err)
		m.reason = errors.New(unsure.Reason)
		return &tabular.Error{Line: line, Message: m.Error(), Hint: unsure.Hint}
	}
	return c.reject(line, err, text())
}

func (c *Cells) convert(line int64, cells [][]byte) error {
	c.out, c.states = append(c.out[:0], '{'), append(c.states[:0], make([]state, len(c.row.fields))...)
	for i, cell := range cells {
		f, before := &c.row.fields[c.positions[i]], len(c.out)
		c.speller = c.spellers[i]
		if c.speller.Line = line; cell == nil || c.speller.IsNull(cell, f.kind == textKind || f.labels[string(cell)]) {
			continue
		}
		c.out = append(c.out, f.prefix...)
		switch isNull, err := c.cell(f.shape, cell); {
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
