package plan

import (
	"context"
	"errors"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/jinja"
	"penstock/internal/node"
	"penstock/internal/project"
	"penstock/internal/spec"
	"penstock/internal/value"
	"penstock/internal/yamldoc"
)

// maxSteps stops templates that multiply at every level, long before memory runs out.
const maxSteps = 50_000

func (c *Compiler) compileUse(ctx context.Context, n names, d *node.Definition) {
	step := n.step
	template, problem := c.findTemplate(d.Use.Template.Text)
	if problem != nil {
		c.fail(step, problem)
		return
	}
	if len(template.Problems) > 0 {
		c.fail(step, template.Problems)
		return
	}
	inner := &instance{pipe: template, home: n.in.home, name: step.Name, prefix: step.Node + ".", usedAt: d.Use.Template.Text,
		standIns: n.in.standIns, arguments: n.in.arguments}
	inner.inputs = c.connect(ctx, n, d, template)
	c.passParams(step, inner, d.Use.Params, c.scope(n.in), d.Use.Template.Text)
	if len(step.Problems) > 0 {
		return
	}
	c.expand(ctx, step, inner)
	n.in.all = append(n.in.all, inner.all...)
}

func (c *Compiler) findTemplate(name diag.Text) (*project.Pipe, *diag.Diagnostic) {
	template := c.project.Template(name.Value)
	if template == nil {
		var known []string
		for _, other := range c.project.Templates {
			known = append(known, other.Name)
		}
		return nil, name.Errorf(diag.Name, "no template is named %q", name.Value).Hintf("a template is a file in templates/").Suggest(name.Value, known)
	}
	c.templates[template.File] = true
	if i := slices.IndexFunc(c.compiling, func(in *instance) bool { return in.pipe == template }); i >= 0 {
		// A shared pipe that a template reads may use that template for its own part.
		if !slices.ContainsFunc(c.compiling[i:], func(in *instance) bool { return !in.pipe.Template }) {
			var cycle []string
			for _, in := range c.compiling[i:] {
				cycle = append(cycle, in.pipe.Name)
			}
			return nil, name.Errorf(diag.Name, "these templates use each other in a cycle: %s → %s", strings.Join(cycle, " → "), template.Name)
		}
	}
	if len(c.tables) > maxSteps {
		return nil, name.Errorf(diag.Name, "the plan passes the limit of %d nodes and tests, with those inside templates", maxSteps)
	}
	return template, nil
}

// connect finds the table for each of the template's inputs.
func (c *Compiler) connect(ctx context.Context, n names, d *node.Definition, template *project.Pipe) map[string]Connected {
	inputs, declared := map[string]Connected{}, make([]string, len(template.Inputs))
	for i, input := range template.Inputs {
		declared[i] = input.Value
	}
	for _, given := range d.Use.Inputs {
		if name, ok := template.Input(given.Key.Value); ok {
			inputs[name] = n.from(ctx, given.Text)
		} else {
			c.fail(n.step, given.Key.Errorf(diag.Name, "template %q has no input named %q", template.Name, given.Key.Value).Suggest(given.Key.Value, declared))
			return nil
		}
	}
	fromIsUsed := false
	for i, name := range declared {
		if _, given := inputs[name]; !given && i == 0 {
			inputs[name], fromIsUsed = n.from(ctx, d.From), true
		} else if !given {
			c.fail(n.step, d.Use.Template.Text.Errorf(diag.Name, "template %q needs a table for its input %q", template.Name, name).
				Hintf("write `use: {template: %s, inputs: {%s: …}}`", template.Name, name))
		}
	}
	if d.From.Value != "" && !fromIsUsed {
		c.fail(n.step, d.From.Errorf(diag.Name, "\"from\" is the template's first input, and %q has none left to connect", template.Name))
	}
	return inputs
}

// passParams gives each of a pipe's or a template's params the value that is written for it, or its default.
func (c *Compiler) passParams(step *Step, in *instance, written []*spec.Value, scope jinja.Scope, at diag.Text) {
	passed := map[string]value.Value{}
	for _, given := range written {
		param, ok := project.Find(in.pipe.Params, given.Key.Value)
		if !ok {
			c.fail(step, given.Key.Errorf(diag.Name, "%s has no param named %q", in.pipe.Title(), given.Key.Value).Suggest(given.Key.Value, project.Names(in.pipe.Params)))
			return
		}
		if v, problem := c.written(param, given.Written, scope); problem != nil {
			c.fail(step, problem)
			return
		} else if !v.Null {
			passed[param.Name.Value] = v
		}
	}
	for _, param := range in.pipe.Params {
		if v, ok := passed[param.Name.Value]; ok {
			in.set(param, v)
		} else if param.Default != nil {
			in.set(param, *param.Default)
		} else {
			c.fail(step, at.Errorf(diag.Name, "%s needs a value for its param %q", in.pipe.Title(), param.Name.Value).
				Hintf("add `params: {%s: …}`", param.Name.Value))
		}
	}
}

// written reads a value from YAML. It is NULL if it is null, or an optional param that is handed on.
func (c *Compiler) written(param project.Declaration, v yamldoc.Value, scope jinja.Scope) (value.Value, *diag.Diagnostic) {
	r := &yamldoc.Reader{}
	texts, null := []string{}, !v.Given()
	for _, text := range r.Texts(v) {
		setting, problem := jinja.Evaluate(text, scope)
		if problem != nil {
			return value.Value{}, problem
		}
		if setting.FromParam && param.Column {
			return value.Value{}, text.Errorf(diag.Template, "a param cannot become a name, since callers could then choose what is read")
		}
		texts, null = append(texts, setting.Items...), setting.Null && !v.IsList()
	}
	if len(r.Problems) > 0 {
		return value.Value{}, r.Problems[0]
	} else if null {
		return param.Null(), nil
	}
	parsed, err := param.Parse(texts, c.project.Zone)
	if param.Column && slices.Contains(texts, "") {
		err = errors.New("a column's name cannot be empty")
	}
	if err != nil {
		return value.Value{}, v.Place().Errorf(diag.Template, "wrong value for param %q: %v", param.Name.Value, err)
	}
	return parsed, nil
}
