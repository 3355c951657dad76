// Package fit checks rows against a table's columns.
//
// A row that fits is written as one line of JSON, which DuckDB reads with the columns' types to
// exactly the values that were meant, and cannot fail on. Any other row is turned away whole, with
// the reason. Nothing is rounded or cut to make it fit.
package fit

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"penstock/internal/diag"
	"penstock/internal/format/json"
	"penstock/internal/infer"
	"penstock/internal/tabular"
)

// MaxRow bounds a row, as it comes and as it is stored. DuckDB reads objects of twice that.
const MaxRow = 8 << 20

// ErrTooLarge is wrapped by the error for a row beyond MaxRow.
var ErrTooLarge = errors.New("too large")

// Table is what rows must fit. It may be shared.
type Table struct {
	row  shape
	key  []int
	zone *time.Location
}

// New takes types as DuckDB spells them. The zone is the project's.
func New(columns []tabular.Column, key []string, zone *time.Location) (*Table, error) {
	t := &Table{zone: zone}
	if err := t.row.setFields(columns); err != nil {
		return nil, err
	}
	for _, name := range key {
		position := t.row.find([]byte(name), 0)
		if position < 0 {
			return nil, fmt.Errorf("the key %q is not a column", name)
		}
		t.key = append(t.key, position)
	}
	return t, nil
}

// Has reports whether there is a column of this name, in any letter case.
func (t *Table) Has(name string) bool { return t.row.find([]byte(name), 0) >= 0 }

// IsNested reports a column whose values a file of text would hold as JSON.
func (t *Table) IsNested(name string) bool {
	position := t.row.find([]byte(name), 0)
	return position >= 0 && t.row.fields[position].kind >= jsonKind
}

// Rejection is a row that does not fit. Its strings are valid UTF-8.
type Rejection struct {
	Line         int64
	Reason, Text string
}

// Sink takes the accepted rows in their order, and the rejected ones in theirs.
type Sink interface {
	// Accept is given a line with its line break, which is good only until it returns.
	Accept(row []byte) error
	Reject(Rejection) error
}

// checker holds the space in which rows are converted.
type checker struct {
	*Table
	cursor
	sink Sink
	// speller is that of the cell at hand, or else plain.
	speller, plain *infer.Speller
	hasDateFormat  bool
	out            []byte
	// states is a stack, with an entry for each field of each open struct.
	states []state
}

type state byte

const (
	absent state = iota
	empty
	filled
)

// misfit is why a row does not fit, and where in it.
type misfit struct {
	path, subject string
	reason        error
}

func (m *misfit) Unwrap() error { return m.reason }

func (m *misfit) Error() string {
	message := strings.TrimSpace(m.subject + " " + m.reason.Error())
	if m.path == "" {
		return message
	}
	return fmt.Sprintf("column %q: %s", strings.TrimPrefix(m.path, "."), message)
}

func misfitf(format string, arguments ...any) *misfit {
	return &misfit{reason: fmt.Errorf(format, arguments...)}
}

func misfitValue(text []byte, reason error) *misfit {
	const shown = 60
	subject := fmt.Sprintf("%.*q", shown, text)
	if utf8.RuneCount(text) > shown {
		subject += "…"
	}
	return &misfit{subject: subject, reason: reason}
}

func unknownField(name []byte, s *shape) *misfit {
	const longest = 100
	shown := string(name[:min(len(name), longest)])
	if nearest := diag.Nearest(shown, s.names()); nearest != "" {
		return misfitf("unknown field %q; did you mean %q?", shown, nearest)
	}
	return misfitf("unknown field %q", shown)
}

// within adds a step to the front of a misfit's path.
func within(step string, err error) error {
	if m, ok := errors.AsType[*misfit](err); ok {
		m.path = step + m.path
	}
	return err
}

func (c *checker) checkKey() error {
	for _, position := range c.key {
		if c.states[position] != filled {
			return within("."+c.row.fields[position].name, misfitf("the key needs a value"))
		}
	}
	return nil
}

func (c *checker) accept(line int64) error {
	if c.out = append(c.out, '\n'); len(c.out) > MaxRow {
		return tooLarge(line)
	}
	return c.sink.Accept(c.out)
}

func (c *checker) reject(line int64, reason error, text []byte) error {
	r := Rejection{Line: line, Reason: printable([]byte(reason.Error())), Text: printable(text)}
	// An escape takes six bytes at most.
	if len(r.Text) > MaxRow/6 && len(json.AppendString(nil, r.Text)) > MaxRow {
		return tooLarge(line)
	}
	return c.sink.Reject(r)
}

func tooLarge(line int64) error {
	return errors.Join(&tabular.Error{
		Line: line, Message: fmt.Sprintf("the row is larger than %d MiB, which is the limit", MaxRow>>20),
		Hint: "look for a quote or a bracket that is never closed",
	}, ErrTooLarge)
}

// printable spells each byte that is not UTF-8 as \xFF.
func printable(text []byte) string {
	if utf8.Valid(text) {
		return string(text)
	}
	out := slices.Grow([]byte(nil), len(text))
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if r == utf8.RuneError && size == 1 {
			out = fmt.Appendf(out, `\x%02X`, text[0])
		} else {
			out = append(out, text[:size]...)
		}
		text = text[size:]
	}
	return string(out)
}
