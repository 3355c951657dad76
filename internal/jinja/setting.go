package jinja

import (
	"strings"

	"penstock/internal/diag"
	"penstock/internal/value"
)

// Setting is the value of a template that stands for one setting, rather than for SQL.
type Setting struct {
	value.Value
	// FromParam means that a caller of the pipe may have had a say in it.
	FromParam bool
}

// Evaluate expands a setting. A lone {{ tag }} keeps its type, and anything else is text.
func Evaluate(source diag.Text, scope Scope) (Setting, *diag.Diagnostic) {
	s := &settingSink{}
	if problem := expand(source, scope, s); problem != nil {
		return Setting{}, problem
	}
	// A param that is only tested in {% if %} chooses among the author's own words, as it may in SQL.
	if len(s.values) == 1 && s.written == 0 {
		return Setting{Value: s.values[0], FromParam: s.fromParam}, nil
	}
	for _, v := range s.values {
		if v.List || v.Null {
			return Setting{}, source.Errorf(diag.Template, "%s cannot be part of a longer text", v)
		}
	}
	return Setting{Value: value.Value{Spec: value.Spec{Type: value.String}, Items: []string{s.joined.String()}}, FromParam: s.fromParam}, nil
}

type settingSink struct {
	joined    strings.Builder
	written   int // bytes of the author's own
	values    []value.Value
	fromParam bool
}

func (s *settingSink) text(t diag.Text) {
	s.written += len(t.Value)
	s.joined.WriteString(t.Value)
}

func (s *settingSink) value(at tag, v value.Value) *diag.Diagnostic {
	v.Consult()
	s.values, s.fromParam = append(s.values, v), s.fromParam || at.fromParam
	s.joined.WriteString(v.String())
	return nil
}

func (s *settingSink) name(at tag, names ...string) *diag.Diagnostic {
	return s.value(at, value.Value{Spec: value.Spec{Type: value.String, List: len(names) != 1}, Items: names, Null: len(names) == 0})
}
