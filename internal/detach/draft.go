package detach

import (
	"slices"

	"penstock/internal/diag"
	"penstock/internal/jinja"
	"penstock/internal/node"
	"penstock/internal/plan"
	"penstock/internal/rewrite"
	"penstock/internal/spec"
	"penstock/internal/yamldoc"
)

// draft is one attempt at the new file.
type draft struct {
	*layout
	// The template's nodes are edited in a copy of its file, and then moved to the pipe's.
	inner, outer side
	arguments    map[string]argument
	spelling
	notes []string
}

// side is the pipe or the template.
type side struct {
	plan.Traced
	file   *yamldoc.File
	follow func(plan.Read) move
	// names has each node's name after detaching.
	names []string
}

// scalar is a slot that is being rewritten.
type scalar struct {
	slot
	rewrite.Scalar
	node int
}

func newDraft(j Job, l *layout, exact bool) *draft {
	return &draft{
		layout:   l,
		inner:    side{l.template.Traced, yamldoc.Edit(l.template.File, j.Files[l.template.File]), l.followInner, l.names},
		outer:    side{l.pipe.Traced, yamldoc.Edit(j.Pipe, j.Files[j.Pipe]), l.followOuter, l.pipe.NodeNames()},
		spelling: spelling{exact},
	}
}

// rewrite changes the scalars of both files, and leaves every node where it is.
func (d *draft) rewrite() {
	if d.outer.file.InBrackets(nodes) {
		d.block("", d.name.Errorf(diag.YAML, "the pipe's nodes stand inside [ ], where the template's cannot go").Hintf("start each node with \"- \", on a line of its own"))
		return
	}
	d.readArguments()
	for i := range d.inner.Nodes {
		d.rewriteNode(d.inner, i)
	}
	for i := d.index; i < len(d.outer.Nodes); i++ {
		d.rewriteNode(d.outer, i)
	}
}

func (d *draft) rewriteNode(in side, index int) {
	moves := in.moves(index)
	d.keepLabels(in, index, moves)
	// Going backwards keeps the paths valid, when keys change or lists grow.
	for _, at := range slices.Backward(slotsOf(in.Pipe, index)) {
		outline, problem := jinja.OutlineOf(at.text, in.Scope)
		if problem != nil {
			d.block("", problem)
			continue
		}
		s := &scalar{slot: at, Scalar: rewrite.Scalar{Outline: outline, Source: at.text, Scope: in.Scope}, node: index}
		here := slices.DeleteFunc(slices.Clone(moves), func(m move) bool { return !s.holds(m.Written) })
		switch {
		case s.kind == spec.Table && slices.ContainsFunc(here, move.Changes):
			d.renameSetting(in, s, here)
		case s.isSQL():
			d.renameInSQL(in, s, here, moves)
			if in.Template {
				d.substituteSQL(s)
			}
			in.file.Splice(s.path, s.Changes...)
		case in.Template:
			d.substituteSetting(s)
		}
	}
}

// moves lists what a node reads. A kind's own input comes first.
func (s side) moves(index int) (moves []move) {
	for _, read := range s.Reads {
		// {{ output }} needs no change, and the one that a fail_when implies would span its whole condition.
		if read.Node == index && !rewrite.TableOf(read).Is(rewrite.Named(node.Output)) {
			moves = append(moves, s.follow(read))
		}
	}
	return moves
}

func (d *draft) keepLabels(in side, index int, moves []move) {
	if !in.file.Has(bodyOf(in.Pipe, index).To("union", "label")) {
		return
	}
	for _, m := range moves {
		if old := rewrite.TableOf(m.Read).Alias(); !m.InTest && m.Changes() && m.To.Alias() != old {
			d.block(m.keep, in.Nodes[index].Name.Errorf(diag.Name, "this union's label would change from %q to %q", old, m.To.Alias()).
				Hintf("the label holds the name of each table, so read %s through a node whose name can stay", old))
		}
	}
}
