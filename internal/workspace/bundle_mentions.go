package workspace

import (
	"regexp"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/jinja"
	"penstock/internal/project"
	"penstock/internal/yamldoc"
)

// addDefinition takes in a pipe or a template, with what its plan does not show: its templates,
// the tables in Jinja's other branches, and shared pipes that have no step of their own.
func (n *needs) addDefinition(definition *project.Pipe) {
	if n.definitions[definition] {
		return
	}
	n.definitions[definition] = true
	for _, node := range definition.Nodes {
		name := entry(node.Body, "use")
		if name.IsMap() {
			name = entry(name, "template")
		}
		for _, template := range n.project.Templates {
			if written := name.Place().Value; name.Given() && (strings.EqualFold(written, template.Name) || jinja.Has(written)) {
				n.addDefinition(template)
			}
		}
		for _, text := range settingsOf(node) {
			if strings.Contains(text, "{%") {
				n.guess(text)
				n.addWhole(definition) // the branch may read a node that nothing else does
			}
			for _, pipe := range n.project.Pipes {
				if relays(pipe) && readsPipe(text, pipe) {
					n.follow(pipe)
				}
			}
		}
	}
}

func (n *needs) addWhole(definition *project.Pipe) {
	if !definition.Template {
		n.follow(definition)
	} else if !n.guessed[definition] {
		n.guessed[definition] = true
		n.addDefinition(definition)
		for _, node := range definition.Nodes {
			n.guess(settingsOf(node)...)
		}
	}
}

// guessAt serves a node that cannot be compiled until a param has its value.
func (n *needs) guessAt(name diag.Text) {
	for _, definition := range slices.Concat(n.project.Pipes, n.project.Templates) {
		if i := definition.Node(name.Value); i >= 0 && definition.File == name.Span().File {
			n.guess(settingsOf(definition.Nodes[i])...)
			n.addWhole(definition)
		}
	}
}

// guess takes in all that the texts name. One definition too many does no harm, and one too few fails a run.
func (n *needs) guess(texts ...string) {
	text := strings.Join(texts, "\n")
	for _, s := range n.project.Sources {
		if hasWord(text, s.Name) {
			n.addSource(s)
		}
	}
	for _, t := range n.project.Tables {
		if hasWord(text, t.Name) {
			n.addTable(t)
		}
	}
	for _, pipe := range n.project.Pipes {
		if readsPipe(text, pipe) {
			n.follow(pipe)
		}
	}
	for _, template := range n.project.Templates {
		if hasWord(text, template.Name) {
			n.addWhole(template)
		}
	}
}

// relays reports whether the pipe's output is an export, whose readers read its input instead.
func relays(pipe *project.Pipe) bool {
	computes := func(node project.Node) bool { return !entry(node.Body, "export").Given() }
	if i := pipe.Node(pipe.Output.Value); i >= 0 {
		return !computes(pipe.Nodes[i])
	}
	return !slices.ContainsFunc(pipe.Nodes, computes)
}

func readsPipe(text string, pipe *project.Pipe) bool {
	return slices.ContainsFunc(pipe.Aliases, func(alias diag.Text) bool { return hasWord(text, alias.Value) })
}

func hasWord(text, word string) bool {
	found, _ := regexp.MatchString(`(?i)(^|\W)`+regexp.QuoteMeta(word)+`($|\W)`, text) // it fails only for a name that is not text
	return found
}

func entry(v yamldoc.Value, key string) yamldoc.Value {
	for _, found := range new(yamldoc.Reader).Entries(v) {
		if found.Key.Value == key {
			return found
		}
	}
	return yamldoc.Value{}
}

// settingsOf lists a node's scalars, but for its description.
func settingsOf(node project.Node) (texts []string) {
	r := &yamldoc.Reader{}
	values := slices.DeleteFunc(r.Entries(node.Body), func(v yamldoc.Value) bool { return v.Key.Value == "description" })
	for ; len(values) > 0; values = values[1:] {
		switch v := values[0]; {
		case v.IsMap():
			values = append(values, r.Entries(v)...)
		case v.IsList():
			values = append(values, r.List(v)...)
		case v.Given():
			texts = append(texts, v.Place().Value)
		}
	}
	return texts
}
