package edit

import (
	"context"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/plan"
	"penstock/internal/rewrite"
	"penstock/internal/source"
)

// graph is a document with what its nodes read. An edit moves nodes and points reads elsewhere, and
// finish then writes whatever it takes for every read to mean what it should.
type graph struct {
	*document
	traced plan.Traced
	// found has the compiler's reads, by the name of their node.
	found map[string][]plan.Read
	links map[*item]*links
	// broken has the names of the uses of which the compiler could not tell what they read.
	broken map[string]bool
	// positions has each node's index, by its name in lower case.
	positions map[string]int
	// output is the default one, if another file may rely on it.
	output string
}

func newGraph(ctx context.Context, d *document, text string, trace Tracer) (*graph, error) {
	g := &graph{document: d, found: map[string][]plan.Read{}, links: map[*item]*links{}, broken: map[string]bool{}}
	if len(d.nodes) > 0 {
		var err error
		if g.traced, err = trace(ctx, text); err != nil {
			return nil, err
		}
	}
	for _, read := range g.traced.Reads {
		name := g.traced.Nodes[read.Node].Name.Value
		g.found[name] = append(g.found[name], read)
	}
	if err := g.findBrokenUses(ctx, text, trace); err != nil {
		return nil, err
	}
	g.index()
	for i, n := range d.nodes {
		g.scan(n, i, g.found[n.name()])
	}
	if g.offersDefaultOutput() {
		g.output = g.defaultOutput()
	}
	return g, nil
}

// apply returns the node that was made or changed.
func (g *graph) apply(e Edit, n *item) (_ *item, problem *diag.Diagnostic) {
	switch e.Op {
	case Add:
		n, problem = g.add(e)
	case Connect:
		problem = g.connect(n, e.From, e.Instead)
	case Disconnect:
		problem = g.disconnect(n, e.From)
	case Rename:
		problem = g.rename(n, e.Name)
	case Duplicate:
		n = g.duplicate(n)
	case Delete:
		n, problem = nil, g.delete(n)
	default:
		problem = g.refuse(nil, "there is no edit named %q", e.Op).Hintf("reload the page")
	}
	if problem != nil {
		return nil, problem
	}
	return n, g.finish()
}

func (g *graph) index() {
	g.positions = make(map[string]int, len(g.nodes))
	for i, n := range slices.Backward(g.nodes) {
		g.positions[strings.ToLower(n.name())] = i
	}
}

// table reads a name as `from:` would. It is a node's wherever that node stands.
func (g *graph) table(name string) (rewrite.Table, *item) {
	path := strings.Split(name, ".")
	if i, isNode := g.positions[strings.ToLower(path[0])]; isNode {
		return rewrite.Named(path...), g.nodes[i]
	}
	t := rewrite.Named(name)
	if stem, isFile := source.Name(name); isFile {
		t.Called = stem
	}
	return t, nil
}

// meant is the node that a read finds from a position, or nil if it must look outside the file.
func (g *graph) meant(r *read, position int) *item {
	i, isNode := g.positions[strings.ToLower(r.owner())]
	if isNode && !r.isCall() && (i < position || (i == position && r.InTest)) {
		return g.nodes[i]
	}
	return nil
}

// inputs lists the names that a template gives to its tables.
func (g *graph) inputs() (names []string) {
	if inputs := g.root.Get("inputs"); inputs != nil && g.isTemplate() {
		for _, input := range long(g.shape.Field("inputs"), inputs).Items {
			names = append(names, input.Text)
		}
	}
	return names
}

// above is what a node at a position reads if it names nothing. It is empty if there is nothing.
func (g *graph) above(position int) string {
	if position > 0 {
		return g.nodes[position-1].name()
	} else if inputs := g.inputs(); len(inputs) > 0 {
		return inputs[0]
	}
	return ""
}

// raise moves a node, and those that it needs, to just above a reader that stands before it.
func (g *graph) raise(n, reader *item) *diag.Diagnostic {
	first, needed := slices.Index(g.nodes, reader), map[*item]bool{n: true}
	var moving []*item
	for _, other := range slices.Backward(g.nodes[first:]) {
		if !needed[other] {
			continue
		}
		moving = append(moving, other)
		for _, r := range g.links[other].reads {
			needed[r.target] = true
		}
	}
	switch {
	case n == reader:
		return g.refuse(reader, "node %q cannot read itself", n.name()).Hintf("connect another node, or a source")
	case needed[reader]:
		return g.refuse(reader, "node %q already depends on %q, so this would make a cycle", n.name(), reader.name()).
			Hintf("connect %q to another input first", n.name())
	}
	for _, other := range slices.Backward(moving) {
		g.remove(other)
		g.insert(other, reader)
	}
	g.index()
	return nil
}
