package jinja

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/nikolalohinski/gonja/v2/exec"
	"github.com/nikolalohinski/gonja/v2/nodes"

	"penstock/internal/diag"
	"penstock/internal/value"
)

// identifier is the result of the filter of that name, or a table's name.
type identifier struct{ name string }

func (i identifier) String() string { return i.name }

func identifierFilter(_ *exec.Evaluator, in *exec.Value, _ *exec.VarArgs) *exec.Value {
	if in.IsError() {
		return in
	}
	if in.IsNil() || in.IsList() || in.IsDict() || in.String() == "" {
		return exec.AsValue(errors.New("identifier takes one name that is not empty"))
	}
	return exec.AsValue(identifier{in.String()})
}

func (s Scope) context() *exec.Context {
	data := map[string]any{"var": map[string]any{}, "run": map[string]any{}}
	for name, v := range s.Fixed {
		group, member, _ := strings.Cut(name, ".")
		data[group].(map[string]any)[member] = native(v)
	}
	for name, v := range s.Params {
		data[name] = native(v)
	}
	for name, v := range s.Columns {
		columns := make([]any, len(v.Items))
		for i, item := range v.Items {
			columns[i] = identifier{item}
		}
		if data[name] = nil; v.List && !v.Null {
			data[name] = columns
		} else if !v.Null {
			data[name] = columns[0]
		}
	}
	for name, table := range s.Tables {
		data[name] = identifier{table}
	}
	return exec.NewContext(data)
}

// native is the value as Jinja's conditions and loops see it. NULL is not `defined`.
func native(v value.Value) any {
	if v.Null {
		return nil
	}
	items := make([]any, len(v.Items))
	for i, text := range v.Items {
		// The text is canonical, so it parses.
		switch v.Type {
		case value.Int:
			items[i], _ = strconv.Atoi(text)
		case value.Float:
			items[i], _ = strconv.ParseFloat(text, 64)
		case value.Boolean:
			items[i] = text == "true"
		default:
			items[i] = text
		}
	}
	if v.List {
		return items
	}
	return items[0]
}

func (e *expansion) output(r *exec.Renderer, n *nodes.Output) *diag.Diagnostic {
	at := e.tags[n.Start.Pos]
	// Going through Jinja would lose the declared type of a date or a NULL.
	for _, declared := range []map[string]value.Value{e.scope.Params, e.scope.Fixed} {
		if v, ok := declared[at.plain]; ok {
			return e.sink.value(at, v)
		}
	}
	if v, ok := e.scope.Columns[at.plain]; ok {
		return e.sink.name(at, v.Items...)
	}
	expression := n.Expression
	if n.Condition != nil {
		condition := r.Eval(n.Condition)
		if condition.IsError() {
			return e.failure(at.Text, condition)
		}
		if !condition.IsTrue() {
			expression = n.Alternative
		}
	}
	if expression == nil {
		return nil
	}
	result := r.Eval(expression)
	if result.IsError() {
		return e.failure(at.Text, result)
	}
	if name, ok := result.Interface().(identifier); ok {
		if at.fromParam {
			return at.Errorf(diag.Template, "a param cannot become a name, since callers could then choose what is read").
				Hintf("use a variable, or choose between fixed names with {%% if %%}")
		}
		e.bytes += len(name.name)
		return e.sink.name(at, name.name)
	}
	v, err := typed(result)
	if err != nil {
		return e.failure(at.Text, err)
	}
	return e.sink.value(at, v)
}

// typed turns the result of an expression into a value.
func typed(result *exec.Value) (value.Value, error) {
	spec, items := value.Spec{Type: value.String}, []*exec.Value{result}
	if result.IsNil() {
		return spec.Null(), nil
	}
	if result.IsList() {
		spec.List, items = true, nil
		for i := range result.Len() {
			items = append(items, exec.ToValue(result.Index(i).Interface()))
		}
	}
	texts := make([]string, len(items))
	for i, item := range items {
		var kind value.Type
		switch {
		case item.IsBool():
			kind, texts[i] = value.Boolean, strconv.FormatBool(item.Bool())
		case item.IsInteger():
			kind, texts[i] = value.Int, strconv.Itoa(item.Integer())
		case item.IsFloat():
			kind, texts[i] = value.Float, strconv.FormatFloat(item.Float(), 'g', -1, 64)
		case item.IsString():
			kind, texts[i] = value.String, item.String()
		}
		if kind == "" || (i > 0 && kind != spec.Type) {
			return value.Value{}, errors.New("expected text, a number, a boolean, or a list of one of these")
		}
		spec.Type = kind
	}
	return spec.Parse(texts, time.UTC)
}
