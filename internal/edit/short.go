package edit

import (
	"slices"

	"penstock/internal/node"
	"penstock/internal/spec"
	"penstock/internal/yamldoc"
)

// wordy types are read as text however they are spelled, but other tools would see a number in `name: 5`.
var wordy = []spec.Type{spec.Text, spec.Column, spec.Name, spec.Order, spec.Table, spec.SQLType, spec.Choice}

// short is how to write a value, given in its long form, in the place of an old one or of nil. What
// has not changed is the old value itself.
func short(f *spec.Field, old, want *yamldoc.Tree) *yamldoc.Tree {
	var t *yamldoc.Tree
	switch {
	case old != nil && long(f, old).Same(want):
		t = old
	case want.Kind == yamldoc.Map && f.Type == spec.Record:
		t = shortRecord(f, old, want)
	case want.Kind == yamldoc.Map:
		t = shortMap(f, old, want)
	case want.Kind == yamldoc.List:
		t = shortList(f, old, want.Items)
	default:
		t = old.As(want.Kind)
		t.Text, t.Typed = want.Text, !slices.Contains(wordy, f.Type)
	}
	return t.Under(want.Key)
}

func itemsOf(t *yamldoc.Tree, kind yamldoc.Kind) []*yamldoc.Tree {
	if t == nil || t.Kind != kind {
		return nil
	}
	return t.Items
}

func shortRecord(f *spec.Field, old, want *yamldoc.Tree) *yamldoc.Tree {
	before := itemsOf(old, yamldoc.Map)
	if isShort(f, old) {
		before = []*yamldoc.Tree{old.Under(f.Short)}
	}
	t, was := old.As(yamldoc.Map), mapping("", before...)
	t.Tall = f == node.Shape
	for _, entry := range before {
		if wanted := want.Get(entry.Key); wanted != nil && longIn(f, yamldoc.Map, entry).Same(wanted) {
			t.Items = append(t.Items, entry)
		} else if wanted != nil {
			t.Items = append(t.Items, shortEntry(f, entry, wanted, want)...)
		}
	}
	for _, entry := range want.Items {
		if was.Get(entry.Key) == nil {
			t.Items = slices.Insert(t.Items, placeFor(f, t.Items, entry.Key), shortEntry(f, nil, entry, want)...)
		}
	}
	if len(t.Items) == 1 && t.Items[0].Key == f.Short && isShort(f, t.Items[0]) && len(itemsOf(old, yamldoc.Map)) == 0 {
		if isShort(f, old) {
			return t.Items[0]
		}
		only := old.As(t.Items[0].Kind, t.Items[0].Items...)
		only.Text, only.Typed = t.Items[0].Text, t.Items[0].Typed
		return only
	}
	return t
}

// shortEntry gives nothing for an optional key that has been emptied.
func shortEntry(f *spec.Field, old, want, record *yamldoc.Tree) []*yamldoc.Tree {
	field := fieldOf(f, yamldoc.Map, want.Key)
	t := short(field, old, want)
	// A node's kind, a test's form and the like tell what their record is, even before they are filled in.
	chosen := f.Key == "" && slices.Contains(f.OneOf, want.Key) &&
		!slices.ContainsFunc(f.OneOf, func(key string) bool { return key != want.Key && !isBlank(record.Get(key)) })
	if isEmpty(long(field, t)) && field != anything && !field.Required && !chosen && !slices.Equal(f.AnyOf, []string{want.Key}) {
		return nil
	}
	return []*yamldoc.Tree{t}
}

// placeFor is after the last entry that the spec lists before the key.
func placeFor(f *spec.Field, entries []*yamldoc.Tree, key string) int {
	rank := func(key string) int {
		if i := slices.Index(f.Names(), key); i >= 0 && (f != node.Shape || key != "tests") {
			return i
		}
		return len(f.Fields)
	}
	at := len(entries)
	for at > 0 && rank(entries[at-1].Key) > rank(key) {
		at--
	}
	return at
}

func shortMap(f *spec.Field, old, want *yamldoc.Tree) *yamldoc.Tree {
	before := itemsOf(old, yamldoc.Map)
	if f.Namesakes && len(before) == 0 && len(want.Items) > 0 &&
		!slices.ContainsFunc(want.Items, func(entry *yamldoc.Tree) bool { return entry.Kind != yamldoc.Scalar || entry.Key != entry.Text }) {
		return shortList(&spec.Field{Type: spec.List, Of: f.Of}, old, want.Items)
	}
	t := old.As(yamldoc.Map)
	for i, was := range align(before, len(want.Items), func(i, j int) bool { return before[i].Key == want.Items[j].Key }) {
		t.Items = append(t.Items, short(fieldOf(f, yamldoc.Map, ""), was, want.Items[i]))
	}
	return t
}

func shortList(f *spec.Field, old *yamldoc.Tree, want []*yamldoc.Tree) *yamldoc.Tree {
	of, before := fieldOf(f, yamldoc.List, ""), itemsOf(old, yamldoc.List)
	if takesOne(f) && len(before) == 0 && len(want) == 1 && want[0].Kind == yamldoc.Scalar {
		return short(of, old, want[0])
	}
	if old != nil && old.Kind == yamldoc.Scalar {
		before = []*yamldoc.Tree{old}
	}
	t, longs := old.As(yamldoc.List), make([]*yamldoc.Tree, len(before))
	for i, was := range before {
		longs[i] = long(of, was)
	}
	for i, was := range align(before, len(want), func(i, j int) bool { return longs[i].Same(want[j]) }) {
		t.Items = append(t.Items, short(of, was, want[i]))
	}
	return t
}

// align finds the old item, if any, that each of so many new ones takes over from. An item that has
// no match takes over from one that stood in its place and has none either.
func align(old []*yamldoc.Tree, count int, matches func(old, wanted int) bool) []*yamldoc.Tree {
	heirs, taken := make([]*yamldoc.Tree, count), make([]bool, len(old))
	take := func(i, j int) bool {
		free := i >= 0 && i < len(old) && !taken[i] && heirs[j] == nil && matches(i, j)
		if free {
			heirs[j], taken[i] = old[i], true
		}
		return free
	}
	for j := 0; j < count && take(j, j); {
		j++
	}
	for j := count - 1; j >= 0 && take(j+len(old)-count, j); {
		j--
	}
	for j := range count {
		for i := 0; i < len(old) && heirs[j] == nil; i++ {
			take(i, j)
		}
	}
	matches = func(int, int) bool { return true }
	for j := range count {
		if j == 0 {
			take(0, 0)
		} else if heirs[j] == nil && heirs[j-1] != nil {
			take(slices.Index(old, heirs[j-1])+1, j)
		}
	}
	return heirs
}
