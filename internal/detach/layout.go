package detach

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/jinja"
	"penstock/internal/plan"
	"penstock/internal/rewrite"
)

// layout decides which nodes take the use's place, and their names.
type layout struct {
	usage
	// kept holds the template's names that cannot simply be replaced, in lower case. A relay stands in for each.
	kept map[string]bool
	// names has the new name of each of the template's nodes.
	names []string
	// main is the node that takes the use's name. It is -1 if the closing relay does.
	main    int
	closing relay
	// Relays of inputs go before the template's nodes, and those of hidden sources before the pipe's.
	ofInputs, ofHidden []relay
	// outside gives the table for each input and hidden source, by its name in lower case.
	outside   map[string]rewrite.Table
	given     map[string]bool
	obstacles []obstacle
}

// relay is a node that only gives a table another name.
type relay struct{ name, from string }

// obstacle is something that cannot be rewritten. It may go away if a name is kept.
type obstacle struct {
	keep    string
	problem *diag.Diagnostic
}

func newLayout(use usage, kept map[string]bool) *layout {
	l := &layout{usage: use, kept: kept, outside: map[string]rewrite.Table{}, given: map[string]bool{}}
	rows := l.mainOutput()
	if l.main = l.template.Node(rows[0]); len(rows) > 1 || kept[strings.ToLower(rows[0])] {
		l.main = -1
	}
	for i, name := range l.template.NodeNames() {
		if i == l.main {
			l.names = append(l.names, l.name.Value)
		} else {
			l.names = append(l.names, l.free(name))
		}
	}
	if l.main < 0 {
		l.closing = relay{l.name.Value, l.inside(rows).String()}
	}
	for _, input := range l.template.Inputs {
		l.connect(input.Value, l.template.Connected[input.Value])
	}
	for _, name := range slices.Sorted(maps.Keys(kept)) {
		if l.hidden(name) && l.template.Node(name) < 0 && l.outside[name].Path == nil {
			l.ofHidden = append(l.ofHidden, l.relay(name, name))
		}
	}
	return l
}

func (l *layout) connect(input string, read plan.Read) {
	from := rewrite.TableOf(read).String()
	if written, _, _ := read.Written.Origin(); jinja.Has(written.Value) {
		from, l.kept[strings.ToLower(input)] = written.Value, true // it may be another table in the next run
	}
	if l.outside[strings.ToLower(input)] = rewrite.TableOf(read); l.kept[strings.ToLower(input)] {
		l.ofInputs = append(l.ofInputs, l.relay(input, from))
	}
}

func (l *layout) relay(name, from string) relay {
	r := relay{l.free(name), from}
	l.outside[strings.ToLower(name)] = rewrite.Named(r.name)
	return r
}

func (l *layout) mainOutput() []string {
	if len(l.template.Outputs) > 0 {
		return strings.Split(l.template.Outputs[0].From.Value, ".")
	}
	return []string{l.template.Nodes[len(l.template.Nodes)-1].Name.Value}
}

// free gives out a name: the wanted one if nothing would clash with it, or be hidden by it.
func (l *layout) free(wanted string) string {
	taken := func(name string) bool { return l.given[strings.ToLower(name)] || l.pipe.Node(name) >= 0 }
	name := wanted
	if taken(name) || (l.inProject(name) && l.pipeMayRead(name)) {
		name = l.name.Value + "_" + wanted
		for n := 2; taken(name) || l.inProject(name) || l.template.Node(name) >= 0; n++ {
			name = fmt.Sprintf("%s_%s_%d", l.name.Value, wanted, n)
		}
	}
	l.given[strings.ToLower(name)] = true
	return name
}

func (l *layout) inProject(name string) bool {
	return l.pipe.Project.Source(name) != nil || l.pipe.Project.Readable(name) != nil
}

// pipeMayRead also looks in the Jinja branches that are not taken.
func (l *layout) pipeMayRead(name string) bool {
	if slices.ContainsFunc(l.pipe.Reads, func(read plan.Read) bool { return strings.EqualFold(read.Path[0], name) }) {
		return true
	}
	for i := range l.pipe.Nodes {
		for _, s := range slotsOf(l.pipe.Pipe, i) {
			if jinja.Has(s.text.Value) && strings.Contains(strings.ToLower(s.text.Value), strings.ToLower(name)) {
				return true
			}
		}
	}
	return false
}

// hidden reports whether a node above the use has the name of a source or a shared pipe.
func (l *layout) hidden(name string) bool {
	position := l.pipe.Node(name)
	return l.inProject(name) && position >= 0 && position < l.index
}

func (l *layout) block(keep string, problem *diag.Diagnostic) {
	l.obstacles = append(l.obstacles, obstacle{strings.ToLower(keep), problem})
}
