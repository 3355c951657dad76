// Package rewrite makes a node's SQL and settings name other tables, and leaves the rest of their
// text as it was written.
package rewrite

import (
	"regexp"
	"slices"
	"strings"

	"penstock/internal/jinja"
	"penstock/internal/plan"
	"penstock/internal/quote"
)

// Table is how a node names what it reads.
type Table struct {
	Path []string
	// Called qualifies its columns in SQL that gives it no alias.
	Called string
}

// Named is a node, or an output of one.
func Named(path ...string) Table { return Table{path, path[len(path)-1]} }

// TableOf is the table as a read names it.
func TableOf(read plan.Read) Table { return Table{read.Path, read.Called} }

// String is the name as a setting has it.
func (t Table) String() string { return strings.Join(t.Path, ".") }

// Is reports whether the two have the same name.
func (t Table) Is(other Table) bool { return slices.EqualFunc(t.Path, other.Path, strings.EqualFold) }

// Alias is what a kind calls it, in expressions and in a union's label.
func (t Table) Alias() string {
	if len(t.Path) > 1 {
		return t.String()
	}
	return t.Called
}

// Move is a read, with what it must come to name.
type Move struct {
	plan.Read
	To Table
}

// Changes reports whether that is another name.
func (m Move) Changes() bool { return !m.To.Is(TableOf(m.Read)) }

// Keywords holds the words that SQL takes for a name only in quotes, in lower case.
type Keywords map[string]bool

var (
	bareName = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	joining  = regexp.MustCompile(`^[\pL\d_'"$]$`)
	// Awkward text would be expanded by Jinja, or would not survive YAML's folding.
	Awkward = regexp.MustCompile(`\{[{%#]|\pC`)
)

// Identifier spells a name as SQL that Jinja has still to expand.
func (k Keywords) Identifier(name string) string {
	switch {
	case bareName.MatchString(name) && !k[strings.ToLower(name)]:
		return name
	case Awkward.MatchString(name):
		return "{{ " + jinja.TextLiteral(name) + " | identifier }}"
	}
	return quote.Name(name)
}

// Table spells a table in the same way.
func (k Keywords) Table(t Table) string {
	if len(t.Path) == 1 && strings.Contains(t.Path[0], "/") && !Awkward.MatchString(t.Path[0]) {
		return quote.Text(t.Path[0])
	}
	parts := make([]string, len(t.Path))
	for i, part := range t.Path {
		parts[i] = k.Identifier(part)
	}
	return strings.Join(parts, ".")
}

// Setting is a setting that gives exactly this text, though Jinja expands it.
func Setting(text string) string {
	if jinja.Has(text) {
		return "{{ " + jinja.TextLiteral(text) + " }}"
	}
	return text
}

// Apart pads a replacement that would otherwise run into the text beside it.
func Apart(text string, start, end int, replacement string) string {
	if start > 0 && joining.MatchString(text[start-1:start]) {
		replacement = " " + replacement
	}
	if end < len(text) && (joining.MatchString(text[end:end+1]) || strings.HasPrefix(text[end:], "{{")) {
		replacement += " "
	}
	return replacement
}
