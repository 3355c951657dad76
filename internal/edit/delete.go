package edit

import (
	"slices"
	"strings"

	"penstock/internal/diag"
)

func (g *graph) delete(n *item) *diag.Diagnostic {
	l := g.links[n]
	heir := l.main()
	if heir != nil && heir.Call {
		heir = nil // its name alone would lose the params
	}
	hidesSource := slices.ContainsFunc(l.tables(), func(r *read) bool { return r.sure && r.target == nil && r.names(n.name()) })
	for _, reader := range g.nodes {
		for _, r := range g.links[reader].where(func(r *read) bool { return r.target == n && reader != n }) {
			switch whole := r.names(n.name()); {
			case whole && heir != nil:
				r.follow(heir)
			case whole && hidesSource:
				return g.refuse(reader, "node %q would come to read the source %s, in place of the node of that name", reader.name(), n.name()).
					Hintf("connect another input to it first")
			}
		}
	}
	if strings.EqualFold(g.output, n.name()) && (heir == nil || g.rows(heir).target == nil) {
		g.output = ""
	}
	g.followOutputs(func(address string) string {
		if strings.EqualFold(address, n.name()) && heir != nil && g.rows(heir).target != nil {
			return g.rows(heir).To.String()
		}
		return address
	})
	g.remove(n)
	return nil
}
