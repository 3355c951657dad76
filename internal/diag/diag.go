// Package diag describes problems in a project: what is wrong, where, and what to do.
package diag

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"
)

// Code names a kind of problem, for programs.
type Code string

// The kinds of problem.
const (
	YAML      Code = "yaml"      // the file is not YAML, or a key or value is not allowed
	Name      Code = "name"      // a name is unknown, taken or out of reach
	Template  Code = "template"  // Jinja or a value
	Syntax    Code = "syntax"    // the SQL does not parse
	Forbidden Code = "forbidden" // the SQL or a path reaches where it may not
	Bind      Code = "bind"      // the SQL does not fit its inputs
	File      Code = "file"      // a file is missing, or of an unknown format
	Data      Code = "data"      // a source's content cannot be read
	Test      Code = "test"      // a test failed
	Compute   Code = "compute"   // the SQL failed on the data
	Usage     Code = "usage"     // the call is wrong
)

// Invalid reports whether the fault is in the project or the call, rather than in the data.
func (c Code) Invalid() bool { return c != Data && c != Test && c != Compute }

// Span is a place in a file. Line and Column count from 1, and are 0 when unknown.
type Span struct {
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
	Length int    `json:"length,omitempty"`
	Source string `json:"source,omitempty"` // the text of the line
	// Part names the piece of a node that the place lies in, such as `mapping "width"`.
	Part string `json:"part,omitempty"`
}

// Diagnostic is one problem.
type Diagnostic struct {
	Code Code `json:"code"`
	Span
	Node string `json:"node,omitempty"`
	// Within tells which use of a template the problem arose in.
	Within  string `json:"within,omitempty"`
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
}

// Errorf makes a diagnostic at the span.
func (s Span) Errorf(code Code, format string, args ...any) *Diagnostic {
	return &Diagnostic{Code: code, Span: s, Message: fmt.Sprintf(format, args...)}
}

// Usagef makes a diagnostic about the call rather than about a file.
func Usagef(format string, args ...any) *Diagnostic {
	return Span{}.Errorf(Usage, format, args...)
}

// Hintf says what to do about the problem.
func (d *Diagnostic) Hintf(format string, args ...any) *Diagnostic {
	d.Hint = fmt.Sprintf(format, args...)
	return d
}

// String gives file:line:column, as far as they are known.
func (s Span) String() string {
	switch {
	case s.Line == 0:
		return s.File
	case s.Column == 0:
		return fmt.Sprintf("%s:%d", s.File, s.Line)
	}
	return fmt.Sprintf("%s:%d:%d", s.File, s.Line, s.Column)
}

// Error gives the place and the message.
func (d *Diagnostic) Error() string {
	message := d.Message
	if d.Part != "" {
		message = d.Part + ": " + message
	}
	if d.File == "" {
		return message
	}
	return d.String() + ": " + message
}

// Render adds the marked source line and the hint to Error.
func (d *Diagnostic) Render() string {
	text := d.Error()
	if d.Source != "" {
		text += d.excerpt()
	}
	if d.Hint != "" {
		text += "\n  " + strings.ReplaceAll(d.Hint, "\n", "\n  ")
	}
	if d.Within != "" {
		text += "\n  in " + d.Within
	}
	return text
}

func (s Span) excerpt() string {
	const context = 100
	line := []rune(strings.ReplaceAll(s.Source, "\t", " "))
	start := min(max(s.Column-1, 0), len(line))
	end := min(start+min(s.Length, context), len(line))
	from, to := max(start-context, 0), min(end+context, len(line))
	indent := runewidth.StringWidth(string(line[from:start]))
	marks := max(runewidth.StringWidth(string(line[start:end])), 1)
	return fmt.Sprintf("\n%5d | %s\n      | %s%s", s.Line, string(line[from:to]),
		strings.Repeat(" ", indent), strings.Repeat("^", marks))
}

// List is several problems, and an error when it is not empty.
type List []*Diagnostic

func (l List) Error() string {
	parts := make([]string, len(l))
	for i, d := range l {
		parts[i] = d.Render()
	}
	return strings.Join(parts, "\n")
}

// Err is nil for an empty list.
func (l List) Err() error {
	if len(l) == 0 {
		return nil
	}
	return l
}

// In gives the problems that an error is, or nil for any other error.
func In(err error) List {
	if problems, ok := errors.AsType[List](err); ok {
		return problems
	}
	if problem, ok := errors.AsType[*Diagnostic](err); ok {
		return List{problem}
	}
	return nil
}

// Sorted orders the problems by place, and drops repeats.
func (l List) Sorted() List {
	order := func(a, b *Diagnostic) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column, cmp.Compare(a.Message, b.Message))
	}
	sorted := slices.SortedStableFunc(slices.Values(l), order)
	return slices.CompactFunc(sorted, func(a, b *Diagnostic) bool { return order(a, b) == 0 })
}
