package edit

import (
	"cmp"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/rewrite"
	"penstock/internal/spec"
	"penstock/internal/yamldoc"
)

// renamed is the same output of a node with another name.
func renamed(t rewrite.Table, name string) rewrite.Table {
	return rewrite.Named(append([]string{name}, strings.Split(t.String(), ".")[1:]...)...)
}

func (g *graph) rename(n *item, name string) *diag.Diagnostic {
	if problem := g.checkName(n, name); problem != nil {
		return problem
	}
	if problem := g.checkLabels(n, name); problem != nil {
		return problem
	}
	old := n.name()
	// Names match in any letter case, so a change of case alone needs nothing to follow.
	if n.body().Key = name; strings.EqualFold(old, name) {
		return nil
	}
	for _, reader := range g.nodes[slices.Index(g.nodes, n):] {
		if problem := cmp.Or(g.checkMentions(reader, old, reader == n), g.checkMentions(reader, name, reader == n)); problem != nil {
			return problem
		}
		for _, r := range g.links[reader].where(func(r *read) bool { return r.target == n }) {
			if r.To = renamed(r.To, name); r.formula != "" {
				return r.in.Computed(r.Move)
			}
		}
	}
	follow := func(address string) string {
		if owner, _, _ := strings.Cut(address, "."); strings.EqualFold(owner, old) {
			return name + address[len(owner):]
		}
		return address
	}
	g.followOutputs(follow)
	// Rows that are given under the name of a node that hides a source are the node's.
	for _, test := range itemsOf(g.root.Get("unit_tests"), yamldoc.List) {
		if tested := test.Get("node"); tested != nil {
			tested.Text = follow(tested.Text)
		}
		for _, given := range itemsOf(test.Get("given"), yamldoc.Map) {
			given.Key = follow(given.Key)
		}
	}
	return nil
}

// checkLabels refuses a name that would change the rows of a union, whose label holds the names of its tables.
func (g *graph) checkLabels(n *item, name string) *diag.Diagnostic {
	for _, reader := range g.nodes {
		label := reader.body().Get("union").Get("label")
		if isBlank(label) {
			continue
		}
		for _, r := range g.links[reader].tables() {
			// A reference that is written keeps its letter case.
			stays := r.in != nil && strings.EqualFold(n.name(), name)
			if old, next := r.To.Alias(), renamed(r.To, name).Alias(); r.target == n && !stays && old != next {
				return g.refuse(reader, "column %q of node %q would hold %q in place of %q", label.Text, reader.name(), next, old).
					Hintf("if that is what you want, clear the union's label, rename the node, and set the label again")
			}
		}
	}
	return nil
}

// checkMentions refuses a word that may mean the node, or a table that it would hide.
func (g *graph) checkMentions(reader *item, name string, ownNode bool) *diag.Diagnostic {
	for _, x := range g.links[reader].texts {
		if x.kind != spec.Query {
			continue
		}
		if word, why := x.doubt(name, ownNode); why != "" {
			return word.Errorf(diag.Name, "node %q mentions %s, but %s", g.links[reader].name, name, why).
				Hintf("mend node %q first, or take the name out of it for now", g.links[reader].name)
		}
	}
	return nil
}
