// Package tabular holds what every file reader takes and gives.
package tabular

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Column is a name and a DuckDB type.
type Column struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

var (
	wholeType   = regexp.MustCompile(`^(U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|BIGNUM)$`)
	decimalType = regexp.MustCompile(`^DECIMAL\(\d+,(\d+)\)$`)
)

// IsText reports whether the column is plain text.
func (c Column) IsText() bool { return c.Type == "VARCHAR" }

// IsFloat reports whether the column holds floating-point numbers.
func (c Column) IsFloat() bool { return c.Type == "DOUBLE" || c.Type == "FLOAT" }

// Scale is the number of decimals of an integer or a DECIMAL column.
func (c Column) Scale() (digits string, exact bool) {
	if match := decimalType.FindStringSubmatch(c.Type); match != nil {
		return match[1], true
	}
	return "0", wholeType.MatchString(c.Type)
}

// IsNumber reports whether the column holds numbers of any kind.
func (c Column) IsNumber() bool {
	_, exact := c.Scale()
	return exact || c.IsFloat()
}

// IsList reports whether the column holds lists or arrays.
func (c Column) IsList() bool { return strings.HasSuffix(c.Type, "]") }

// Is reports whether the column's type is of a family, such as STRUCT or TIMESTAMP, and not a list of it.
func (c Column) Is(family string) bool { return strings.HasPrefix(c.Type, family) && !c.IsList() }

// Has reports whether one of the columns has the name, in any letter case.
func Has(columns []Column, name string) bool { return Index(columns, name) >= 0 }

// Index finds a column by its name in any letter case, or gives -1.
func Index(columns []Column, name string) int {
	return slices.IndexFunc(columns, func(c Column) bool { return strings.EqualFold(c.Name, name) })
}

// Options are a source's settings. A zero field is worked out from the file.
type Options struct {
	Delimiter  string   `json:"delimiter,omitempty"`
	Header     *bool    `json:"header,omitempty"`
	HeaderRow  int      `json:"header_row,omitempty"` // counted from 1
	Decimal    string   `json:"decimal,omitempty"`
	DateFormat string   `json:"date_format,omitempty"` // as in strptime
	Encoding   string   `json:"encoding,omitempty"`
	Nulls      []string `json:"nulls,omitempty"`
	Sheet      string   `json:"sheet,omitempty"`
	Range      string   `json:"range,omitempty"`   // cells, such as A5:F15
	Records    string   `json:"records,omitempty"` // the path to the array of records, such as data.items
	// Types fixes the types of some columns. Names match in any letter case.
	Types []Column `json:"types,omitempty"`
}

// Input is one file to read.
type Input struct {
	Path    string
	Options Options
	// CopyPath is where a reader may write a converted copy of a file that DuckDB cannot parse as it is.
	CopyPath string
	// Progress, when set, is told the share of the file that has been read, from any goroutine.
	Progress func(share float64)
	// Learnt, when set, is where a reader may leave what it found, and finds it again for the same version of
	// the file with the same options. Readers side by side share what is left there, so none may change it.
	Learnt *any
}

// Reading says how to read one version of a file. It holds no path, so it can be cached.
type Reading struct {
	Columns []Column `json:"columns"`
	Rows    int64    `json:"rows"`
	Notes   []Note   `json:"notes,omitempty"`
	// The rows are SELECT Projection FROM Function([paths]Arguments). Files that agree in all
	// three are read by one call.
	Projection string `json:"projection"`
	Function   string `json:"function"`
	Arguments  string `json:"arguments"` // each with a comma before it
	// Facts tell a person how the file is laid out, and Reasons what decided each column's type.
	Facts   []Fact   `json:"facts,omitempty"`
	Reasons []Reason `json:"reasons,omitempty"`
	// Pinned are options under which the file reads just the same, with nothing left to guess.
	Pinned Options `json:"pinned"`
	// Copied means that the SELECT reads the copy at Input.CopyPath.
	Copied bool `json:"copied,omitempty"`
}

// Fact is one decision about a file, such as its separator.
type Fact struct {
	Label string `json:"label"`
	Value string `json:"value"`
}

// Reason is the value that gave a column its type. Line is 0 if no value did.
type Reason struct {
	Value string `json:"value,omitempty"`
	Line  int64  `json:"line,omitempty"`
	Why   string `json:"why"`
}

// Note tells the user of a choice that the reader made. A warning is a choice that may be wrong.
type Note struct {
	Warning bool   `json:"warning,omitempty"`
	Line    int64  `json:"line,omitempty"`
	Message string `json:"message"`
}

// Error is a fault in a file, or in the options given for it.
type Error struct {
	Input   int   // which of the inputs is at fault
	Line    int64 // 0 when no one line is at fault
	Message string
	Hint    string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Message
	}
	return fmt.Sprintf("line %d: %s", e.Line, e.Message)
}
