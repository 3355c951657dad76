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

var joining = regexp.MustCompile(`^[\pL\d_'"$]$`)

// SQL spells the table as SQL that Jinja has still to expand.
func (t Table) SQL() string {
	if len(t.Path) == 1 && strings.Contains(t.Path[0], "/") && !jinja.Awkward(t.Path[0]) {
		return quote.Text(t.Path[0])
	}
	parts := make([]string, len(t.Path))
	for i, part := range t.Path {
		parts[i] = jinja.Identifier(part)
	}
	return strings.Join(parts, ".")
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
