// Package tabular holds what every file reader takes and gives.
package tabular

import "fmt"

// Column is a name and a DuckDB type.
type Column struct {
	Name string `json:"name"`
	Type string `json:"type"`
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
}

// Reading says how to read one version of a file. It holds no path, so it can be cached.
type Reading struct {
	Columns []Column `json:"columns"`
	Rows    int64    `json:"rows"`
	Notes   []Note   `json:"notes,omitempty"`
	// Before and After surround the file's quoted path to make a SELECT of its rows.
	Before string `json:"before"`
	After  string `json:"after"`
	// Copied means that the SELECT reads the copy at Input.CopyPath.
	Copied bool `json:"copied,omitempty"`
}

// Note tells the user of a choice that the reader made. A warning is a choice that may be wrong.
type Note struct {
	Warning bool   `json:"warning,omitempty"`
	Line    int64  `json:"line,omitempty"`
	Message string `json:"message"`
}

// Error is a fault in a file, or in the options given for it.
type Error struct {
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
