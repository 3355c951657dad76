package spec

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/jinja"
	"penstock/internal/quote"
	"penstock/internal/yamldoc"
)

func (r *Reader) scalar(v *Value) {
	v.Text = v.Text.Becomes(v.Field.Default)
	if !v.Given {
		v.SQL = v.Text.Becomes("NULL")
		return
	}
	switch items := r.expand(v.Field, v.Written, v.Key); len(items) {
	case 0:
		v.Given, v.SQL = false, v.Text.Becomes("NULL")
	case 1:
		v.Text, v.SQL, v.Bound = items[0].Text, items[0].SQL, items[0].Bound
	default:
		r.Errorf(v.Text, "%q takes one value, not a list", v.Key.Value)
	}
}

// expand reads a scalar. A template in it may give no value, or several.
func (r *Reader) expand(f *Field, written yamldoc.Value, key diag.Text) []*Value {
	before := len(r.Problems)
	text := r.place(r.Text(written))
	one := &Value{Field: f, Text: text, Given: written.Given(), Written: written}
	if len(r.Problems) > before {
		return []*Value{one}
	}
	var texts []diag.Text
	switch f.Type {
	case Text, Query:
		return []*Value{one}
	case Expression, Aggregate, Window:
		var problem *diag.Diagnostic
		one.SQL, problem = jinja.SQL(text, r.Scope, r.Values)
		r.add(problem)
		return []*Value{one}
	case Constant:
		return r.constants(one)
	case Column, Name, Order, Table, SQLType:
		texts = r.names(text)
	default:
		texts, _ = r.evaluate(text)
	}
	items := make([]*Value, len(texts))
	for i, text := range texts {
		items[i] = &Value{Field: f, Text: r.checkWord(f, text, key.Value), Given: true, Written: written}
	}
	return items
}

func (r *Reader) add(problem *diag.Diagnostic) {
	if problem != nil {
		r.Problems = append(r.Problems, problem)
	}
}

func (r *Reader) evaluate(text diag.Text) ([]diag.Text, jinja.Setting) {
	if !jinja.Has(text.Value) {
		return []diag.Text{text}, jinja.Setting{}
	}
	setting, problem := jinja.Evaluate(text, r.Scope)
	r.add(problem)
	r.FromParam = r.FromParam || setting.FromParam
	texts := make([]diag.Text, len(setting.Items))
	for i, item := range setting.Items {
		texts[i] = text.Becomes(item)
	}
	return texts, setting
}

func (r *Reader) names(text diag.Text) []diag.Text {
	names, setting := r.evaluate(text)
	if setting.FromParam {
		r.add(text.Errorf(diag.Template, "a param cannot become a name, since callers could then choose what is read").
			Hintf("use a variable or, in a template, a param with `type: column`"))
	}
	if slices.ContainsFunc(names, func(name diag.Text) bool { return name.Value == "" || strings.ContainsRune(name.Value, 0) }) {
		r.Errorf(text, "a name cannot be empty, or hold a NUL character")
	}
	return names
}

// PlainNumber leaves out 007 and 0x10, which are codes though YAML would call them numbers.
var PlainNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$`)

// Literal is a scalar as SQL. Only what is written without quotes can be a number or a boolean.
func Literal(written yamldoc.Value) string {
	switch text := written.Place().Value; {
	case !written.Given():
		return "NULL"
	case written.IsBool(), written.IsPlain() && PlainNumber.MatchString(text):
		return text
	default:
		return quote.Text(text)
	}
}

func (r *Reader) constants(v *Value) []*Value {
	if strings.ContainsRune(v.Text.Value, 0) {
		r.Errorf(v.Text, "a value cannot hold a NUL character")
	}
	if !jinja.Has(v.Text.Value) {
		v.SQL = v.Text.Becomes(Literal(v.Written))
		return []*Value{v}
	}
	texts, setting := r.evaluate(v.Text)
	items := make([]*Value, len(texts))
	for i, text := range texts {
		single := setting.Value
		single.List, single.Items = false, []string{text.Value}
		items[i] = &Value{Field: v.Field, Text: text, Given: true, Bound: true, Written: v.Written, SQL: text.Becomes(r.Values.Add(v.Text.Value, single))}
	}
	return items
}

// checkWord returns a flag, a choice or a number in its one spelling.
func (r *Reader) checkWord(f *Field, text diag.Text, key string) diag.Text {
	switch word := strings.ToLower(text.Value); f.Type {
	case Flag, Choice:
		choices := f.Choices
		if f.Type == Flag {
			choices = []string{"true", "false"}
		}
		if !slices.Contains(choices, word) {
			r.Errorf(text, "%q is not a valid %s", text.Value, key).Suggest(word, choices)
		}
		return text.Becomes(word)
	case Count:
		count, err := strconv.ParseUint(word, 10, 62)
		if err != nil {
			r.Errorf(text, "%q must be a whole number, 0 or more", key)
		}
		return text.Becomes(strconv.FormatUint(count, 10))
	case Number:
		number, err := strconv.ParseFloat(word, 64)
		if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
			r.Errorf(text, "%q must be a number", key)
		}
		return text.Becomes(strconv.FormatFloat(number, 'f', -1, 64))
	default:
		return text
	}
}
