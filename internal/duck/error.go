package duck

import (
	"encoding/json"
	"errors"
	"regexp"
	"strings"

	"github.com/duckdb/duckdb-go/v2"
)

// Error is a statement's failure.
type Error struct {
	Type    string // such as "Binder" or "Conversion"
	Subtype string // such as "COLUMN_NOT_FOUND"
	Name    string // what was not found
	Message string
	// Start and Length place the fault in the statement, in bytes. Start is -1 when unknown.
	Start, Length int
}

func (e *Error) Error() string { return e.Message }

// refusal is how a macro of ours fails while it is bound: it looks its message up as a struct's key.
var refusal = regexp.MustCompile(`(?s)^Could not find key "penstock: (.+)" in struct`)

func decode(err error) error {
	failure, ok := errors.AsType[*duckdb.Error](err)
	if !ok {
		return err
	}
	var fields struct {
		Type     string `json:"exception_type"`
		Message  string `json:"exception_message"`
		Subtype  string `json:"error_subtype"`
		Name     string `json:"name"`
		Location string `json:"location"`
	}
	// A failed background write quotes its cause, as JSON inside JSON.
	for text := failure.Msg; ; text = fields.Message {
		at := strings.Index(text, `{"exception_type"`)
		if at < 0 || json.NewDecoder(strings.NewReader(text[at:])).Decode(&fields) != nil || fields.Message == text {
			break
		}
	}
	if fields.Message == "" {
		return &Error{Message: failure.Msg, Start: -1}
	}
	decoded := &Error{Type: fields.Type, Subtype: fields.Subtype, Name: fields.Name, Message: fields.Message}
	if match := refusal.FindStringSubmatch(fields.Message); match != nil {
		decoded.Message = strings.ReplaceAll(match[1], `""`, `"`)
	}
	decoded.Start, decoded.Length = Location(fields.Location)
	return decoded
}

// Location reads the "[start,length]" of DuckDB's errors. Start is -1 when there is none.
func Location(text string) (start, length int) {
	var pair [2]int
	if json.Unmarshal([]byte(text), &pair) != nil {
		return -1, 0
	}
	return pair[0], pair[1]
}
