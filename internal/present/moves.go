package present

import (
	"io/fs"
	"maps"
	"slices"
	"strings"

	"penstock/internal/diag"
)

// Moves tells what became of a definition's nodes since it was saved: old name to new name, or to ""
// if deleted. Swaps and chains (a→b, b→c) are simultaneous.
type Moves map[string]string

// fate gives a node's new name, which is "" if it is deleted, and whether anything became of it.
type fate func(node string) (string, bool)

// folded has its old names in lower case, and none that stay as they are.
func (m Moves) folded() Moves {
	folded := Moves{}
	for _, old := range slices.Sorted(maps.Keys(m)) {
		if m[old] != old {
			folded[strings.ToLower(old)] = m[old]
		}
	}
	return folded
}

func (m Moves) lookUp() fate {
	folded := m.folded()
	return func(node string) (string, bool) {
		name, found := folded[strings.ToLower(node)]
		return name, found && name != node
	}
}

// Carry works out the changes that make a definition's entries follow its nodes.
func Carry(files fs.FS, definition string, moves Moves) (changes []Change, err error) {
	for old, name := range moves {
		if strings.Contains(name, ".") {
			return nil, diag.Usagef("node %q cannot become %q, since a node's name cannot hold a dot", old, name)
		}
	}
	if len(moves) == 0 || owner(definition) == "" {
		return nil, nil
	}
	for _, path := range slices.Sorted(maps.Keys(addressed)) {
		f, err := openEntries(files, path)
		if err != nil && f.mayMention(definition) {
			return nil, err
		} else if err != nil {
			continue
		}
		f.move(owner(definition), moves.lookUp())
		more, err := f.changes()
		if err != nil {
			return nil, err
		}
		changes = append(changes, more...)
	}
	return changes, nil
}

// mayMention is for a broken file. A name can hide in text that was not read, in an escape, or in another encoding.
func (f *file) mayMention(definition string) bool {
	_, name := locate(definition)
	name, text := strings.ToLower(name), strings.ToLower(f.text)
	plain := !strings.ContainsFunc(name, func(r rune) bool { return r > '~' || strings.ContainsRune(`"\<>&'`, r) })
	return text == "" || strings.Contains(text, name) || strings.Contains(text, "\x00") ||
		(!plain && (strings.Contains(text, `\`) || strings.Contains(text, "\ufffd")))
}

// Forget works out the changes that drop a definition's entries and positions. A broken file stays as
// it is, since what it says of a definition that is gone does no harm.
func Forget(files fs.FS, definition string) ([]Change, error) {
	changes, err := SetLayout(files, definition, nil)
	if err != nil && diag.In(err) == nil {
		return nil, err
	}
	for _, path := range slices.Sorted(maps.Keys(addressed)) {
		var more []Change
		f, err := openEntries(files, path)
		if err == nil {
			f.move(owner(definition), func(string) (string, bool) { return "", true })
			more, err = f.changes()
		}
		if err != nil && diag.In(err) == nil {
			return nil, err
		}
		changes = append(changes, more...)
	}
	return changes, nil
}

// move takes all the entries out before it puts any back, which makes the moves simultaneous.
func (f *file) move(owner string, becomes fate) {
	if owner == "" {
		return
	}
	for _, all := range f.root.find(outputs) {
		var moved []*value
		all.drop(func(entry *value) bool {
			parts := strings.Split(entry.key, ".")
			if len(parts) < 2 || !strings.EqualFold(parts[0], owner) {
				return false
			}
			name, goes := becomes(parts[1])
			if goes && name != "" {
				parts[1] = name
				moved = append(moved, entry.under(strings.Join(parts, ".")))
			}
			return goes
		})
		for _, entry := range moved {
			all.overlay(entry, addressed[f.path].depth)
		}
	}
	f.root.settle()
}

// overlay sets a member. Of one that had its key, it keeps what the new one lacks, down to a depth.
func (v *value) overlay(member *value, depth int) {
	for _, old := range slices.Backward(v.find(member.key)) {
		if depth > 0 && old.isObject() && member.isObject() {
			for _, part := range member.parts {
				old.overlay(part, depth-1)
			}
			member.parts, member.changed = old.parts, true
		}
	}
	v.set(member.key, member)
}
