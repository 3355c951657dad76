package preview

import (
	"maps"
	"slices"
	"strings"

	"penstock/internal/jinja"
	"penstock/internal/project"
	"penstock/internal/value"
	"penstock/internal/workspace"
)

const hidden = "(hidden)"

// secrets holds the value of each secret variable, by name. People copy and show what the editor displays.
type secrets map[string]string

// hideSecrets hides them among the variables, and returns them for hiding elsewhere.
func hideSecrets(p *project.Project, variables map[string]string) secrets {
	found := secrets{}
	for _, variable := range p.Variables {
		if label := "var." + variable.Name.Value; variables[label] != "" && workspace.IsSecret(p, variable) {
			found[variable.Name.Value], variables[label] = variables[label], hidden
		}
	}
	return found
}

// hide replaces each value that was made from a secret.
func (s secrets) hide(values jinja.Bindings) jinja.Bindings {
	shown := maps.Clone(values)
	for key, binding := range values {
		madeFrom := func(name string) bool {
			return jinja.Mentions("{{ "+binding.Label+" }}", name) || strings.Contains(binding.Value.String(), s[name])
		}
		if binding.Value.Type == value.String && slices.ContainsFunc(slices.Collect(maps.Keys(s)), madeFrom) {
			binding.Value.Items = []string{hidden}
			shown[key] = binding
		}
	}
	return shown
}

// hideIn is for a cause of staleness, which quotes the values before and after a change.
func (s secrets) hideIn(cause string) string {
	for name := range s {
		if before, _, changed := strings.Cut(cause, " changed from "); changed && strings.Contains(before, name) {
			return before + " changed"
		}
	}
	return cause
}
