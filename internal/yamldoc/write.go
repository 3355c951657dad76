package yamldoc

import (
	"slices"
	"strings"

	"penstock/internal/diag"
)

// width is the column that a collection in brackets should not pass.
const width = 110

// writer works out the changes that make a file read as a tree.
type writer struct {
	*File
	// ended means that the text was given the line break that it lacked, and will keep it.
	ended bool
	// cautious puts every new scalar in double quotes, which mean the same wherever they stand.
	cautious bool
}

// Write makes the file read as the tree, which is a mapping, and changes only what differs. However
// much that is, the result is parsed once, to make sure of it.
func (f *File) Write(root *Tree) {
	if f.problem != nil {
		return
	}
	lineBreak := ""
	if !strings.HasSuffix(f.text, "\n") && f.text != "" {
		lineBreak = f.lineBreak()
	}
	for _, w := range []*writer{{}, {ended: lineBreak != ""}, {ended: lineBreak != "", cautious: true}} {
		w.File = &File{path: f.path, text: f.text + lineBreak, root: f.root, comments: f.comments}
		changes := w.document(root)
		if f.problem = w.problem; f.problem != nil || len(changes) == 0 {
			return
		}
		text := w.changed(changes...)
		if !w.ended {
			text = strings.TrimSuffix(text, lineBreak)
		}
		edited := Edit(f.path, []byte(text))
		if got, _ := edited.Tree(); edited.problem == nil && got != nil && got.Same(root) {
			*f = *edited
			return
		}
	}
	f.problem = diag.Span{File: f.path}.Errorf(diag.YAML, "this change cannot be written without changing what the YAML around it means").
		Hintf("make it in the YAML itself, or write out the values that an anchor (&) shares")
}

func (w *writer) document(t *Tree) []Change {
	switch p := w.root; {
	case p.IsMap() && len(p.children) > 0 && len(t.Items) > 0:
		return w.collection(p, t)
	case len(t.Items) == 0 && len(p.children) == 0:
		return nil
	case p.start == p.end:
		return []Change{{len(w.text), len(w.text), w.tall(t, 0)}}
	default:
		return []Change{{p.start, p.end, strings.TrimSuffix(w.tall(t, 0), "\n")}}
	}
}

// entry changes an entry or an item, within its own lines.
func (w *writer) entry(p *part, t *Tree) (changes []Change) {
	if p.key != nil && w.keyOf(p) != t.Key {
		changes = append(changes, Change{p.key.start, p.key.end, w.key(t.Key)})
	}
	switch {
	case p.shared && w.holds(p, t):
		return changes
	case p.shared:
		w.refuseShared(p)
		return nil
	case len(p.children) > 0 && len(t.Items) > 0 && p.IsMap() == (t.Kind == Map):
		if inner := w.collection(p, t); !w.outgrows(p, t, inner) {
			return append(changes, inner...)
		}
	case w.holds(p, t) && !w.lacksItsLineBreak(p):
		return changes
	case t.Kind == Scalar:
		if inner := w.scalarInPlace(p, t); inner != nil {
			return append(changes, inner...)
		}
	}
	return append(changes, w.replace(p, t))
}

func (w *writer) keyOf(p *part) string {
	if key, isScalar := p.doc.value(p.key.node).scalar(); isScalar {
		return key.Value
	}
	return w.text[p.key.start:p.key.end]
}

func (w *writer) holds(p *part, t *Tree) bool {
	return (&grower{text: w.text}).grow(p.Value, p, 0).Same(t)
}

// lacksItsLineBreak is for a block at the very end, whose text would gain the break that the file gains.
func (w *writer) lacksItsLineBreak(p *part) bool {
	return w.ended && p.isBlock() && w.nextLine(p.end) == len(w.text)
}

func (w *writer) collection(p *part, t *Tree) (changes []Change) {
	if slices.EqualFunc(p.children, t.Items, func(child *part, item *Tree) bool { return item.from == child }) {
		for i, item := range t.Items {
			changes = append(changes, w.entry(p.children[i], item)...)
		}
		w.refuseRepeats(t, len(changes) > 0)
		return changes
	}
	w.refuseRepeats(t, true)
	if p.flow || p.inFlow() {
		return []Change{w.rearrangeFlow(p, t)}
	}
	return []Change{w.rearrange(p, t)}
}

func (w *writer) refuseRepeats(t *Tree, changed bool) {
	if t.Kind != Map || !changed {
		return
	}
	seen := map[string]bool{}
	for _, entry := range t.Items {
		if seen[entry.Key] && w.problem == nil {
			w.problem = diag.Span{File: w.path}.Errorf(diag.YAML, "%q is named twice", entry.Key).Hintf("give one of them another name")
		}
		seen[entry.Key] = true
	}
}

// outgrows reports whether changes call for taking a collection out of its brackets.
func (w *writer) outgrows(p *part, t *Tree, changes []Change) bool {
	if !p.flow || p.inFlow() || len(changes) == 0 || strings.Contains(w.text[p.start:p.end], "\n") {
		return false
	}
	return w.gainsLines(t) || (w.column(p.end) <= width && w.column(p.start)+len(w.part(p.start, p.end, changes)) > width)
}

func (w *writer) gainsLines(t *Tree) bool {
	return slices.ContainsFunc(t.Items, w.gainsLines) ||
		(strings.Contains(t.Text, "\n") && strings.TrimSpace(t.Text) != "" && (t.from == nil || !strings.Contains(t.from.spelling(), "\n")))
}

// part is a piece of the text, after the changes in it.
func (w *writer) part(start, end int, changes []Change) string {
	moved := make([]Change, len(changes))
	for i, c := range changes {
		moved[i] = Change{c.Start - start, c.End - start, c.Text}
	}
	return withoutReturns(Apply(w.text[start:end], moved...))
}

// replace writes the value of an entry or an item anew. A comment beside it stays.
func (w *writer) replace(p *part, t *Tree) Change {
	mark := p.lead + 1
	if p.key != nil {
		mark = p.key.end + len(w.text[p.key.end:]) - len(strings.TrimPrefix(strings.TrimLeft(w.text[p.key.end:], " \t"), ":"))
	}
	switch {
	case p.inFlow() && p.start == p.end && p.key != nil:
		return Change{p.key.end, p.end, ": " + w.inline(t)}
	case p.inFlow():
		return Change{p.start, p.end, w.inline(t)}
	}
	end, comment := w.valueEnd(p), ""
	if len(p.children) > 0 && !p.flow {
		_, end = w.lines(p)
	}
	beside := slices.Concat(w.commentsIn(mark, lineEnd(w.text, mark)), w.commentsIn(p.end, lineEnd(w.text, p.end)))
	if len(beside) > 0 && (len(p.children) == 0 || p.flow || beside[0].Start < p.start) {
		comment = w.text[len(strings.TrimRight(w.text[:beside[0].Start], " \t")):beside[0].End]
	}
	first, rest, _ := strings.Cut(w.value(t, w.column(p.lead), p.key != nil), "\n")
	return Change{mark, end, first + comment + "\n" + rest}
}
