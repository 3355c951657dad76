package yamldoc

import (
	"cmp"
	"slices"
	"strings"
)

// extent spans an entry or an item of a block collection, with the comments that belong to it.
func (w *writer) extent(p *part) (start, end int) {
	start, end = w.lines(p)
	switch {
	case !w.startsLine(p):
		return p.lead, end
	case p.parent == w.root && p.parent.children[0] == p:
		return start, end // what stands above it is about the whole file
	}
	return w.withCommentsAbove(p, start), end
}

// rearrange writes a block collection that gains, loses or reorders its items. Each takes along its
// comments and the blank lines above it.
func (w *writer) rearrange(p *part, t *Tree) Change {
	column, stays := w.column(p.children[0].lead), map[*part]bool{}
	for _, item := range t.Items {
		stays[item.from] = true
	}
	start, end := w.extent(p.children[0])
	// loose holds the comments that stood apart above an item that goes, since they were not about it.
	gaps, usual, loose := map[*part]string{}, "", ""
	for _, child := range p.children[1:] {
		next, nextEnd := w.extent(child)
		gap := withoutReturns(w.text[end:max(end, next)])
		blank := strings.TrimSpace(gap) == ""
		if end = nextEnd; blank && t.Kind == List {
			usual = gap
		}
		switch {
		case stays[child] && loose != "":
			gaps[child], loose = loose+strings.TrimLeft(gap, "\n"), ""
		case stays[child]:
			gaps[child] = gap
		case !blank:
			loose += gap
		}
	}
	var lines strings.Builder
	for i, item := range t.Items {
		gap, hasGap := gaps[item.from]
		if delete(gaps, item.from); !hasGap {
			gap = usual
		}
		if i == 0 {
			gap = strings.TrimLeft(gap, "\n")
		}
		lines.WriteString(gap + w.moved(p, item, column))
	}
	if !w.startsLine(p.children[0]) {
		return Change{start, end, strings.TrimLeft(lines.String(), " ") + loose}
	}
	return Change{start, end, lines.String() + loose}
}

func (w *writer) moved(p *part, item *Tree, column int) string {
	if item.from == nil || item.from.parent != p {
		return w.line(item, column, p.IsMap())
	}
	start, end := w.extent(item.from)
	return strings.Repeat(" ", w.column(start)) + w.part(start, end, w.entry(item.from, item))
}

// rearrangeFlow does the same inside brackets, where an item takes along what follows its comma.
func (w *writer) rearrangeFlow(p *part, t *Tree) Change {
	if !p.flow { // it is a lone pair in a list
		return Change{p.start, p.end, w.inline(t.As(Map, t.Items...))}
	}
	first, last := p.children[0], p.children[len(p.children)-1]
	usual, after := ", ", map[*part]string{}
	if w.startsLine(last) {
		usual = ",\n" + strings.Repeat(" ", w.column(last.lead))
	}
	for i, child := range p.children[1:] {
		after[p.children[i]] = w.text[p.children[i].end:child.lead]
	}
	var text strings.Builder
	for i, item := range t.Items {
		if i > 0 {
			text.WriteString(cmp.Or(after[t.Items[i-1].from], usual))
		}
		if slices.Contains(p.children, item.from) {
			text.WriteString(w.part(item.from.lead, item.from.end, w.entry(item.from, item)))
		} else {
			text.WriteString(w.inlineEntry(item, t.Kind == Map))
		}
	}
	return Change{first.lead, last.end, text.String()}
}
