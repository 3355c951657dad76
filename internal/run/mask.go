package run

import (
	"errors"
	"slices"

	"penstock/internal/diag"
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
	case event.Statement != nil:
		m.texts(&event.Statement.SQL)
	case event.Work != nil:
		m.texts(&event.Work.Label)
	case event.Log != nil:
		m.texts(&event.Log.Message)
	case node != nil:
		m.texts(&node.File, &node.Error, &node.Note)
		node.Problems = m.problems(node.Problems)
		for i := range event.Account.Inputs {
			m.texts(&event.Account.Inputs[i].File)
		}
	}
}

func (m mask) texts(texts ...*string) {
	for _, text := range texts {
		*text = m.Text(*text)
	}
}

func (m mask) problems(problems diag.List) diag.List {
	shown := slices.Clone(problems)
	for i, problem := range problems {
		if m.copies[problem] == nil {
			m.copies[problem] = m.Problem(problem)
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
