// Package jinja expands templates so that a value can never become SQL. Jinja decides which parts
// of the author's text appear; each {{ value }} goes to a sink that binds it.
package jinja

import (
	"errors"
	"fmt"
	"strings"

	"github.com/nikolalohinski/gonja/v2/builtins"
	control "github.com/nikolalohinski/gonja/v2/builtins/control_structures"
	"github.com/nikolalohinski/gonja/v2/config"
	"github.com/nikolalohinski/gonja/v2/exec"
	"github.com/nikolalohinski/gonja/v2/loaders"
	"github.com/nikolalohinski/gonja/v2/nodes"
	"github.com/nikolalohinski/gonja/v2/parser"

	"penstock/internal/diag"
	"penstock/internal/value"
)

// Limits on one template.
const (
	maxSteps = 100_000
	maxBytes = 4 << 20
)

// Scope is what a template may use.
type Scope struct {
	Params map[string]value.Value
	// Fixed holds the values that no caller of a pipe chooses, under names such as "var.floor".
	Fixed map[string]value.Value
	// Columns holds a template's params that name columns. No caller of a pipe has a say in them.
	Columns map[string]value.Value
	// Tables gives the table that each of these names stands for.
	Tables map[string]string
}

// sink receives the expanded template.
type sink interface {
	text(diag.Text)
	value(tag, value.Value) *diag.Diagnostic
	name(at tag, names ...string) *diag.Diagnostic
}

type expansion struct {
	source       diag.Text
	scope        Scope
	sink         sink
	tags         map[int]tag // by the offset of their opening braces
	steps, bytes int
	problem      *diag.Diagnostic // kept here because gonja flattens the errors that pass through it
}

// Has reports whether there is anything in text to expand.
func Has(text string) bool {
	return strings.Contains(text, "{{") || strings.Contains(text, "{%") || strings.Contains(text, "{#")
}

func expand(source diag.Text, scope Scope, to sink) (problem *diag.Diagnostic) {
	if !Has(source.Value) {
		to.text(source)
		return nil
	}
	defer func() {
		// gonja panics on some malformed templates.
		if failure := recover(); failure != nil {
			problem = source.Errorf(diag.Template, "invalid template: %v", failure)
		}
	}()
	settings := config.New()
	settings.StrictUndefined, settings.KeepTrailingNewline = true, true
	e := &expansion{source: source, scope: scope, sink: to}
	stream, problem := lex(source)
	if problem != nil {
		return problem
	}
	if e.tags, problem = scanTags(source, stream, scope); problem != nil {
		return problem
	}
	for _, t := range e.tags {
		t.consult(scope)
	}
	template, err := exec.NewTemplate("/sql", settings, loaders.MustNewMemoryLoader(map[string]string{"/sql": source.Value}), environment())
	if err != nil {
		return e.syntaxError(err)
	}
	e.intercept(template.Root().Nodes)
	if err := template.Execute(e, scope.context()); err != nil && e.problem == nil {
		return e.failure(source, err)
	}
	return e.problem
}

func environment() *exec.Environment {
	statements := map[string]parser.ControlStructureParser{}
	for _, name := range []string{"if", "for", "set", "raw"} {
		statements[name], _ = builtins.ControlStructures.Get(name)
	}
	return &exec.Environment{
		Context:           exec.NewContext(map[string]any{"range": boundedRange}),
		Filters:           exec.NewFilterSet(map[string]exec.FilterFunction{"identifier": identifierFilter}).Update(builtins.Filters),
		Tests:             builtins.Tests,
		ControlStructures: exec.NewControlStructureSet(statements),
		Methods:           builtins.Methods,
	}
}

// intercept replaces every node that would print with one that calls the sink.
func (e *expansion) intercept(list []nodes.Node) {
	for i, node := range list {
		switch n := node.(type) {
		case *nodes.Data:
			list[i] = e.action(n, func(*exec.Renderer) *diag.Diagnostic { return e.data(n) })
		case *nodes.Output:
			list[i] = e.action(n, func(r *exec.Renderer) *diag.Diagnostic { return e.output(r, n) })
		case *nodes.ControlStructureBlock:
			var bodies []*nodes.Wrapper
			switch statement := n.ControlStructure.(type) {
			case *control.IfControlStructure:
				bodies = statement.Wrappers
			case *control.ForControlStructure:
				bodies = []*nodes.Wrapper{statement.BodyWrapper, statement.EmptyWrapper}
			}
			for _, body := range bodies {
				if body != nil {
					e.intercept(body.Nodes)
					// An empty body counts against the limit too.
					body.Nodes = append(body.Nodes, e.action(n, func(*exec.Renderer) *diag.Diagnostic { return nil }))
				}
			}
		}
	}
}

type action struct {
	nodes.Node
	run func(*exec.Renderer) error
}

func (a action) Execute(r *exec.Renderer, _ *nodes.ControlStructureBlock) error { return a.run(r) }

func (e *expansion) action(node nodes.Node, run func(*exec.Renderer) *diag.Diagnostic) nodes.Node {
	return &nodes.ControlStructureBlock{Location: node.Position(), ControlStructure: action{node, func(r *exec.Renderer) error {
		if e.steps++; e.steps > maxSteps || e.bytes > maxBytes {
			e.problem = e.source.Errorf(diag.Template, "the template passes the limit of %d steps or %d MiB", maxSteps, maxBytes>>20)
		} else {
			e.problem = run(r)
		}
		if e.problem != nil {
			return e.problem
		}
		return nil
	}}}
}

func (e *expansion) data(n *nodes.Data) *diag.Diagnostic {
	const space = " \r\n\t"
	text, start := n.Data.Val, n.Data.Pos
	if n.Trim.Left {
		text = strings.TrimLeft(text, space)
		start += len(n.Data.Val) - len(text)
	}
	if n.Trim.Right {
		text = strings.TrimRight(text, space)
	}
	e.bytes += len(text)
	if strings.HasPrefix(e.source.Value[start:], text) {
		e.sink.text(e.source.Slice(start, start+len(text)))
	} else { // gonja has rewritten the line ends
		e.sink.text(e.source.Becomes(text))
	}
	return nil
}

// Write receives only the author's own {% raw %} text: intercept has taken every other output.
func (e *expansion) Write(raw []byte) (int, error) {
	e.bytes += len(raw)
	e.sink.text(e.source.Becomes(string(raw)))
	return len(raw), nil
}

func (e *expansion) syntaxError(err error) *diag.Diagnostic {
	const hint = "templates take {{ }}, {%% if %%}, {%% for %%} and {%% set %%}; wrap other braces in {%% raw %%} and {%% endraw %%}"
	syntax, ok := errors.AsType[*parser.SyntaxError](err)
	if !ok {
		return e.source.Errorf(diag.Template, "invalid template: %s", lastCause(err)).Hintf(hint)
	}
	start := 0
	for range syntax.Line - 1 {
		start += strings.IndexByte(e.source.Value[start:], '\n') + 1
	}
	start = min(start+max(syntax.Column-1, 0), len(e.source.Value))
	at := e.source.Slice(start, min(start+len(syntax.Raw), len(e.source.Value)))
	return at.Errorf(diag.Template, "invalid template: %s", lastCause(errors.New(syntax.Message))).Hintf(hint)
}

func (e *expansion) failure(at diag.Text, err error) *diag.Diagnostic {
	return at.Errorf(diag.Template, "the template failed: %s", lastCause(err))
}

// lastCause drops the chain of "unable to…" in which gonja wraps a message.
func lastCause(err error) string {
	message, _, _ := strings.Cut(err.Error(), " (Line: ")
	if at := strings.LastIndex(message, ": "); at >= 0 {
		return message[at+2:]
	}
	return message
}

func boundedRange(_ *exec.Evaluator, call *exec.VarArgs) ([]int, error) {
	bounds := []int{0, 0, 1} // start, stop, step
	first := 0
	if len(call.Args) == 1 {
		first = 1
	}
	for i, argument := range call.Args {
		if i > 2 || !argument.IsInteger() {
			return nil, errors.New("range takes one to three whole numbers")
		}
		bounds[first+i] = argument.Integer()
	}
	numbers := []int{}
	for n := bounds[0]; (bounds[2] >= 0 && n < bounds[1]) || (bounds[2] < 0 && n > bounds[1]); n += bounds[2] {
		if numbers = append(numbers, n); len(numbers) > maxSteps {
			return nil, fmt.Errorf("range passes the limit of %d steps", maxSteps)
		}
	}
	return numbers, nil
}
