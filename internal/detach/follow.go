package detach

import (
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/node"
	"penstock/internal/plan"
	"penstock/internal/project"
	"penstock/internal/rewrite"
)

// move is a read, with what it must name after detaching.
type move struct {
	rewrite.Move
	// keep is the template's name whose keeping might spare the change.
	keep string
}

func staying(read plan.Read) move {
	return move{Move: rewrite.Move{Read: read, To: rewrite.TableOf(read)}}
}

// reaches reports whether a read may mean the node at a position.
func reaches(read plan.Read, position int) bool {
	return !read.Call && position >= 0 && (position < read.Node || (position == read.Node && read.InTest))
}

// inside renames a path that starts at one of the template's nodes.
func (l *layout) inside(path []string) rewrite.Table {
	return rewrite.Named(append([]string{l.names[l.template.Node(path[0])]}, path[1:]...)...)
}

// followInner is for a read by one of the template's nodes.
func (l *layout) followInner(read plan.Read) move {
	name := read.Path[0]
	m := staying(read)
	m.keep = name
	outside, replaced := l.outside[strings.ToLower(name)]
	switch {
	case read.Call || name == node.Output:
		return m
	case reaches(read, l.template.Node(name)):
		m.To = l.inside(read.Path)
		return m
	case replaced && len(read.Path) == 1:
		m.To = outside
	case l.hidden(name):
		l.block(name, read.Written.Errorf(diag.Name, "the pipe's node %q would hide the table that is read here", name).Hintf("rename that node first"))
	}
	if l.inProject(m.To.Path[0]) && strings.EqualFold(m.To.Path[0], l.name.Value) && reaches(read, l.main) {
		l.block(l.mainOutput()[0], read.Written.Errorf(diag.Name, "node %q would hide the table that is read here", l.name.Value))
	}
	return m
}

// followOuter is for a read by one of the pipe's nodes.
func (l *layout) followOuter(read plan.Read) move {
	m := staying(read)
	own := read.Node == l.index && read.InTest
	ofUse := (own && read.Path[0] == node.Output) || (strings.EqualFold(read.Path[0], l.name.Value) && reaches(read, l.index))
	if !ofUse || len(read.Path) != 2 {
		return m
	}
	behind := l.behind(read.Path[1])
	if own && l.main >= 0 && l.template.Node(behind[0]) > l.main {
		l.block(l.mainOutput()[0], read.Written.Errorf(diag.Name, "this test would come before the node that it reads"))
	}
	if to := l.inside(behind); !to.Is(rewrite.Named(l.name.Value, read.Path[1])) {
		m.To = to
	}
	return m
}

// behind gives the template's own name for one of the use's outputs.
func (l *layout) behind(output string) []string {
	if i := l.exposed(output); i >= 0 {
		return strings.Split(l.template.Outputs[i].From.Value, ".")
	}
	return append(l.mainOutput(), output)
}

func (l *layout) exposed(name string) int {
	return slices.IndexFunc(l.template.Outputs, func(output project.Exposed) bool { return strings.EqualFold(output.Name.Value, name) })
}

// isComponent reports whether the template's nodes have names below that of the use.
func (l *layout) isComponent() bool { return len(l.template.Nodes) > 1 || len(l.template.Outputs) > 0 }

// address renames a path such as tidy.unreadable, or with inner also one such as tidy.typed.rejects.
func (l *layout) address(path string, inner bool) string {
	parts := strings.Split(path, ".")
	switch {
	case len(parts) == 1 || !strings.EqualFold(parts[0], l.name.Value):
		return path
	case inner && l.isComponent() && l.template.Node(parts[1]) >= 0:
		return l.inside(parts[1:]).String()
	}
	return l.inside(append(l.behind(parts[1]), parts[2:]...)).String()
}
