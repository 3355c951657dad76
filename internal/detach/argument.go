package detach

import (
	"regexp"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/jinja"
	"penstock/internal/project"
	"penstock/internal/quote"
	"penstock/internal/value"
	"penstock/internal/yamldoc"
)

// argument is what a name in the template's Jinja stands for: a param's value, or an input's name.
type argument struct {
	value.Value
	// isName is set for a column param and for an input.
	isName bool
	// passed is a Jinja expression over the pipe's params and the variables. It is empty for a literal.
	passed string
	// gives is the type of passed, which the use converted to that of the param.
	gives    value.Spec
	nullable bool
	place    diag.Text
}

func (d *draft) readArguments() {
	d.arguments = map[string]argument{}
	for _, input := range d.template.Inputs {
		d.arguments[input.Value] = argument{Value: value.Value{Spec: value.Spec{Type: value.String}, Items: []string{input.Value}}, isName: true}
	}
	for _, param := range d.template.Params {
		a := argument{Value: d.template.Scope.Params[param.Name.Value], isName: param.Column}
		if param.Column {
			a.Value = d.template.Scope.Columns[param.Name.Value]
		}
		for _, given := range d.template.Passed {
			if a.place = given.Text; strings.EqualFold(given.Key.Value, param.Name.Value) {
				d.readPassed(&a, param, given.Written)
				break
			}
		}
		d.arguments[param.Name.Value] = a
	}
}

// readPassed turns a value that may change from run to run into one expression.
func (d *draft) readPassed(a *argument, param project.Declaration, written yamldoc.Value) {
	var items []string
	varies, sound := false, true
	for _, text := range (&yamldoc.Reader{}).Texts(written) {
		outline, _ := jinja.OutlineOf(text, d.pipe.Scope) // the use has compiled
		varies = varies || slices.ContainsFunc(outline.Tags, func(t jinja.Tag) bool { return len(t.Uses) > 0 })
		item, ok := expressionOf(text.Value, outline)
		if constant, err := (value.Spec{Type: param.Type}).Parse([]string{text.Value}, d.pipe.Project.Zone); len(outline.Tags) == 0 && err == nil {
			item = jinja.Literal(constant)
		}
		// The use leaves a NULL out of a list, and Jinja would not.
		ok = ok && (!d.mayBeNull(item) || (!written.IsList() && d.evaluate(item).List == param.List))
		items, sound = append(items, item), sound && ok
	}
	if !varies {
		return
	}
	if a.passed = items[0]; param.List {
		a.passed = d.listOf(items)
	}
	if a.nullable = d.mayBeNull(a.passed); a.nullable && param.Default != nil && !param.Default.Null {
		a.passed, a.nullable = operand(a.passed)+" | default("+jinja.Literal(*param.Default)+")", false
	}
	now := d.evaluate(a.passed)
	converted, _ := param.Parse(now.Items, d.pipe.Project.Zone)
	if a.gives = now.Spec; !sound || now.Type == "" || now.List != param.List || !slices.Equal(converted.Items, a.Items) {
		d.refuseArgument(*a, "it cannot be written as one Jinja expression")
	}
}

// listOf joins expressions, each of which gives a value or a list.
func (d *draft) listOf(items []string) string {
	isList := func(item string) bool { return d.evaluate(item).List }
	if !slices.ContainsFunc(items, isList) {
		return "[" + strings.Join(items, ", ") + "]"
	}
	lists := make([]string, len(items))
	for i, item := range items {
		if lists[i] = operand(item); !isList(item) {
			lists[i] = "[" + item + "]"
		}
	}
	return strings.Join(lists, " + ")
}

func (d *draft) refuseArgument(a argument, why string, args ...any) {
	d.block("", a.place.Errorf(diag.Template, "this value cannot take its param's place, since "+why, args...).
		Hintf("pass a literal, or one {{ value }} of the param's own type"))
}

// evaluate gives a value with no type if the expression fails.
func (d *draft) evaluate(expression string) value.Value {
	setting, _ := jinja.Evaluate(diag.Text{Value: "{{ " + expression + " }}"}, d.pipe.Scope)
	return setting.Value
}

func (d *draft) mayBeNull(expression string) bool {
	return slices.ContainsFunc(slices.Concat(d.pipe.Params, d.pipe.Project.Variables), func(declared project.Declaration) bool {
		return declared.Default != nil && declared.Default.Null && jinja.Mentions("{{ "+expression+" }}", declared.Name.Value)
	})
}

// expressionOf joins the text and the tags of a setting. It cannot do that with statements.
func expressionOf(text string, outline jinja.Outline) (expression string, ok bool) {
	var parts []string
	from := 0
	for _, t := range outline.Tags {
		switch {
		case t.Keyword != "":
			return "", false
		case t.Start == 0 && t.End == len(text):
			return t.Expression, true
		case t.Start > from:
			parts = append(parts, jinja.TextLiteral(text[from:t.Start]))
		}
		parts, from = append(parts, operand(t.Expression)), t.End
	}
	if from < len(text) || len(parts) == 0 {
		parts = append(parts, jinja.TextLiteral(text[from:]))
	}
	return strings.Join(parts, " ~ "), true
}

var simpleOperand = regexp.MustCompile(`^[\w.]+$`)

func operand(expression string) string {
	if simpleOperand.MatchString(expression) {
		return expression
	}
	return "(" + expression + ")"
}

func isDated(kind value.Type) bool { return kind == value.Date || kind == value.Datetime }

// inJinja is the type as an expression sees it.
func inJinja(kind value.Type) value.Type {
	if isDated(kind) {
		return value.String
	}
	return kind
}

// expression is the argument inside a tag, where it may be tested, looped over or computed with.
func (d *draft) expression(a argument) string {
	asName := func(expression string) string { return "(" + expression + " | identifier)" }
	from, to := inJinja(a.gives.Type), inJinja(a.Type)
	switch {
	case a.passed == "" && (!a.isName || a.Null):
		return jinja.Literal(a.Value)
	case a.passed == "" && a.List:
		return "[" + quote.List(a.Items, func(name string) string { return asName(jinja.TextLiteral(name)) }) + "]"
	case a.passed == "":
		return asName(jinja.Literal(a.Value))
	case a.isName && a.nullable:
		d.refuseArgument(a, "the template tests or loops over a column that may be left out")
	case a.isName && a.List:
		return "(" + operand(a.passed) + " | map('identifier') | list)"
	case a.isName:
		return asName(operand(a.passed))
	case from == to:
		return operand(a.passed)
	case a.List || a.nullable || to == value.Boolean || (from != value.Int && from != value.String):
		d.refuseArgument(a, "Jinja cannot turn its type, %s, into %s", a.gives.Type, a.Type)
	}
	return "(" + operand(a.passed) + " | " + string(to) + ")"
}
