package edit

import (
	"slices"
	"strconv"
	"strings"

	"penstock/internal/yamldoc"
)

// Shape says what a Value holds.
type Shape string

// The shapes.
const (
	Null Shape = "null"
	Text Shape = "text"
	List Shape = "list"
	Map  Shape = "map"
)

// Value is YAML in the long form of its spec, so that a form need not know the short ones. Every
// scalar is text as it was spelled, and a mapping keeps its order.
type Value struct {
	Shape Shape `json:"shape" enum:"null,text,list,map"`
	// Key is set for an entry of a mapping.
	Key   string  `json:"key,omitempty"`
	Text  string  `json:"text,omitempty"`
	Items []Value `json:"items,omitempty"`
}

var shapes = []Shape{yamldoc.Null: Null, yamldoc.Scalar: Text, yamldoc.List: List, yamldoc.Map: Map}

func valueOf(t *yamldoc.Tree) Value {
	v := Value{Shape: shapes[t.Kind], Key: t.Key, Text: t.Text}
	for _, inner := range t.Items {
		item := valueOf(inner)
		if t.Kind == yamldoc.List {
			item.Key = ""
		}
		v.Items = append(v.Items, item)
	}
	return v
}

// tree leaves out whatever the value's shape has no use for.
func (v Value) tree() *yamldoc.Tree {
	t := &yamldoc.Tree{Kind: yamldoc.Kind(max(slices.Index(shapes, v.Shape), 0)), Key: v.Key}
	switch v.Shape {
	case Text:
		t.Text = v.Text
	case List, Map:
		for _, item := range v.Items {
			t.Items = append(t.Items, item.tree())
		}
	default:
	}
	return t
}

func scalar(key, text string) *yamldoc.Tree {
	return &yamldoc.Tree{Kind: yamldoc.Scalar, Key: key, Text: text}
}

func mapping(key string, entries ...*yamldoc.Tree) *yamldoc.Tree {
	return &yamldoc.Tree{Kind: yamldoc.Map, Key: key, Items: entries}
}

// isEmpty is false for null, which is a value like any other to a form.
func isEmpty(t *yamldoc.Tree) bool {
	return t.Kind != yamldoc.Null && t.Text == "" && len(t.Items) == 0
}

// isBlank reports whether a setting says nothing yet.
func isBlank(t *yamldoc.Tree) bool {
	return t == nil || (strings.TrimSpace(t.Text) == "" && len(t.Items) == 0)
}

// At follows a Place's path as far as it leads.
func (v Value) At(path []string) Value {
	for _, step := range path {
		for i, item := range v.Items {
			if (v.Shape == Map && item.Key == step) || (v.Shape == List && strconv.Itoa(i) == step) {
				v = item
				break
			}
		}
	}
	return v
}
