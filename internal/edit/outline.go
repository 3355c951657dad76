package edit

import (
	"slices"
	"strconv"
	"unicode/utf16"

	"penstock/internal/diag"
	"penstock/internal/spec"
	"penstock/internal/yamldoc"
)

// Outline is a pipe or a template as its YAML reads, whether or not it is valid.
type Outline struct {
	// Head holds the keys beside `nodes` and `unit_tests`.
	Head  Value  `json:"head"`
	Nodes []Node `json:"nodes"`

	doc *document
}

// Node is one of an outline's nodes.
type Node struct {
	Name string `json:"name"`
	// Kind is empty if it has none that is known.
	Kind string `json:"kind"`
	// Line and LastLine count from 1.
	Line     int `json:"line"`
	LastLine int `json:"last_line"`
	// Body holds `description`, `from`, the kind's key and `tests`.
	Body Value `json:"body"`
	// Unset lists the required settings that have no value yet.
	Unset []string `json:"unset,omitempty"`
}

// Place is where a problem lies in an outline.
type Place struct {
	// Node is empty for the head.
	Node string `json:"node,omitempty"`
	// Path leads through the node's body, or the head, by keys and by list indexes from 0.
	Path []string `json:"path"`
	// From and To mark the problem in the text at Path, in UTF-16 units as a browser counts. Both are 0 if there is none.
	From int `json:"from"`
	To   int `json:"to"`
}

// Read outlines a file in pipes/ or templates/. The problem is for text that is not YAML.
func Read(file, text string) (*Outline, *diag.Diagnostic) {
	d, problem := open(file, text)
	if problem != nil {
		return nil, problem
	}
	o := &Outline{Head: valueOf(d.head()), Nodes: make([]Node, len(d.nodes)), doc: d}
	for i, n := range d.nodes {
		body := n.long()
		o.Nodes[i] = Node{Name: n.name(), Body: valueOf(body.Under(""))}
		o.Nodes[i].Line, o.Nodes[i].LastLine = d.file.Lines(n.Tree)
		if kind := n.kind(); kind != nil {
			o.Nodes[i].Kind, o.Nodes[i].Unset = kind.Key, unset(kind, body.Get(kind.Key))
		}
	}
	return o, nil
}

func unset(kind *spec.Field, settings *yamldoc.Tree) (keys []string) {
	if kind.Type != spec.Record && isBlank(settings) {
		return []string{kind.Key}
	}
	isSet := func(key string) bool {
		value := settings.Get(key)
		return !isBlank(value) || (value != nil && kind.Field(key).Type == spec.Constant) // NULL and empty text are constants too
	}
	wanted := func(group []string, key string) bool {
		return slices.Contains(group, key) && !slices.ContainsFunc(group, isSet)
	}
	for _, field := range kind.Fields {
		needed := field.Required
		if key, value := field.NeededUnless[0], field.NeededUnless[1]; key != "" {
			needed = !isSet(key) || settings.Get(key).Text != value
		}
		if (needed && !isSet(field.Key)) || lacksATable(field, settings.Get(field.Key)) || wanted(kind.OneOf, field.Key) || wanted(kind.AnyOf, field.Key) {
			keys = append(keys, field.Key)
		}
	}
	return keys
}

// lacksATable reports an entry that has its name but not yet its table, as a template's second input.
func lacksATable(field spec.Field, value *yamldoc.Tree) bool {
	return value != nil && field.Type == spec.Map && field.Of.Type == spec.Table && slices.ContainsFunc(value.Items, isBlank)
}

// Locate finds a span of the outline's file.
func (o *Outline) Locate(span diag.Span) Place {
	place := Place{Path: []string{}}
	if o.doc == nil {
		return place
	}
	start, end := o.doc.file.Bounds(span)
	var at *yamldoc.Tree
	if i := slices.IndexFunc(o.doc.nodes, func(n *item) bool { return n.Covers(start) }); i >= 0 {
		place.Node, at = o.doc.nodes[i].name(), o.doc.nodes[i].long()
	} else {
		at = o.doc.head()
	}
	for !at.KeyCovers(start) {
		i := slices.IndexFunc(at.Items, func(inner *yamldoc.Tree) bool { return inner.Covers(start) })
		if i < 0 {
			from, to := o.doc.file.Within(at, start, end)
			place.From, place.To = units(at.Text[:from]), units(at.Text[:to])
			break
		}
		step := at.Items[i].Key
		if at.Kind == yamldoc.List {
			step = strconv.Itoa(i)
		}
		place.Path, at = append(place.Path, step), at.Items[i]
	}
	return place
}

func units(text string) int { return len(utf16.Encode([]rune(text))) }
