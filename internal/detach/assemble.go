package detach

import (
	"fmt"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/node"
	"penstock/internal/yamldoc"
)

var nodes = yamldoc.Path{"nodes"}

// lines writes a filter rather than SQL, since that keeps the order of sorted rows.
func (r relay) lines() string {
	return fmt.Sprintf("- %s:\n    from: %s\n    filter: true\n", yamldoc.Spell(r.name), yamldoc.Spell(r.from))
}

// assemble puts the template's nodes in the place of the use.
func (d *draft) assemble() {
	pipe, template := d.outer.file, d.inner.file
	d.noteNodes()
	d.followAddresses()
	d.keepDefaults()
	template.Unfold(nodes)
	heir := nodes.To(len(d.names), d.name.Value)
	if d.main >= 0 {
		heir = bodyOf(d.inner.Pipe, d.main)
	} else {
		template.Insert(nodes, len(d.names), d.closing.lines())
	}
	comments := pipe.Comments(nodes.To(d.index))
	moved := d.handOver(heir)
	for i, name := range d.inner.NodeNames() {
		if name != d.names[i] {
			template.Replace(bodyOf(d.inner.Pipe, i).To(yamldoc.OwnKey{}), yamldoc.Spell(d.names[i]))
		}
	}
	lines := ""
	for _, comment := range comments {
		if !strings.Contains(moved, comment+"\n") {
			lines += comment + "\n"
		}
	}
	for _, r := range d.ofInputs {
		lines += r.lines()
	}
	pipe.ReplaceLines(nodes.To(d.index), lines+template.Contents(nodes))
	for _, r := range d.ofHidden {
		pipe.Insert(nodes, 0, r.lines())
	}
}

// handOver moves the use's description and tests to the node that takes its name, and returns their lines.
func (d *draft) handOver(heir yamldoc.Path) (moved string) {
	pipe, template, body := d.outer.file, d.inner.file, bodyOf(d.outer.Pipe, d.index)
	take := func(key string, index int) {
		pipe.Unfold(body)
		template.Unfold(heir)
		if template.Has(heir.To(key)) {
			template.Cut(heir.To(key))
		}
		lines := pipe.Cut(body.To(key))
		template.Insert(heir, index, lines)
		moved += lines
	}
	if pipe.Has(body.To("description")) {
		take("description", 0)
	}
	switch own := template.Len(heir.To("tests")); {
	case pipe.Len(body.To("tests")) == 0:
	case own == 0:
		take("tests", template.Len(heir))
	default:
		pipe.Unfold(body.To("tests"))
		lines := pipe.Contents(body.To("tests"))
		template.Insert(heir.To("tests"), own, lines)
		moved += lines
	}
	return moved
}

// keepDefaults names the input of each node that will no longer stand right below it.
func (d *draft) keepDefaults() {
	above, last := "", d.name.Value
	if n := len(d.ofInputs); n > 0 {
		above = d.ofInputs[n-1].name
	} else if d.index > 0 {
		above = d.outer.names[d.index-1]
	}
	if d.main >= 0 {
		last = d.names[len(d.names)-1]
	}
	d.keepDefault(d.inner, 0, above)
	if d.index+1 < len(d.outer.Nodes) {
		d.keepDefault(d.outer, d.index+1, last)
	}
}

func (d *draft) keepDefault(in side, index int, above string) {
	slots, body := slotsOf(in.Pipe, index), bodyOf(in.Pipe, index)
	for _, m := range in.moves(index) {
		if m.InTest || m.To.String() == above || slices.ContainsFunc(slots, func(s slot) bool { return s.holds(m.Written) }) {
			continue
		}
		if in.file.Has(body.To("from")) {
			in.file.Replace(body.To("from"), spellText(m.To.String()))
		} else {
			in.file.AddKey(body, 0, "from", spellText(m.To.String()))
		}
		if !in.Template {
			d.notef("added `from: %s` to %s", m.To, in.names[index])
		}
	}
}

// followAddresses renames the nodes that the pipe's output and its unit tests name.
func (d *draft) followAddresses() {
	follow := func(at yamldoc.Path, written diag.Text, inner bool) {
		if renamed := d.address(written.Value, inner); renamed != written.Value && d.pipe.Project.Source(written.Value) == nil {
			d.outer.file.Splice(at, yamldoc.Change{End: len(written.Value), Text: renamed})
		}
	}
	follow(yamldoc.Path{"output"}, d.pipe.Output, false)
	tests, _ := node.ReadUnitTests(d.pipe.Pipe.UnitTests) // `check` reports their mistakes
	for i, test := range tests {
		at := yamldoc.Path{"unit_tests", i}
		follow(at.To("node"), test.Get("node").Text, true)
		for _, given := range test.Get("given").Items {
			follow(at.To("given", given.Key.Value, yamldoc.OwnKey{}), given.Key, true)
		}
	}
}

// nameOutput is for a pipe whose output would no longer be found by default.
func (d *draft) nameOutput() {
	name := d.pipe.OutputStep.Node
	d.outer.file.AddKey(nil, d.outer.file.Index(nodes)+1, "output", yamldoc.Spell(name))
	d.notef("added `output: %s`", name)
}

func (d *draft) notef(format string, args ...any) {
	d.notes = append(d.notes, fmt.Sprintf(format, args...))
}

func (d *draft) noteNodes() {
	noteRelays := func(relays ...relay) {
		for _, r := range relays {
			d.notef("added %s, which passes on the rows of %s", r.name, r.from)
		}
	}
	noteRelays(slices.Concat(d.ofHidden, d.ofInputs)...)
	for i, name := range d.inner.NodeNames() {
		if name == d.names[i] {
			d.notef("added %s", name)
		} else {
			d.notef("added %s, which the template calls %s", d.names[i], name)
		}
	}
	if d.main < 0 {
		noteRelays(d.closing)
	}
	for _, output := range d.template.Outputs[min(1, len(d.template.Outputs)):] {
		old := d.name.Value + "." + output.Name.Value
		if renamed := d.address(old, false); renamed != old {
			d.notef("%s is now %s", old, renamed)
		}
	}
}
