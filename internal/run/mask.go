package run

import (
	"errors"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/digest"
	"penstock/internal/secret"
)

// mask hides secrets in events.
type mask struct {
	secret.Set
	// copies keeps a problem that stops many nodes one problem, which a watcher tells once.
	copies map[*diag.Diagnostic]*diag.Diagnostic
}

func newMask(secrets secret.Set) mask {
	return mask{secrets, map[*diag.Diagnostic]*diag.Diagnostic{}}
}

// event changes what the event points to, which each emitter makes anew.
func (m mask) event(event Event) {
	switch node := event.Node; {
	case m.Empty():
	case event.Start != nil:
		event.Start.Variables = m.Variables(event.Start.Variables)
		event.Start.Nodes = m.names(event.Start.Nodes)
	case event.Statement != nil:
		m.texts(&event.Statement.SQL)
		event.Statement.Nodes = m.names(event.Statement.Nodes)
	case event.Work != nil:
		m.texts(&event.Work.Label)
	case event.Log != nil:
		m.texts(&event.Log.Message)
		event.Log.Node = m.name(event.Log.Node)
	case node != nil:
		m.texts(&node.File, &node.Error, &node.Note)
		node.Name, node.BlockedBy, node.Problems = m.name(node.Name), m.name(node.BlockedBy), m.problems(node.Problems)
		for i := range event.Account.Inputs {
			input := &event.Account.Inputs[i]
			input.Name, input.File = m.name(input.Name), m.Text(input.File)
		}
	}
}

func (m mask) texts(texts ...*string) {
	for _, text := range texts {
		*text = m.Text(*text)
	}
}

// name hides only what was passed to a node's pipe, since nodes are looked up by their names. It keeps
// two calls with different secrets apart.
func (m mask) name(name string) string {
	pipe, arguments, _ := strings.Cut(name, "(")
	if shown := m.Text(arguments); shown != arguments {
		return pipe + "(" + shown + " #" + digest.Of(name)[:6]
	}
	return name
}

func (m mask) names(names []string) []string {
	shown := slices.Clone(names)
	for i, name := range names {
		shown[i] = m.name(name)
	}
	return shown
}

func (m mask) problems(problems diag.List) diag.List {
	shown := slices.Clone(problems)
	for i, problem := range problems {
		if m.copies[problem] == nil {
			m.copies[problem] = m.Problem(problem)
			m.copies[problem].Node = m.name(problem.Node)
		}
		shown[i] = m.copies[problem]
	}
	return shown
}

func (m mask) error(err error) error {
	if err == nil || m.Text(err.Error()) == err.Error() {
		return err
	}
	return errors.New(m.Text(err.Error()))
}
