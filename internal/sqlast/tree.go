package sqlast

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
