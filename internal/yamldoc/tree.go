package yamldoc

import (
	"slices"

	"github.com/goccy/go-yaml/ast"

	"penstock/internal/diag"
)

// Kind says what a Tree holds.
type Kind int

// The kinds.
const (
	Null Kind = iota
	Scalar
	List
	Map
)

// Tree is a value that a program may change, move or copy, and then give to File.Write. One that came
// from the file remembers its place, and so keeps its spelling and its comments.
type Tree struct {
	Kind Kind
	// Key is set for an entry of a mapping.
	Key, Text string
	Items     []*Tree
	// Typed lets a scalar such as 5 or true go without quotes, and so be a number or a boolean.
	Typed bool
	// Tall keeps a new collection out of brackets, however small it is.
	Tall bool

	from    *part
	splices []Change
}

// maxAliased bounds the values that aliases may add, since each level can multiply them.
const maxAliased = 100_000

// Tree is the whole document, with its aliases resolved. It is there even for a file that cannot be edited.
func (f *File) Tree() (*Tree, *diag.Diagnostic) {
	if f.root == nil {
		return nil, f.problem
	}
	g := &grower{text: f.text}
	root := g.grow(f.root.Value, f.root, 0)
	if g.aliased > maxAliased {
		return nil, diag.Span{File: f.path}.Errorf(diag.YAML, "this file's aliases repeat too much, or contain themselves").
			Hintf("write the values out, with no & or *")
	}
	return root, nil
}

type grower struct {
	text    string
	aliased int
}

// grow has no part for what lies behind an alias.
func (g *grower) grow(v Value, p *part, depth int) *Tree {
	t := &Tree{from: p}
	if p == nil {
		if g.aliased++; depth > maxDepth {
			g.aliased += maxAliased
		}
		depth++
	}
	if g.aliased > maxAliased {
		return t
	}
	child := func(i int, node ast.Node) *Tree {
		if p != nil && i < len(p.children) {
			return g.grow(p.children[i].Value, p.children[i], depth)
		}
		return g.grow(Value{node: node, doc: v.doc}, nil, depth)
	}
	switch v = v.doc.value(v.node); n := v.node.(type) {
	case *ast.MappingNode:
		t.Kind = Map
		for i, pair := range n.Values {
			entry := child(i, pair.Value)
			key, isScalar := v.doc.value(pair.Key).scalar()
			if entry.Key = key.Value; !isScalar && entry.from != nil {
				entry.Key = g.text[entry.from.key.start:entry.from.key.end]
			}
			t.Items = append(t.Items, entry)
		}
	case *ast.SequenceNode:
		t.Kind = List
		for i, item := range n.Values {
			t.Items = append(t.Items, child(i, item))
		}
	default:
		if text, isScalar := v.scalar(); isScalar && v.Given() {
			t.Kind, t.Text, t.Typed = Scalar, text.Value, v.IsPlain()
		} else if v.Given() && p != nil {
			t.Kind, t.Text = Scalar, g.text[p.start:p.end] // an alias of nothing
		}
	}
	return t
}

// Get finds a mapping's entry. It is nil if there is none, or no mapping.
func (t *Tree) Get(key string) *Tree {
	if t != nil && t.Kind == Map {
		for _, entry := range t.Items {
			if entry.Key == key {
				return entry
			}
		}
	}
	return nil
}

// Same reports whether two trees hold the same value, under whatever keys they stand.
func (t *Tree) Same(other *Tree) bool {
	return t.Kind == other.Kind && t.Text == other.Text &&
		slices.EqualFunc(t.Items, other.Items, func(a, b *Tree) bool { return (t.Kind != Map || a.Key == b.Key) && a.Same(b) })
}

// Clone is a deep copy, which will be spelled as the original is.
func (t *Tree) Clone() *Tree {
	clone := *t
	clone.Items = make([]*Tree, len(t.Items))
	for i, item := range t.Items {
		clone.Items[i] = item.Clone()
	}
	return &clone
}

// Unshared is a Clone with its anchors and aliases written out, since a repeated anchor would take over the aliases below it.
func (t *Tree) Unshared() *Tree {
	clone := *t
	if t.from != nil && t.from.shared {
		clone.from, clone.Tall = nil, t.wasTall()
	}
	clone.Items = make([]*Tree, len(t.Items))
	for i, item := range t.Items {
		clone.Items[i] = item.Unshared()
	}
	return &clone
}

// As is another value for the same place, with the same key. For nil, it is a new value.
func (t *Tree) As(kind Kind, items ...*Tree) *Tree {
	if t == nil {
		return &Tree{Kind: kind, Items: items}
	}
	return &Tree{Kind: kind, Key: t.Key, Items: items, Tall: t.Tall, from: t.from}
}

// Under is the value under another key.
func (t *Tree) Under(key string) *Tree {
	moved := *t
	moved.Key = key
	return &moved
}

// Splice changes parts of a scalar's text, so that one that is folded can keep its lines.
func (t *Tree) Splice(changes ...Change) {
	t.Text, t.splices = Apply(t.Text, changes...), changes
}
