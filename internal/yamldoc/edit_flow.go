package yamldoc

import (
	"slices"
	"strings"

	"penstock/internal/diag"
)

// Unfold rewrites a collection in brackets, and those around it, with each entry or item on a line of
// its own. What they hold stays as it is.
func (f *File) Unfold(at Path) {
	if p := f.find(at); p != nil && p.inFlow() {
		f.Unfold(at[:len(at)-1])
	}
	p := f.find(at)
	if p == nil || !p.flow || len(p.children) == 0 {
		return
	}
	for _, comment := range f.commentsIn(p.start, p.end) {
		if !slices.ContainsFunc(p.children, func(child *part) bool { return child.lead < comment.Start && comment.Start < child.end }) {
			f.problem = p.Place().Errorf(diag.YAML, "these brackets would have to go, and a comment in them would be lost").Hintf("move the comment above them")
			return
		}
	}
	column, start := f.column(p.start), p.start
	if p.key != nil {
		column, start = f.column(p.lead)+2, len(strings.TrimRight(f.text[:p.start], " "))
	}
	lines := ""
	for _, child := range p.children {
		if p.IsList() {
			lines += "- "
		}
		lines += strings.ReplaceAll(withoutReturns(f.text[child.lead:child.end]), "\n", "\n  ") + "\n"
	}
	lines = strings.TrimSuffix(indented(lines, column), "\n")
	if p.key == nil {
		lines = lines[column:]
	} else if !f.startsLine(&part{lead: p.start}) {
		lines = "\n" + lines
	}
	*f = *f.with(Change{start, p.end, lines})
}

// InBrackets reports whether the path leads to a collection in flow style.
func (f *File) InBrackets(at Path) bool { return f.Has(at) && f.lookUp(at).flow }

// AddKey adds an entry to a mapping of either style, before the one at an index or after the last.
func (f *File) AddKey(at Path, index int, key, yaml string) {
	entry := Spell(key) + ": " + yaml
	switch p := f.find(at); {
	case p == nil:
	case !p.flow:
		f.Insert(at, index, entry+"\n")
	case len(p.children) == 0:
		f.Replace(at, "{"+entry+"}")
	case index < len(p.children):
		*f = *f.with(Change{p.children[index].lead, p.children[index].lead, entry + ", "})
	default:
		end := p.children[len(p.children)-1].end
		*f = *f.with(Change{end, end, ", " + entry})
	}
}

// ReplaceItem puts any number of items, each as YAML on one line, in the place of one in a list.
func (f *File) ReplaceItem(at Path, items ...string) {
	p := f.find(at)
	if p == nil {
		return
	}
	list := p.parent
	switch i := f.Index(at); {
	case len(items) > 0 && list.flow:
		f.Replace(at, strings.Join(items, ", "))
	case len(items) > 0:
		f.Replace(at, strings.Join(items, "\n"+strings.Repeat(" ", f.column(p.lead))+"- "))
	case len(list.children) == 1 && list.flow:
		f.Replace(at[:len(at)-1], "[]")
	case len(list.children) == 1:
		f.Replace(at[:len(at)-1], "  []") // a dash may stand right below its key, but a bracket may not
	case !list.flow:
		f.ReplaceLines(at, "")
	case i == 0:
		*f = *f.with(Change{p.lead, list.children[1].lead, ""})
	default:
		*f = *f.with(Change{list.children[i-1].end, p.end, ""})
	}
}
