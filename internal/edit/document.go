package edit

import (
	"path"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/node"
	"penstock/internal/project"
	"penstock/internal/spec"
	"penstock/internal/yamldoc"
)

// document is a pipe or a template. An edit changes its tree, and the text is then written once.
type document struct {
	path  string
	file  *yamldoc.File
	shape *spec.Field
	root  *yamldoc.Tree
	// nodes leaves out the items that the loader does not take for nodes either.
	nodes []*item
}

// item is a node: a mapping of its name to its body.
type item struct{ *yamldoc.Tree }

func open(file, text string) (*document, *diag.Diagnostic) {
	d := &document{path: file, file: yamldoc.Edit(file, []byte(text)), shape: project.PipeShape}
	if strings.HasPrefix(path.Clean(file), "templates/") {
		d.shape = project.TemplateShape
	}
	var problem *diag.Diagnostic
	if d.root, problem = d.file.Tree(); problem != nil {
		return nil, problem
	}
	if d.root.Kind == yamldoc.Null {
		d.root = d.root.As(yamldoc.Map)
	}
	for _, t := range itemsOf(d.root.Get("nodes"), yamldoc.List) {
		if t.Kind == yamldoc.Map && len(t.Items) == 1 && t.Items[0].Key != "" {
			d.nodes = append(d.nodes, &item{t})
		}
	}
	return d, nil
}

func (d *document) text() (string, *diag.Diagnostic) {
	d.file.Write(d.root)
	content, problem := d.file.Bytes()
	return string(content), problem
}

func (d *document) isTemplate() bool { return d.shape == project.TemplateShape }

func isHead(entry *yamldoc.Tree) bool { return entry.Key != "nodes" && entry.Key != "unit_tests" }

// head is in its long form.
func (d *document) head() *yamldoc.Tree {
	head := mapping("")
	for _, entry := range itemsOf(d.root, yamldoc.Map) {
		if isHead(entry) {
			head.Items = append(head.Items, entry)
		}
	}
	return long(d.shape, head)
}

func (d *document) setHead(head *yamldoc.Tree) {
	want := long(d.shape, head)
	want.Items = slices.DeleteFunc(want.Items, func(entry *yamldoc.Tree) bool {
		// A form in which the table's name has been cleared still sends the record around it.
		return !isHead(entry) || (entry.Key == "to" && len(entry.Items) == 1 && isBlank(entry.Items[0]))
	})
	for _, entry := range d.root.Items {
		if !isHead(entry) {
			want.Items = append(want.Items, longIn(d.shape, yamldoc.Map, entry))
		}
	}
	d.root.Items = shortRecord(d.shape, d.root, want).Items
}

func (d *document) named(name string) *item {
	if i := slices.IndexFunc(d.nodes, func(n *item) bool { return strings.EqualFold(n.name(), name) }); i >= 0 {
		return d.nodes[i]
	}
	return nil
}

func (d *document) find(name string) (*item, *diag.Diagnostic) {
	if n := d.named(name); n != nil {
		return n, nil
	}
	names := make([]string, len(d.nodes))
	for i, n := range d.nodes {
		names[i] = n.name()
	}
	return nil, d.refuse(nil, "no node is named %q", name).Hintf("it may have been renamed or deleted").Suggest(name, names)
}

// insert puts a node before another, or last if that is nil.
func (d *document) insert(n, before *item) {
	list := d.root.Get("nodes")
	if list == nil {
		list = &yamldoc.Tree{Key: "nodes"}
		d.root.Items = slices.Insert(d.root.Items, placeFor(d.shape, d.root.Items, "nodes"), list)
	}
	list.Kind = yamldoc.List
	if before == nil {
		list.Items, d.nodes = append(list.Items, n.Tree), append(d.nodes, n)
		return
	}
	list.Items = slices.Insert(list.Items, slices.Index(list.Items, before.Tree), n.Tree)
	d.nodes = slices.Insert(d.nodes, slices.Index(d.nodes, before), n)
}

func (d *document) remove(n *item) {
	list := d.root.Get("nodes")
	list.Items = slices.DeleteFunc(list.Items, func(t *yamldoc.Tree) bool { return t == n.Tree })
	d.nodes = slices.DeleteFunc(d.nodes, func(other *item) bool { return other == n })
}

// refuse makes a problem at a node, or in the whole file for nil.
func (d *document) refuse(n *item, format string, args ...any) *diag.Diagnostic {
	span := diag.Span{File: d.path}
	if n != nil {
		span.Line, _ = d.file.Lines(n.Tree)
	}
	return span.Errorf(diag.Usage, format, args...)
}

func (n *item) name() string        { return n.body().Key }
func (n *item) body() *yamldoc.Tree { return n.Items[0] }
func (n *item) long() *yamldoc.Tree { return long(node.Shape, n.body()) }

func (n *item) set(body *yamldoc.Tree) {
	n.Items[0] = short(node.Shape, n.body(), long(node.Shape, body.Under(n.name())))
}

// kind is nil if the node has none that is known.
func (n *item) kind() *spec.Field {
	for _, entry := range itemsOf(n.body(), yamldoc.Map) {
		if isKind(node.Shape, entry.Key) {
			return node.Shape.Field(entry.Key)
		}
	}
	return nil
}

func (n *item) is(kind string) bool { return n.kind() != nil && n.kind().Key == kind }

// put gives a mapping an entry, in the place of any with that key.
func put(in, entry *yamldoc.Tree) {
	if i := slices.IndexFunc(in.Items, func(old *yamldoc.Tree) bool { return old.Key == entry.Key }); i >= 0 {
		in.Items[i] = entry
	} else {
		in.Items = append(in.Items, entry)
	}
}
