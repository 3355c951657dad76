package node

import (
	"fmt"
	"strings"

	"penstock/internal/tabular"
)

// names are the column names in use, in lower case.
type names map[string]bool

func namesOf(columns []column) names {
	taken := names{}
	for _, c := range columns {
		taken[strings.ToLower(c.Name)] = true
	}
	return taken
}

func (t Table) names() names {
	return namesOf(each(t.Columns, func(c tabular.Column) column { return column{Column: c} }))
}

// free takes the name, or else the first of NAME_2, NAME_3 and so on that is not in use.
func (taken names) free(name string) string {
	candidate := name
	for n := 2; taken[strings.ToLower(candidate)]; n++ {
		candidate = fmt.Sprintf("%s_%d", name, n)
	}
	taken[strings.ToLower(candidate)] = true
	return candidate
}

// admit is the one rule for clashes. It names the columns that a node brings in beside those taken:
// each keeps its name if it can, and otherwise gets a number, with a note.
func (b *Builder) admit(taken names, wanted []string) []string {
	admitted := make([]string, len(wanted))
	for i, name := range wanted {
		if !taken[strings.ToLower(name)] {
			admitted[i] = taken.free(name)
		}
	}
	for i, name := range wanted {
		if admitted[i] == "" {
			admitted[i] = taken.free(name)
			b.Note(false, fmt.Sprintf("the name %q is taken, so the new column is %q", name, admitted[i]))
		}
	}
	return admitted
}
