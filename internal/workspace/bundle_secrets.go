package workspace

import (
	"regexp"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/jinja"
	"penstock/internal/project"
	"penstock/internal/value"
)

const secretWords = `token|secret|password|passwd|pwd|credentials?|(?:api|access|private)[_-]?key`

var (
	secretName = regexp.MustCompile(`(?i)(?:` + secretWords + `)$`)
	// Each of these captures a part of a URL that holds a credential, with any {{ }} in it.
	secretParts = []*regexp.Regexp{
		regexp.MustCompile(`://(?:\{\{[^}]*\}\}|[^\s/?#:'"])*:((?:\{\{[^}]*\}\}|[^\s/?#"])+)@`),
		regexp.MustCompile(`://((?:\{\{[^}]*\}\}|[^\s/?#:'"])+):?@`), // a user with no password is a token
		regexp.MustCompile(`(?i)[?&](?:[\w.-]*(?:` + secretWords + `|signature)|(?:[\w.-]*[_-])?(?:key|sig|auth|jwt|pass))=((?:\{\{[^}]*\}\}|[\w%+/=.~-])+)`),
	}
	jinjaValue = regexp.MustCompile(`\{\{[^}]*\}\}`)
)

// secretsIn finds the credentials that a script would carry. A problem tells the line, and never shows it.
func secretsIn(p *project.Project, files []bundled, sources []*project.Source) (problems diag.List) {
	refuse := func(file string, line int, what, hint string) {
		if !slices.ContainsFunc(problems, func(other *diag.Diagnostic) bool { return other.File == file && other.Line == line }) {
			problems = append(problems, diag.Span{File: file, Line: line}.Errorf(diag.Forbidden, "%s, which a bundle must not carry", what).Hintf("%s", hint))
		}
	}
	inURL := func(file string, line int, text string) {
		if holdsCredential(text) {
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
		if IsSecret(p, variable) && slices.ContainsFunc(valuesOf(p, variable), func(text string) bool { return text != "" }) {
			refuse(project.File, variable.Name.Span().Line, `variable "`+name+`" holds a credential`,
				"give it no value in this file; the script takes it from $"+environmentName(name))
		}
	}
	return problems.Sorted()
}

// IsSecret reports whether a variable is named like a credential, holds one, or stands for one in a URL.
func IsSecret(p *project.Project, variable project.Declaration) bool {
	name := variable.Name.Value
	inURL := func(s *project.Source) bool {
		return s.Remote && slices.ContainsFunc(credentialsIn(s.Location.Value), func(part string) bool { return jinja.Mentions(part, name) })
	}
	return variable.Type == value.String && secretName.MatchString(name) ||
		slices.ContainsFunc(p.Sources, inURL) || slices.ContainsFunc(valuesOf(p, variable), holdsCredential)
}

func credentialsIn(text string) (parts []string) {
	for _, pattern := range secretParts {
		for _, match := range pattern.FindAllStringSubmatch(text, -1) {
			parts = append(parts, match[1])
		}
	}
	return parts
}

// holdsCredential passes one that comes wholly from variables.
func holdsCredential(text string) bool {
	return slices.ContainsFunc(credentialsIn(text), func(part string) bool {
		return jinjaValue.ReplaceAllString(part, "") != "" || jinja.Has(part) && !jinja.Mentions(part, "var")
	})
}

// valuesOf lists what penstock.yaml gives the variable, in all environments.
func valuesOf(p *project.Project, variable project.Declaration) (texts []string) {
	if variable.Default != nil {
		texts = append(texts, variable.Default.Items...)
	}
	for _, env := range p.Environments {
		texts = append(texts, env.Variables[variable.Name.Value].Items...)
	}
	return texts
}
