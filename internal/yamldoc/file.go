package yamldoc

import (
	"cmp"
	"slices"
	"strings"

	"penstock/internal/diag"
)

// Path leads from the root to a value. Each step is a key, an item's index, or OwnKey.
type Path []any

// OwnKey is a last step, which leads to the key that the value stands under.
type OwnKey struct{}

// To is the path with more steps.
func (p Path) To(steps ...any) Path { return slices.Concat(p, steps) }

// Change replaces the bytes from Start to End of a text.
type Change struct {
	Start, End int
	Text       string
}

// Apply makes changes that do not overlap.
func Apply(text string, changes ...Change) string {
	var changed strings.Builder
	from := 0
	for _, c := range slices.SortedStableFunc(slices.Values(changes), func(a, b Change) int { return cmp.Or(a.Start-b.Start, a.End-b.End) }) {
		changed.WriteString(text[from:c.Start] + c.Text)
		from = c.End
	}
	return changed.String() + text[from:]
}

// File is a document that is being edited. An edit changes only the bytes that it must, and is parsed
// at once. After one has failed the others do nothing, and Bytes tells why.
type File struct {
	path, text string
	root       *part
	comments   []Change
	starts     []int // of the lines, once they are asked for
	problem    *diag.Diagnostic
}

// Edit starts from a file's content.
func Edit(path string, content []byte) *File {
	f := &File{path: path, text: string(content)}
	root, problem := Parse(path, content)
	if f.problem = problem; problem != nil {
		return f
	}
	m := &measurer{doc: root.doc, text: f.text}
	m.skipHeading()
	f.root = m.measure(root.node, nil)
	m.skip()
	if f.comments = m.comments; m.lost {
		f.problem = diag.Span{File: path}.Errorf(diag.YAML, "this file's YAML is in a style that cannot be edited")
	}
	return f
}

// Bytes is the content with the edits so far.
func (f *File) Bytes() ([]byte, *diag.Diagnostic) { return []byte(f.text), f.problem }

// Has reports whether the path leads to a value, even to null.
func (f *File) Has(at Path) bool { return f.lookUp(at) != nil }

// Index is the place of an entry or an item among the others, or -1.
func (f *File) Index(at Path) int {
	if p := f.lookUp(at); p != nil && p.parent != nil {
		return slices.Index(p.parent.children, p)
	}
	return -1
}

// Len counts the entries of a mapping, or the items of a list.
func (f *File) Len(at Path) int {
	if p := f.lookUp(at); p != nil {
		return len(p.children)
	}
	return 0
}

func (f *File) lookUp(at Path) *part {
	p := f.root
	for _, step := range at {
		if p == nil {
			break
		}
		i, isIndex := step.(int)
		if !isIndex {
			i = slices.IndexFunc(p.children, func(child *part) bool { return child.key != nil && child.key.spelling() == step })
		}
		switch {
		case step == OwnKey{}:
			p = p.key
		case i >= 0 && i < len(p.children):
			p = p.children[i]
		case p.shared:
			return p // what lies behind an alias cannot be edited either
		default:
			p = nil
		}
	}
	return p
}

// find gives the part to edit, or nil if there is a problem.
func (f *File) find(at Path) *part {
	p := f.lookUp(at)
	if f.problem == nil && p == nil {
		f.problem = diag.Span{File: f.path}.Errorf(diag.YAML, "there is nothing to edit at %v", at)
	}
	for above := p; above != nil; above = above.parent {
		f.refuseShared(above)
	}
	if f.problem != nil {
		return nil
	}
	return p
}

func (f *File) refuseShared(p *part) {
	if p.shared && f.problem == nil {
		f.problem = p.Place().Errorf(diag.YAML, "this would have to change, but a YAML anchor shares it").
			Hintf("write the value out in each place, with no & or *")
	}
}

// with is the file after some changes.
func (f *File) with(changes ...Change) *File { return Edit(f.path, []byte(f.changed(changes...))) }

// changed is the text after some changes, whose line breaks become those that the file uses.
func (f *File) changed(changes ...Change) string {
	lineBreak := f.lineBreak()
	for i, c := range changes {
		changes[i].Text = strings.ReplaceAll(withoutReturns(c.Text), "\n", lineBreak)
	}
	return Apply(f.text, changes...)
}

func (f *File) lineBreak() string {
	if strings.HasPrefix(f.text[lineEnd(f.text, 0):], "\r\n") {
		return "\r\n"
	}
	return "\n"
}

func withoutReturns(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

func (p *part) spelling() string {
	text, _ := p.scalar()
	return text.Value
}

// all lists the part and everything in it, in the order written.
func (p *part) all() []*part {
	parts := []*part{p}
	for _, child := range p.children {
		if child.key != nil {
			parts = append(parts, child.key)
		}
		parts = append(parts, child.all()...)
	}
	return parts
}

func (p *part) inFlow() bool { return p.parent != nil && (p.parent.flow || p.parent.inFlow()) }
