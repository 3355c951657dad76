package secret

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"penstock/internal/jinja"
	"penstock/internal/project"
	"penstock/internal/value"
)

// Hidden stands in the place of a secret.
const Hidden = "(hidden)"

// Set is the secrets of one call. Its methods return their argument with those hidden, and leave
// the argument as it is. The zero Set hides nothing.
type Set struct {
	// values is keyed by the name of the variable.
	values map[string]string
	inText *regexp.Regexp
}

// Among finds the secrets among the values of a project's variables, which are keyed as "var.NAME".
func Among(p *project.Project, variables map[string]string) Set {
	s := Set{values: map[string]string{}}
	var texts []string
	for _, variable := range p.Variables {
		text := variables["var."+variable.Name.Value]
		if text == "" || !isSecret(p, variable) && !InURL(text) {
			continue
		}
		s.values[variable.Name.Value] = text
		switch {
		case text == value.Value{Null: true}.String():
		case variable.List:
			texts = append(texts, strings.Split(text[1:len(text)-1], ", ")...)
		default:
			texts = append(texts, text)
		}
	}
	// A message may quote only the password of a URL.
	for _, text := range texts {
		texts = append(texts, credentialsIn(text)...)
	}
	s.inText = finder(texts)
	return s
}

// Empty reports whether there is nothing to hide.
func (s Set) Empty() bool { return len(s.values) == 0 }

// Variables hides the secret ones, and those that hold a secret's value.
func (s Set) Variables(variables map[string]string) map[string]string {
	shown := maps.Clone(variables)
	for label, text := range shown {
		shown[label] = s.Text(text)
	}
	for name := range s.values {
		shown["var."+name] = Hidden
	}
	return shown
}

// Bindings hides each value that was made from a secret.
func (s Set) Bindings(values jinja.Bindings) jinja.Bindings {
	if s.Empty() {
		return values
	}
	shown := maps.Clone(values)
	for key, binding := range values {
		if s.Reveals(binding) {
			binding.Value.Items = []string{Hidden}
			shown[key] = binding
		}
	}
	return shown
}

// Reveals reports whether a value was made from a secret.
func (s Set) Reveals(binding jinja.Binding) bool {
	text, isText := binding.Value.String(), binding.Value.Type == value.String
	for name, secret := range s.values {
		if binding.Label == "var."+name || isText && (strings.Contains(text, secret) || jinja.Mentions("{{ "+binding.Label+" }}", name)) {
			return true
		}
	}
	return isText && s.Text(text) != text
}

// Cause is for a cause of staleness, which may quote the values before and after a change.
func (s Set) Cause(cause string) string {
	for name := range s.values {
		if before, _, changed := strings.Cut(cause, " changed from "); changed && strings.Contains(before, name) {
			return before + " changed"
		}
	}
	return s.Text(cause)
}

// Command is for a command line, whose words are quoted for a shell.
func (s Set) Command(line string) string {
	for _, name := range slices.Sorted(maps.Keys(s.values)) {
		setting := `((?:--var=)?` + regexp.QuoteMeta(name) + `=)`
		word := regexp.MustCompile(`(?i) (?:'` + setting + `(?:'\\''|[^'])*'|` + setting + `[^ ]*)`)
		line = word.ReplaceAllString(line, " ${1}${2}"+Hidden)
	}
	return s.Text(line)
}
