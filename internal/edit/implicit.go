package edit

import (
	"context"
	"slices"
	"strings"

	"penstock/internal/jinja"
	"penstock/internal/plan"
)

// readsByDefault reports whether a node that has no `from:` reads the one before it.
func (g *graph) readsByDefault(n *item, found []plan.Read) bool {
	if !n.is("use") {
		return !n.is("sql") && isBlank(n.body().Get("export").Get("sheets"))
	}
	// Only the compiler knows whether the template has a first input that is still open.
	named := g.links[n].where(func(r *read) bool { return r.sure && !r.InTest })
	return g.broken[n.name()] || len(slices.DeleteFunc(slices.Clone(found), func(r plan.Read) bool { return r.InTest })) > len(named)
}

// findBrokenUses looks at each use that seems to read nothing. Its template may take no input, or may
// be broken for now, and must then find the same input once it is mended. A trace gives the steps
// that are read, so a node that reads those uses is added for it.
func (g *graph) findBrokenUses(ctx context.Context, text string, trace Tracer) error {
	var silent []string
	for _, n := range g.nodes {
		if n.is("use") && isBlank(n.body().Get("from")) && !slices.ContainsFunc(g.found[n.name()], func(r plan.Read) bool { return !r.InTest }) {
			silent = append(silent, jinja.Identifier(n.name()))
		}
	}
	if len(silent) == 0 {
		return nil
	}
	d, problem := open(g.path, text)
	if problem != nil {
		return problem
	}
	name := unused("probe", func(name string) bool { return d.named(name) != nil })
	d.insert(&item{mapping("", mapping(name, scalar("sql", "FROM "+strings.Join(silent, ", "))))}, nil)
	if text, problem = d.text(); problem != nil {
		return problem
	}
	traced, err := trace(ctx, text)
	for _, r := range traced.Reads {
		if traced.Nodes[r.Node].Name.Value == name && !r.Step.Compiled() {
			g.broken[r.Path[0]] = true
		}
	}
	return err
}
