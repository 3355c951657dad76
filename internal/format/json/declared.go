package json

import (
	"regexp"
	"strings"
)

// declaration is a type that the user chose, taken apart as far as JSON values nest.
type declaration struct {
	text   string
	items  *declaration // of a list
	values *declaration // of a map
	fields []declaredField
}

type declaredField struct {
	name string
	*declaration
}

var (
	listType  = regexp.MustCompile(`(?s)^(.+)\[\d*\]$`)
	fieldType = regexp.MustCompile(`(?s)^(?:"((?:[^"]|"")*)"|(\S+)) (.+)$`)
)

// parseType reads a type as DuckDB spells it.
func parseType(text string) *declaration {
	d := &declaration{text: strings.TrimSpace(text)}
	if list := listType.FindStringSubmatch(d.text); list != nil {
		d.items = parseType(list[1])
	} else if inside, ok := strings.CutPrefix(d.text, "MAP(VARCHAR,"); ok {
		d.values = parseType(strings.TrimSuffix(inside, ")"))
	} else if inside, ok := strings.CutPrefix(d.text, "STRUCT("); ok {
		for _, part := range SplitFields(strings.TrimSuffix(inside, ")")) {
			if field := fieldType.FindStringSubmatch(strings.TrimSpace(part)); field != nil {
				name := strings.ReplaceAll(field[1], `""`, `"`) + field[2]
				d.fields = append(d.fields, declaredField{name, parseType(field[3])})
			}
		}
	} else if d.text == "TIMESTAMP WITH TIME ZONE" {
		d.text = "TIMESTAMPTZ" // as infer spells it
	}
	return d
}

// SplitFields cuts at the commas outside quotes and brackets.
func SplitFields(text string) []string {
	var parts []string
	var quoteMark rune
	start, depth := 0, 0
	for i, c := range text {
		switch {
		case c == quoteMark:
			quoteMark = 0
		case quoteMark != 0:
		case c == '"', c == '\'':
			quoteMark = c
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == ',' && depth == 0:
			parts, start = append(parts, text[start:i]), i+1
		}
	}
	return append(parts, text[start:])
}

// planDeclared gives values the user's type, or refuses if that would lose any of them.
func (p *planner) planDeclared(sh *shape, path string, d *declaration) error {
	refuse := func(odd sighting, reason string) error {
		return odd.at.fault("declare a type under `columns` that holds every value, such as VARCHAR or JSON",
			"column %q is declared %.200s, but %s %s", path, d.text, odd.text, reason)
	}
	notArray, notObject, nested := sh.otherThan(array), sh.otherThan(object), sh.otherThan(boolean, number, text)
	var err error
	switch {
	case d.text == varchar:
		p.keepAsText(sh)
	case d.text == jsonType:
		p.keepAsJSON(sh)
	case d.items != nil && notArray.seen():
		return refuse(notArray, "is not an array")
	case d.items != nil:
		err = p.planList(sh, path, d.items)
	case (d.values != nil || d.fields != nil) && notObject.seen():
		return refuse(notObject, "is not an object")
	case d.values != nil && sh.repeated.seen():
		return refuse(sh.repeated, "is twice a key of one object")
	case d.values != nil:
		err = p.planMap(sh, path, d.values)
	case d.fields != nil && sh.values != nil:
		return refuse(sh.kinds[object], "is one of objects with too many different keys for a STRUCT")
	case d.fields != nil:
		err = p.planStruct(sh, path, d.fields)
	case nested.seen():
		return refuse(nested, "is not a single value")
	default:
		p.planDeclaredScalar(sh, path, d.text)
	}
	sh.typeName, sh.why = d.text, "declared under `columns`"
	return err
}
