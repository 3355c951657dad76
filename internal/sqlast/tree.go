package sqlast

import "slices"

// tree is an object of the serialized parse tree.
type tree map[string]any

func (t tree) text(key string) string {
	text, _ := t[key].(string)
	return text
}

func (t tree) child(key string) tree {
	child, _ := t[key].(map[string]any)
	return child
}

func (t tree) children(key string) []tree {
	items, _ := t[key].([]any)
	var children []tree
	for _, item := range items {
		if child, ok := item.(map[string]any); ok {
			children = append(children, child)
		}
	}
	return children
}

func (t tree) texts(key string) []string {
	items, _ := t[key].([]any)
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i], _ = item.(string)
	}
	return texts
}

// location is the byte range of the node. The start is -1 when the parser gave none.
func (t tree) location() (start, length int) {
	at, ok := t["query_location"].(float64)
	if !ok {
		return -1, 0
	}
	size, _ := t["query_location_length"].(float64)
	return int(at), int(size)
}

// anywhere reports whether an object at or below node matches. It looks into subqueries only if deep.
func anywhere(node any, deep bool, match func(tree) bool) bool {
	switch n := node.(type) {
	case []any:
		return slices.ContainsFunc(n, func(item any) bool { return anywhere(item, deep, match) })
	case tree:
		return anywhere(map[string]any(n), deep, match)
	case map[string]any:
		if match(n) {
			return true
		}
		for key, child := range n {
			if (deep || key != "subquery") && anywhere(child, deep, match) {
				return true
			}
		}
	}
	return false
}

func ofClass(classes ...string) func(tree) bool {
	return func(n tree) bool { return slices.Contains(classes, n.text("class")) }
}
