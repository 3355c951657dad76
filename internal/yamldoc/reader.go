package yamldoc

import (
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml/ast"

	"penstock/internal/diag"
)

// Reader takes values apart and collects the problems that it meets. An absent value reads as the
// zero of whatever is asked for.
type Reader struct {
	Problems diag.List
}

// Errorf records a problem.
func (r *Reader) Errorf(at diag.Text, format string, args ...any) *diag.Diagnostic {
	problem := at.Errorf(diag.YAML, format, args...)
	r.Problems = append(r.Problems, problem)
	return problem
}

func (r *Reader) expected(v Value, what string) *diag.Diagnostic {
	if v.Key.Value == "" {
		return r.Errorf(v.Place(), "expected %s here", what)
	}
	return r.Errorf(v.Place(), "%q must be %s", v.Key.Value, what)
}

// Entries reads a mapping with any keys, in order.
func (r *Reader) Entries(v Value) []Value {
	mapping, ok := v.node.(*ast.MappingNode)
	if !ok {
		if v.Given() {
			r.expected(v, "a mapping of keys to values")
		}
		return nil
	}
	var entries []Value
	for _, pair := range mapping.Values {
		key := v.doc.value(pair.Key)
		entry := v.doc.value(pair.Value)
		if entry.Key, ok = key.scalar(); !ok || entry.Key.Value == "" {
			r.expected(key, "a name").Hintf("put quotes around a value that starts with {{")
			continue
		}
		entries = append(entries, entry)
	}
	return entries
}

// Fields reads a mapping that may hold only the known keys.
func (r *Reader) Fields(v Value, known ...string) Fields {
	fields := Fields{}
	for _, entry := range r.Entries(v) {
		if !slices.Contains(known, entry.Key.Value) {
			r.Errorf(entry.Key, "unknown key %q", entry.Key.Value).Suggest(entry.Key.Value, known)
			continue
		}
		fields[entry.Key.Value] = entry
	}
	return fields
}

// Record is Fields for a mapping with required keys. A missing key is reported only if nothing
// else is wrong with the mapping, since a misspelt key would otherwise be reported twice.
func (r *Reader) Record(v Value, required []string, optional ...string) Fields {
	before := len(r.Problems)
	fields := r.Fields(v, slices.Concat(required, optional)...)
	if len(r.Problems) > before {
		return fields
	}
	for _, key := range required {
		if !fields[key].Given() {
			r.Errorf(v.Place(), "%q is required", key)
		}
	}
	return fields
}

// List reads a sequence.
func (r *Reader) List(v Value) []Value {
	sequence, ok := v.node.(*ast.SequenceNode)
	if !ok {
		if v.Given() {
			r.expected(v, "a list").Hintf("start each item with \"- \"")
		}
		return nil
	}
	items := make([]Value, len(sequence.Values))
	for i, item := range sequence.Values {
		items[i] = v.doc.value(item)
	}
	return items
}

// Text reads a scalar of any type as it is spelled.
func (r *Reader) Text(v Value) diag.Text {
	if !v.Given() {
		return v.Key.Becomes("")
	}
	text, ok := v.scalar()
	if !ok {
		r.expected(v, "text").Hintf("put quotes around text that starts with {, [, * or !, or that holds a colon")
	}
	return text
}

// Texts reads one scalar or a list of them, leaving out nulls.
func (r *Reader) Texts(v Value) []diag.Text {
	items := []Value{v}
	if v.IsList() {
		items = r.List(v)
	}
	var texts []diag.Text
	for _, item := range items {
		if item.Given() {
			texts = append(texts, r.Text(item))
		}
	}
	return texts
}

// Strings is Texts without the places.
func (r *Reader) Strings(v Value) []string {
	var values []string
	for _, text := range r.Texts(v) {
		values = append(values, text.Value)
	}
	return values
}

// Choice reads one of the given words, in any letter case.
func (r *Reader) Choice(v Value, choices ...string) string {
	text := r.Text(v)
	word := strings.ToLower(text.Value)
	if word != "" && !slices.Contains(choices, word) {
		r.Errorf(text, "%q is not a valid %s", text.Value, v.Key.Value).Suggest(word, choices)
		return ""
	}
	return word
}

// Bool reads true or false.
func (r *Reader) Bool(v Value) bool { return r.Choice(v, "true", "false") == "true" }

// Count reads a whole number above zero.
func (r *Reader) Count(v Value) int {
	if !v.Given() {
		return 0
	}
	text, _ := v.scalar()
	number, err := strconv.Atoi(text.Value)
	if err != nil || number < 1 {
		r.expected(v, "a whole number above zero")
	}
	return number
}

// Spellings is Strings for a list in which NULL or ~ is a spelling like any other.
func (r *Reader) Spellings(v Value) []string {
	if !v.IsList() {
		return r.Strings(v)
	}
	var spellings []string
	for _, item := range r.List(v) {
		text, ok := item.scalar()
		if !ok {
			r.expected(item, "text")
		}
		spellings = append(spellings, text.Value)
	}
	return spellings
}
