package yamldoc

import (
	"slices"
	"strings"
)

// line writes an entry or an item that has no lines yet.
func (w *writer) line(t *Tree, column int, keyed bool) string {
	lead := "-"
	if keyed {
		lead = w.key(t.Key) + ":"
	}
	return strings.Repeat(" ", column) + lead + w.value(t, column, keyed)
}

// value is what follows a key's colon or a dash that stands at a column, up to a line break.
func (w *writer) value(t *Tree, column int, keyed bool) string {
	switch {
	case t.Kind == Scalar:
		return " " + w.scalar(t, column, keyed) + "\n"
	case t.Kind == Map && len(t.Items) == 1 && !keyed: // as in `- unique: id`
		return " " + strings.TrimLeft(w.tall(t, column+2), " ")
	case len(t.Items) == 0 || (w.isSmall(t, 2) && column+len(t.Key)+2+len(w.inline(t)) <= width):
		return " " + w.inline(t) + "\n"
	case keyed:
		return "\n" + w.tall(t, column+2)
	}
	return " " + strings.TrimLeft(w.tall(t, column+2), " ")
}

// tall writes a collection with a line for each entry or item.
func (w *writer) tall(t *Tree, column int) string {
	if p := t.from; t.wasTall() {
		start, _ := w.extent(p.children[0])
		c := w.rearrange(p, t)
		var lines strings.Builder
		for line := range strings.Lines(strings.Repeat(" ", w.column(start)) + c.Text) {
			lines.WriteString(line[min(len(line)-len(strings.TrimLeft(line, " ")), w.column(p.children[0].lead)):])
		}
		return indented(lines.String(), column)
	}
	w.refuseRepeats(t, true)
	var lines strings.Builder
	for _, item := range t.Items {
		lines.WriteString(w.line(item, column, t.Kind == Map))
	}
	return lines.String()
}

// wasTall reports whether the collection has lines in the file, which may hold comments.
func (t *Tree) wasTall() bool {
	p := t.from
	return p != nil && len(p.children) > 0 && len(t.Items) > 0 && !p.flow && !p.inFlow() && p.IsMap() == (t.Kind == Map)
}

// isSmall reports whether a person would put the value in brackets: it nests little, lists no
// mappings, and needs no more quotes there than outside.
func (w *writer) isSmall(t *Tree, depth int) bool {
	if t.Kind == Scalar {
		return !strings.Contains(t.Text, "\n") && isPlain(t, true) == isPlain(t, false)
	}
	return len(t.Items) == 0 || (depth > 0 && !t.Tall && !t.wasTall() && !slices.ContainsFunc(t.Items, func(item *Tree) bool {
		return (t.Kind == List && item.Kind == Map) || !w.isSmall(item, depth-1)
	}))
}

// inline writes a value on one line, for inside brackets.
func (w *writer) inline(t *Tree) string {
	if p := t.from; p != nil && (p.flow || p.inFlow()) && p.start < p.end && !p.shared && w.isOneLine(p) && w.holds(p, t) {
		return w.text[p.start:p.end]
	}
	w.refuseRepeats(t, true)
	items := make([]string, len(t.Items))
	for i, item := range t.Items {
		items[i] = w.inlineEntry(item, t.Kind == Map)
	}
	switch t.Kind {
	case Scalar:
		return w.oneLine(t, true)
	case List:
		return "[" + strings.Join(items, ", ") + "]"
	case Map:
		return "{" + strings.Join(items, ", ") + "}"
	default:
		return "null"
	}
}

func (w *writer) inlineEntry(t *Tree, keyed bool) string {
	if keyed {
		return w.key(t.Key) + ": " + w.inline(t)
	}
	return w.inline(t)
}

func (w *writer) isOneLine(p *part) bool { return !strings.Contains(w.text[p.start:p.end], "\n") }
