package jinja

import (
	"maps"
	"slices"
	"strings"

	"github.com/nikolalohinski/gonja/v2/tokens"

	"penstock/internal/diag"
)

// tag is one {{ … }} or {% … %}.
type tag struct {
	diag.Text
	// plain is the tag's content when that is only a name such as var.floor, which nothing reassigns.
	plain string
	// fromParam means that a param may have had a say in its value.
	fromParam bool

	inner       []*tokens.Token
	uses, binds []string
}

var keywords = []string{"if", "elif", "else", "endif", "for", "endfor", "set", "raw", "endraw", "recursive",
	"true", "false", "True", "False", "none", "None", "nil", "loop", "range"}

// scanTags checks the names in every tag, also in branches not taken, and traces params through
// {% set %} and {% for %}.
func scanTags(source diag.Text, stream *tokens.Stream, scope Scope) (map[int]tag, *diag.Diagnostic) {
	var all []tag
	var starts []int
	for !stream.End() {
		open := stream.Next()
		if open.Type != tokens.VariableBegin && open.Type != tokens.BlockBegin {
			continue
		}
		var t tag
		for !stream.End() && stream.Current().Type != tokens.VariableEnd && stream.Current().Type != tokens.BlockEnd {
			t.inner = append(t.inner, stream.Next())
		}
		if stream.End() {
			return nil, source.Slice(open.Pos, open.Pos+2).Errorf(diag.Template, "invalid template: this tag is malformed or never closed").
				Hintf("wrap braces that belong to the SQL in {%% raw %%} and {%% endraw %%}")
		}
		end := stream.Current()
		t.Text = source.Slice(open.Pos, min(end.Pos+len(strings.TrimSpace(end.Val)), len(source.Value)))
		if problem := t.classify(open.Type == tokens.BlockBegin); problem != nil {
			return nil, problem
		}
		all, starts = append(all, t), append(starts, open.Pos)
	}
	bound, tainted := trace(all, scope)
	tags := map[int]tag{}
	for i, t := range all {
		if problem := t.checkNames(scope, bound); problem != nil {
			return nil, problem
		}
		t.fromParam = slices.ContainsFunc(t.uses, func(name string) bool { return tainted[name] })
		if len(t.uses) == 1 && len(t.inner) == 2*strings.Count(t.uses[0], ".")+1 && !bound[root(t.uses[0])] {
			t.plain = t.uses[0]
		}
		tags[starts[i]] = t
	}
	return tags, nil
}

// classify sorts the tag's names into those that it reads and those that it assigns.
func (t *tag) classify(statement bool) *diag.Diagnostic {
	is := func(i int, kinds ...tokens.Type) bool {
		return i >= 0 && i < len(t.inner) && slices.Contains(kinds, t.inner[i].Type)
	}
	if statement && is(0, tokens.Name) && !slices.Contains(keywords, t.inner[0].Val) {
		return t.Errorf(diag.Template, "{%% %s %%} is not available", t.inner[0].Val).Hintf("use if, for, set or raw")
	}
	assigning := statement && is(0, tokens.Name) && (t.inner[0].Val == "for" || t.inner[0].Val == "set")
	mutates := false
	for i, token := range t.inner {
		switch {
		case assigning && is(i, tokens.In, tokens.Assign):
			assigning = false
		case is(i-1, tokens.Dot):
			mutates = mutates || is(i+1, tokens.LeftParenthesis)
		case !is(i, tokens.Name) || (slices.Contains(keywords, token.Val) && token.Val != "loop"):
		case assigning:
			t.binds = append(t.binds, token.Val, "loop")
		case is(i-1, tokens.Pipe, tokens.Is), is(i-1, tokens.Not) && is(i-2, tokens.Is), is(i+1, tokens.Assign):
			// a filter, a test or a keyword argument
		case (token.Val == "var" || token.Val == "run") && is(i+1, tokens.Dot) && is(i+2, tokens.Name):
			t.uses = append(t.uses, token.Val+"."+t.inner[i+2].Val)
		default:
			t.uses = append(t.uses, token.Val)
		}
	}
	if assigning {
		return t.Errorf(diag.Template, "expected {%% set NAME = VALUE %%} or {%% for NAME in LIST %%}")
	}
	// A method such as append may put one of the tag's values into another.
	if mutates {
		t.binds = append(t.binds, t.uses...)
	}
	return nil
}

// trace finds the names that the template assigns, and all the names that may hold a param.
func trace(all []tag, scope Scope) (bound, tainted map[string]bool) {
	bound, tainted = map[string]bool{}, map[string]bool{}
	for name := range scope.Params {
		tainted[name] = true
	}
	for known := -1; known != len(tainted); {
		known = len(tainted)
		for _, t := range all {
			dirty := slices.ContainsFunc(t.uses, func(name string) bool { return tainted[name] })
			for _, name := range t.binds {
				bound[name] = true
				if dirty {
					tainted[name] = true
				}
			}
			// Changing a list changes it under every name that it has, so trust none after that.
			if dirty && slices.ContainsFunc(t.binds, func(name string) bool { return slices.Contains(t.uses, name) && !hasParam(scope, name) }) {
				for _, other := range all {
					for _, name := range other.uses {
						tainted[name] = true
					}
				}
			}
		}
	}
	return bound, tainted
}

func hasParam(scope Scope, name string) bool {
	_, ok := scope.Params[name]
	return ok || name == "loop"
}

func (t *tag) checkNames(scope Scope, bound map[string]bool) *diag.Diagnostic {
	known := slices.Concat(slices.Sorted(maps.Keys(scope.Params)), slices.Sorted(maps.Keys(scope.Columns)),
		slices.Sorted(maps.Keys(scope.Fixed)), slices.Sorted(maps.Keys(scope.Tables)))
	for _, name := range t.uses {
		if slices.Contains(known, name) || bound[root(name)] || name == "var" || name == "run" {
			continue
		}
		problem := t.Errorf(diag.Template, "%q is not a param or a variable here", name)
		switch {
		case slices.Contains(known, "var."+name):
			return problem.Hintf("did you mean \"var.%s\"?", name)
		case diag.Nearest(name, known) != "":
			return problem.Suggest(name, known)
		}
		return problem.Hintf("declare a param under `params:` in the pipe, or a variable under `variables:` in penstock.yaml")
	}
	return nil
}

func root(name string) string {
	first, _, _ := strings.Cut(name, ".")
	return first
}
