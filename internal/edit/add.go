package edit

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/node"
	"penstock/internal/rewrite"
	"penstock/internal/spec"
	"penstock/internal/sqltext"
	"penstock/internal/yamldoc"
)

func (g *graph) add(e Edit) (*item, *diag.Diagnostic) {
	body := mapping("", &yamldoc.Tree{Key: e.Kind})
	if e.Body != nil {
		body = e.Body.tree()
	}
	body = long(node.Shape, body)
	n := &item{mapping("", body)}
	if n.kind() == nil {
		return nil, g.refuse(nil, "there is no kind of node named %q", e.Kind).Suggest(e.Kind, node.Shape.OneOf)
	}
	if from := body.Get("from"); from != nil {
		e.From, body.Items = cmp.Or(e.From, from.Text), slices.DeleteFunc(body.Items, func(t *yamldoc.Tree) bool { return t == from })
	}
	var before *item
	var edge []*read
	input := readOf(rewrite.Named(""))
	if input.point(g.table(cmp.Or(e.From, g.above(len(g.nodes))))); e.Before != "" {
		var problem *diag.Diagnostic
		if before, edge, problem = g.edge(e.From, e.Before); problem != nil {
			return nil, problem
		}
		input.follow(edge[0])
	} else if last := len(g.nodes) - 1; g.output != "" && g.isTemplate() && input.target != g.nodes[last] {
		before = g.nodes[last] // the last node stays the template's output
	}
	if n.is("sql") && isBlank(body.Get("sql")) {
		put(body, scalar("sql", selectAll(input.To)))
	}
	body.Key = g.freeName(cmp.Or(usable(e.Name), defaultName(n)), input.owner())
	n.Items[0] = short(node.Shape, nil, body)
	g.insert(n, before)
	g.index()
	l := g.scan(n, slices.Index(g.nodes, n), nil)
	if l.input == nil && n.is("use") && !slices.ContainsFunc(l.tables(), func(r *read) bool { return r.names(input.To.String()) }) {
		l.input, l.reads = input, append(l.reads, input)
	} else if l.input != nil {
		*l.input = *input
	}
	for _, r := range edge {
		r.point(rewrite.Named(n.name()), n)
	}
	// A node that carries on from the output is the new output.
	if before == nil && g.output != "" && !n.is("export") && g.rows(input).names(g.output) {
		g.output = n.name()
	}
	return n, nil
}

// edge finds the reads by which a node gets a table, or by default its input.
func (g *graph) edge(from, to string) (*item, []*read, *diag.Diagnostic) {
	n, problem := g.find(to)
	if problem != nil {
		return nil, nil, problem
	}
	l := g.links[n]
	if from == "" && l.input != nil {
		return n, []*read{l.input}, nil
	} else if from == "" && l.main() != nil {
		from = l.main().To.String()
	}
	reads := l.where(func(r *read) bool { return r.names(from) && !r.InTest })
	if len(reads) == 0 {
		reads = l.where(func(r *read) bool { return r.names(from) && r.target != n })
	}
	switch {
	case len(reads) == 0:
		return nil, nil, g.notRead(n, from)
	case slices.ContainsFunc(reads, (*read).isCall):
		return nil, nil, g.refuse(n, "node %q passes params to %s, which a node between them could not", n.name(), from).Hintf("add the node after %q instead", n.name())
	}
	return n, reads, nil
}

func selectAll(t rewrite.Table) string {
	if t.String() == "" {
		return ""
	}
	return "SELECT *\nFROM " + t.SQL() + "\n"
}

func defaultName(n *item) string {
	kind := n.kind().Key
	if template := n.body().Get("use").Get("template"); !isBlank(template) && !sqltext.IsKeyword(template.Text) {
		return cmp.Or(usable(template.Text), kind)
	}
	return cmp.Or(defaultNames[kind], kind)
}

func (g *graph) duplicate(n *item) *item {
	twin, original, position := &item{n.Unshared()}, g.links[n], slices.Index(g.nodes, n)
	l := g.scan(twin, position, g.found[n.name()])
	twin.body().Key = g.freeName(n.name())
	for _, r := range l.reads {
		if r.target == n {
			r.point(renamed(r.To, twin.name()), twin)
		}
	}
	// Below a node that hides the source which it reads, the copy could not read that source.
	if !slices.ContainsFunc(original.tables(), func(r *read) bool { return strings.EqualFold(r.owner(), n.name()) }) {
		position++
	}
	// YAML has no way to say that a node reads nothing, unless it is the first.
	if l.input != nil && l.input.names("") {
		l.input.point(rewrite.Named(n.name()), n)
	}
	g.redirect(twin)
	g.insert(twin, slices.Concat(g.nodes, []*item{nil})[position])
	return twin
}

var extensions = regexp.MustCompile(`(\.\w+)*$`)

// redirect gives an export a file that no other in the pipe writes.
func (g *graph) redirect(export *item) {
	file, taken := fileOf(export), []string{}
	if isBlank(file) {
		return
	}
	for _, n := range g.nodes {
		if other := fileOf(n); other != nil {
			taken = append(taken, path.Clean(other.Text))
		}
	}
	ending := extensions.FindString(file.Text)
	file.Text = unused(strings.TrimSuffix(file.Text, ending), func(stem string) bool { return containsFold(taken, path.Clean(stem+ending)) }) + ending
}

func fileOf(n *item) (file *yamldoc.Tree) {
	if settings := n.body().Get("export"); settings != nil {
		eachScalar(node.Shape.Field("export"), settings, func(f *spec.Field, t *yamldoc.Tree) {
			if f.Key == "file" {
				file = t
			}
		})
	}
	return file
}
