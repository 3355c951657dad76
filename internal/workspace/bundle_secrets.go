package workspace

import (
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/project"
	"penstock/internal/secret"
)

// secretsIn finds the credentials that a script would carry. A problem tells the line, and never shows it.
func secretsIn(p *project.Project, files []bundled, sources []*project.Source) (problems diag.List) {
	refuse := func(file string, line int, what, hint string) {
		if !slices.ContainsFunc(problems, func(other *diag.Diagnostic) bool { return other.File == file && other.Line == line }) {
			problems = append(problems, diag.Span{File: file, Line: line}.Errorf(diag.Forbidden, "%s, which a bundle must not carry", what).Hintf("%s", hint))
		}
	}
	inURL := func(file string, line int, text string) {
		if secret.InURL(text) {
			refuse(file, line, "a URL here holds a credential",
				"put a {{ var.NAME }} with no value in its place; the script takes that from $PENSTOCK_VAR_NAME")
		}
	}
	for _, file := range files {
		for i, line := range strings.Split(file.content, "\n") {
			inURL(file.name, i+1, line)
		}
	}
	// YAML may fold or escape a URL, so that no line shows it whole.
	for _, s := range sources {
		inURL(s.Definition, s.Location.Span().Line, s.Location.Value)
	}
	// All of penstock.yaml is carried, so the variables of other pipes count too.
	for _, variable := range p.Variables {
		name := variable.Name.Value
		if secret.Written(p, variable) {
			refuse(project.File, variable.Name.Span().Line, `variable "`+name+`" holds a credential`,
				"give it no value in this file; the script takes it from $"+environmentName(name))
		}
	}
	return problems.Sorted()
}
