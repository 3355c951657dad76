package edit

import (
	"slices"
	"strings"

	"penstock/internal/yamldoc"
)

// offersDefaultOutput reports whether other files read an output that this one does not name.
func (g *graph) offersDefaultOutput() bool {
	if g.isTemplate() {
		return isBlank(g.root.Get("outputs"))
	}
	return isBlank(g.root.Get("output")) && g.isOffered()
}

func (d *document) defaultOutput() string {
	for _, n := range slices.Backward(d.nodes) {
		if !n.is("export") {
			return n.name()
		}
	}
	if len(d.nodes) == 0 {
		return ""
	}
	return d.nodes[len(d.nodes)-1].name()
}

// rows looks through exports, since reading one reads its input.
func (g *graph) rows(r *read) *read {
	for r.target != nil && r.target.is("export") && g.links[r.target].main() != nil {
		r = g.links[r.target].main()
	}
	return r
}

// keepOutput names the output if it would otherwise be another, or unclear.
func (g *graph) keepOutput() {
	if g.output == "" || (strings.EqualFold(g.output, g.defaultOutput()) && (g.isTemplate() || g.ends() < 2)) {
		return
	}
	head := g.head()
	if name, _, _ := strings.Cut(g.output, "."); g.isTemplate() {
		put(head, mapping("outputs", scalar(strings.ReplaceAll(g.output, name+".", name+"_"), g.output)))
	} else {
		put(head, scalar("output", g.output))
	}
	g.setHead(head)
}

// ends counts the nodes, other than exports, whose rows nothing reads.
func (g *graph) ends() (count int) {
	isRead := map[*item]bool{}
	for _, n := range g.nodes {
		for _, r := range g.links[n].reads {
			isRead[r.target] = isRead[r.target] || (r.target != n && len(r.To.Path) == 1)
		}
	}
	for _, n := range g.nodes {
		if !isRead[n] && !n.is("export") {
			count++
		}
	}
	return count
}

// followOutputs changes what `output:` and a template's `outputs` name. An output keeps its own name,
// which is the one that other files read.
func (g *graph) followOutputs(follow func(address string) string) {
	if g.output != "" {
		g.output = follow(g.output)
	}
	head := g.head()
	for _, t := range append(slices.Clone(itemsOf(head.Get("outputs"), yamldoc.Map)), head.Get("output")) {
		if t != nil && t.Kind == yamldoc.Scalar {
			t.Text = follow(t.Text)
		}
	}
	g.setHead(head)
}
