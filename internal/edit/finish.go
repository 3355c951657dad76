package edit

import (
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/jinja"
	"penstock/internal/rewrite"
	"penstock/internal/spec"
	"penstock/internal/yamldoc"
)

// finish writes every read's table, and refuses if one would not mean what it should.
func (g *graph) finish() *diag.Diagnostic {
	g.index()
	for i, n := range g.nodes {
		l := g.links[n]
		for _, r := range l.reads {
			if meant := g.meant(r, i); meant != nil && meant != r.target && r.sure {
				return g.refuse(n, "node %q would hide the table of that name, which %q reads", meant.name(), n.name()).Hintf("give that node another name")
			}
		}
		for _, x := range l.texts {
			if problem := l.rewrite(n, x); problem != nil {
				return problem
			}
		}
		if problem := g.keepInput(n, i); problem != nil {
			return problem
		}
	}
	g.keepOutput()
	return nil
}

func (r *read) setting() string {
	if r.formula != "" {
		return r.formula
	}
	return jinja.Verbatim(r.To.String())
}

func (l *links) rewrite(n *item, x *text) *diag.Diagnostic {
	changed := slices.IndexFunc(x.reads, func(r *read) bool { return r.Changes() })
	switch {
	case x.kind == spec.Table && changed >= 0 && len(x.reads) > 1:
		return x.Computed(x.reads[changed].Move)
	case x.kind == spec.Table && changed >= 0:
		x.tree.Text, x.tree.Typed = x.reads[changed].setting(), false
	case x.kind == spec.Query && (changed >= 0 || l.name != n.name()):
		if problem := l.rewriteQuery(n, x); problem != nil {
			return problem
		}
	case x.kind != spec.Table && x.kind != spec.Query && l.input != nil && l.input.Changes():
		x.Requalify(x.Words(nil), rewrite.TableOf(l.input.Read).Alias(), l.input.To.Alias())
	}
	if len(x.Changes) > 0 {
		x.tree.Splice(x.Changes...)
	}
	return nil
}

func (l *links) rewriteQuery(n *item, x *text) *diag.Diagnostic {
	moves := x.moves()
	words := x.Words(moves)
	for _, r := range x.reads {
		if r.formula != "" {
			return r.Written.Errorf(diag.Name, "node %q would have to read a table whose name Jinja makes", n.name()).Hintf("change its SQL first")
		} else if problem := x.Follow(r.Move, moves, words); problem != nil {
			return problem
		}
	}
	if x.inTest {
		return x.RequalifyCondition(words, moves, l.name, n.name())
	}
	return nil
}

// keepInput names a node's input, if that is no longer the one that it would read by default.
func (g *graph) keepInput(n *item, position int) *diag.Diagnostic {
	input, above := g.links[n].input, g.above(position)
	switch {
	case input == nil || input.in != nil || (input.names(above) && input.formula == ""):
	case input.names(""):
		return g.refuse(n, "node %q has no input, and would come to read %q", n.name(), above).Hintf("connect an input to it first")
	case n.long().Kind != yamldoc.Map:
		return g.refuse(n, "node %q needs a `from:` to keep its input, but has no keys to put it among", n.name()).Hintf("give it a kind first")
	default:
		body := n.long()
		put(body, scalar("from", input.setting()))
		n.set(body)
	}
	return nil
}

func containsFold(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}
