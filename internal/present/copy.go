package present

import (
	"io/fs"
	"maps"
	"slices"
	"strings"

	"penstock/internal/diag"
)

// Copy works out the changes that give a definition the entries of another, as those would be after its moves.
func Copy(files fs.FS, from, to string, moves Moves) (changes []Change, err error) {
	if owner(from) == "" || owner(to) == "" {
		return nil, diag.Usagef("only pipes and templates have nodes whose views, charts and descriptions can be copied")
	}
	for _, path := range slices.Sorted(maps.Keys(addressed)) {
		f, err := openEntries(files, path)
		if err != nil && f.mayMention(from) {
			return nil, err
		} else if err != nil {
			continue
		}
		moved, err := readEntries(files, path, map[string]Moves{from: moves})
		if err != nil {
			return nil, err
		}
		for _, entry := range moved.at() {
			if of, node, _ := strings.Cut(entry.key, "."); strings.EqualFold(of, owner(from)) {
				last(f.root.find(outputs)).overlay(entry.under(owner(to)+"."+node), addressed[path].depth)
			}
		}
		f.root.settle()
		more, err := f.changes()
		if err != nil {
			return nil, err
		}
		changes = append(changes, more...)
	}
	return changes, nil
}
