package present

import (
	"maps"
	"slices"
	"strings"

	"penstock/internal/yamldoc"
)

// nodes are a definition's bodies in order, each under its name.
type nodes []*yamldoc.Tree

// nodesIn is empty unless every node can be made out, so that a slip of the hand deletes nothing.
func nodesIn(text string) (all nodes) {
	root, _ := yamldoc.Edit("", []byte(text)).Tree() // nil if the text does not parse
	list := root.Get("nodes")
	if list == nil || list.Kind != yamldoc.List {
		return nil
	}
	for _, item := range list.Items {
		if item.Kind != yamldoc.Map || len(item.Items) != 1 || item.Items[0].Key == "" || strings.Contains(item.Items[0].Key, ".") {
			return nil
		}
		all = append(all, item.Items[0])
	}
	return all
}

// names are in lower case.
func (all nodes) names() map[string]bool {
	names := map[string]bool{}
	for _, node := range all {
		names[strings.ToLower(node.Key)] = true
	}
	return names
}

// With adds the moves that were typed by hand between two texts of a definition. A node that has
// vanished is renamed if one with the same body has appeared, and is otherwise deleted.
func (m Moves) With(oldText, newText string) Moves {
	moves := m.folded()
	before, after := nodesIn(oldText), nodesIn(newText)
	if before == nil || after == nil {
		return moves
	}
	was, is := before.names(), after.names()
	// A rename that was typed back by hand is none.
	maps.DeleteFunc(moves, func(old, name string) bool { return name != "" && !is[strings.ToLower(name)] && is[old] })
	// heirs has, for each name that a move gives, the node that takes it.
	heirs := map[string]string{}
	for old, name := range moves {
		heirs[strings.ToLower(name)] = old
	}
	appeared := slices.DeleteFunc(after, func(node *yamldoc.Tree) bool {
		name := strings.ToLower(node.Key)
		_, vacated := moves[name]
		return heirs[name] != "" || (was[name] && !vacated)
	})
	for _, node := range before {
		old := strings.ToLower(node.Key)
		name, told := moves[old]
		if told && (name == "" || is[strings.ToLower(name)]) || !told && is[old] && !was[heirs[old]] {
			continue
		}
		moves[old] = ""
		if i := slices.IndexFunc(appeared, node.Same); i >= 0 {
			moves[old] = appeared[i].Key
			appeared = slices.Delete(appeared, i, i+1)
		}
	}
	return moves
}

// Repeatable keeps the moves that do no harm if they were made already: those of names that a text no longer has.
func (m Moves) Repeatable(text string) Moves {
	moves, is := m.folded(), nodesIn(text).names()
	maps.DeleteFunc(moves, func(old, _ string) bool { return is[old] || len(is) == 0 })
	return moves
}
