// Package secret tells which variables hold credentials, and hides their values in what is shown or recorded.
package secret

import (
	"regexp"
	"slices"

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

// Written reports whether a variable is a secret that has a value in penstock.yaml.
func Written(p *project.Project, variable project.Declaration) bool {
	return isSecret(p, variable) && slices.ContainsFunc(valuesOf(p, variable), func(text string) bool { return text != "" })
}

// isSecret reports whether a variable is named like a credential, holds one, or stands for one in a URL.
func isSecret(p *project.Project, variable project.Declaration) bool {
	name := variable.Name.Value
	inURL := func(s *project.Source) bool {
		return s.Remote && slices.ContainsFunc(credentialsIn(s.Location.Value), func(part string) bool { return jinja.Mentions(part, name) })
	}
	return variable.Type == value.String && secretName.MatchString(name) ||
		slices.ContainsFunc(p.Sources, inURL) || slices.ContainsFunc(valuesOf(p, variable), InURL)
}

func credentialsIn(text string) (parts []string) {
	for _, pattern := range secretParts {
		for _, match := range pattern.FindAllStringSubmatch(text, -1) {
			parts = append(parts, match[1])
		}
	}
	return parts
}

// InURL reports whether a URL in the text holds a credential. It passes one that comes wholly from variables.
func InURL(text string) bool {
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
