package fit

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"penstock/internal/format/json"
	"penstock/internal/infer"
	"penstock/internal/tabular"
)

type kind int

const (
	textKind kind = iota
	booleanKind
	numberKind
	momentKind
	uuidKind
	enumKind
	// The kinds from here on are written as JSON in a cell of text.
	jsonKind
	listKind
	mapKind
	structKind
)

// shape is a type, taken apart.
type shape struct {
	kind   kind
	name   string
	scalar *infer.Type

	// A JSON number with no exponent and up to so many digits is stored as it came.
	wholeDigits, digits int
	signed              bool

	labels    map[string]bool
	key, item *shape
	size      int // of an array, or 0 for a list
	fields    []field
	byName    map[string]int // in lower case
}

type field struct {
	name string
	// prefix is the name in quotes, and a colon.
	prefix string
	*shape
}

var (
	listType  = regexp.MustCompile(`(?s)^(.+)\[(\d*)\]$`)
	fieldType = regexp.MustCompile(`(?s)^(?:"((?:[^"]|"")*)"|(\S+)) (.+)$`)
	plainKind = map[string]kind{"VARCHAR": textKind, "BOOLEAN": booleanKind, "UUID": uuidKind, "JSON": jsonKind}
)

// Supports reports whether rows can be added to a column of this type, as DuckDB spells it.
func Supports(typeName string) error {
	_, err := parseShape(typeName)
	return err
}

func parseShape(name string) (s *shape, err error) {
	s = &shape{name: strings.TrimSpace(name)}
	family, inside, _ := strings.Cut(strings.TrimSuffix(s.name, ")"), "(")
	parts := json.SplitFields(inside)
	var isPlain bool
	switch list := listType.FindStringSubmatch(s.name); {
	case list != nil:
		s.kind = listKind
		s.size, _ = strconv.Atoi(list[2]) // a list has none
		s.item, err = parseShape(list[1])
	case family == "MAP" && len(parts) == 2:
		err = s.parseMap(parts[0], parts[1])
	case family == "STRUCT":
		err = s.parseStruct(parts)
	case family == "ENUM":
		s.kind, s.labels = enumKind, map[string]bool{}
		for _, part := range parts {
			label := strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(part), "'"), "'")
			s.labels[strings.ReplaceAll(label, "''", "'")] = true
		}
	default:
		if s.kind, isPlain = plainKind[s.name]; !isPlain {
			err = s.parseScalar()
		}
	}
	return s, err
}

func (s *shape) parseScalar() error {
	// Longer integers, and decimals, pass through a DOUBLE in some of DuckDB's ways to read JSON.
	const exactInteger = 18
	s.scalar = infer.TypeOf(s.name)
	switch kind := s.scalar.Kind(); {
	case kind == infer.Date, kind == infer.Time:
		s.kind = momentKind
	case kind != infer.Number, s.name == "BIGNUM":
		return unsupported(s.name)
	default:
		s.kind = numberKind
		s.wholeDigits, s.signed = s.scalar.SafeDigits()
		if s.wholeDigits = min(s.wholeDigits, exactInteger); s.name == "DOUBLE" {
			s.digits = s.wholeDigits
		}
	}
	return nil
}

func (s *shape) parseMap(key, item string) (err error) {
	if s.key, err = parseShape(key); err != nil {
		return err
	}
	if s.kind = mapKind; s.key.kind >= jsonKind || (tabular.Column{Type: s.key.name}).IsFloat() {
		return unsupported("a map with keys of " + s.key.name)
	}
	s.item, err = parseShape(item)
	return err
}

func (s *shape) parseStruct(parts []string) error {
	columns := make([]tabular.Column, len(parts))
	for i, part := range parts {
		match := fieldType.FindStringSubmatch(strings.TrimSpace(part))
		if match == nil {
			return unsupported("a struct whose fields have no names")
		}
		columns[i] = tabular.Column{Name: strings.ReplaceAll(match[1], `""`, `"`) + match[2], Type: match[3]}
	}
	return s.setFields(columns)
}

func (s *shape) setFields(columns []tabular.Column) error {
	s.kind, s.byName = structKind, map[string]int{}
	for i, column := range columns {
		inner, err := parseShape(column.Type)
		if err != nil {
			return err
		}
		s.fields = append(s.fields, field{column.Name, string(json.AppendString(nil, column.Name)) + ":", inner})
		s.byName[strings.ToLower(column.Name)] = i
	}
	return nil
}

// find gives the position of a field, or -1. Rows tend to name the fields in the declared order.
func (s *shape) find(name []byte, likely int) int {
	if likely < len(s.fields) && s.fields[likely].name == string(name) {
		return likely
	}
	if i, found := s.byName[string(name)]; found {
		return i
	}
	if i, found := s.byName[strings.ToLower(string(name))]; found {
		return i
	}
	return -1
}

func (s *shape) names() []string {
	names := make([]string, len(s.fields))
	for i, f := range s.fields {
		names[i] = f.name
	}
	return names
}

func unsupported(what string) error {
	return fmt.Errorf("rows cannot be added as %s; use text, a number, a boolean, a date, a time, UUID, JSON, ENUM, or a list, a struct or a map of those", what)
}
