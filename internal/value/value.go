// Package value holds the typed values of params and variables.
package value

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// Type is the type of a param or a variable.
type Type string

// The types.
const (
	String   Type = "string"
	Int      Type = "int"
	Float    Type = "float"
	Boolean  Type = "boolean"
	Date     Type = "date"
	Datetime Type = "datetime"
)

// Types lists the names of the types that a single value may have.
var Types = []string{string(String), string(Int), string(Float), string(Boolean), string(Date), string(Datetime)}

// Spec is a type, or a list of that type.
type Spec struct {
	Type Type `json:"type"`
	List bool `json:"list,omitempty"`
}

// Value is checked text in its canonical spelling. A single value has one item, and NULL has none.
type Value struct {
	Spec
	Items []string `json:"items"`
	Null  bool     `json:"null,omitempty"`
	// Origin is set only while a plan is compiled to serve other values too.
	Origin *Origin `json:"origin,omitempty" hidden:"true"`
}

// Null is the missing value of the type.
func (s Spec) Null() Value { return Value{Spec: s, Null: true} }

// Parse checks texts against the type. A datetime with an offset is moved to zone.
func (s Spec) Parse(texts []string, zone *time.Location) (Value, error) {
	if !s.List && len(texts) != 1 {
		return Value{}, fmt.Errorf("it takes one %s, not %d values", s.Type, len(texts))
	}
	parsed := Value{Spec: s, Items: make([]string, len(texts))}
	for i, text := range texts {
		canonical, ok := s.Type.canonical(text, zone)
		if !ok {
			return Value{}, fmt.Errorf("%q is not %s", text, expected[s.Type])
		}
		parsed.Items[i] = canonical
	}
	return parsed, nil
}

var expected = map[Type]string{
	String:   "valid text",
	Int:      "a whole number of at most 64 bits",
	Float:    "a number",
	Boolean:  "true or false",
	Date:     "a date such as 2025-12-31",
	Datetime: "a time such as 2025-12-31 23:59:00",
}

func (t Type) canonical(text string, zone *time.Location) (string, bool) {
	switch t {
	case Int:
		number, err := strconv.ParseInt(text, 10, 64)
		return strconv.FormatInt(number, 10), err == nil
	case Float:
		number, err := strconv.ParseFloat(text, 64)
		return strconv.FormatFloat(number, 'g', -1, 64), err == nil && !math.IsNaN(number) && !math.IsInf(number, 0)
	case Boolean:
		text = strings.ToLower(text)
		return text, text == "true" || text == "false"
	case Date:
		_, err := time.Parse(time.DateOnly, text)
		return text, err == nil
	case Datetime:
		return canonicalTime(strings.Replace(text, "T", " ", 1), zone)
	default:
		return text, utf8.ValidString(text) && !strings.ContainsRune(text, 0)
	}
}

func canonicalTime(text string, zone *time.Location) (string, bool) {
	const canonical = time.DateTime + ".999999"
	if moment, err := time.Parse(time.DateTime+"Z07:00", text); err == nil {
		return moment.In(zone).Format(canonical), moment.Nanosecond()%1000 == 0
	}
	for _, layout := range []string{time.DateTime, "2006-01-02 15:04", time.DateOnly} {
		if moment, err := time.Parse(layout, text); err == nil {
			return moment.Format(canonical), moment.Nanosecond()%1000 == 0
		}
	}
	return "", false
}

// SQLType is the DuckDB type that the value is cast to.
func (v Value) SQLType() string {
	name := map[Type]string{String: "VARCHAR", Int: "BIGINT", Float: "DOUBLE", Boolean: "BOOLEAN", Date: "DATE", Datetime: "TIMESTAMP"}[v.Type]
	if v.List {
		return name + "[]"
	}
	// Like a literal, a small number is an INTEGER: date arithmetic and round() take nothing wider.
	if _, err := strconv.ParseInt(v.String(), 10, 32); v.Type == Int && (v.Null || err == nil) {
		return "INTEGER"
	}
	return name
}

// Bound is what the driver binds: nil, a string or a list of strings.
func (v Value) Bound() any {
	switch {
	case v.Null:
		return nil
	case v.List:
		return v.Items
	}
	return v.Items[0]
}

// String shows the value to a person.
func (v Value) String() string {
	switch {
	case v.Null:
		return "NULL"
	case v.List:
		return "[" + strings.Join(v.Items, ", ") + "]"
	}
	return v.Items[0]
}
