package infer

import (
	"fmt"
	"slices"
	"strings"

	"penstock/internal/tabular"
)

// Names turns the cells of a header into names that SQL can tell apart, and notes each change.
// An empty cell gets the name of its position, with no note, since its column may yet be dropped.
func Names(header []string, line int64) ([]string, []tabular.Note) {
	var notes []tabular.Note
	names := make([]string, len(header))
	written, taken := map[string]bool{}, map[string]bool{}
	for i, cell := range header {
		names[i] = strings.TrimSpace(cell)
		written[strings.ToLower(names[i])] = true
		if names[i] != cell && names[i] != "" && notes == nil {
			notes = append(notes, tabular.Note{Line: line, Message: fmt.Sprintf("removed the spaces around column names such as %q", cell)})
		}
	}
	nextSuffix := map[string]int{}
	for i, name := range names {
		base := name
		if name == "" {
			base = fmt.Sprintf("column%d", i+1)
		}
		key := strings.ToLower(base)
		unique := base
		for lower := key; taken[lower] || unique != name && written[lower]; lower = strings.ToLower(unique) {
			nextSuffix[key]++
			unique = fmt.Sprintf("%s_%d", base, nextSuffix[key]+1)
		}
		names[i], taken[strings.ToLower(unique)] = unique, true
		if name != "" && unique != name {
			notes = append(notes, tabular.Note{Line: line, Message: fmt.Sprintf("column %d repeats the name %q, and is called %q", i+1, name, unique)})
		}
	}
	return names, notes
}

// DeclaredTypes gives each name its declared type, or "". A fault is a *tabular.Error.
func DeclaredTypes(names []string, declared []tabular.Column) ([]string, error) {
	for _, column := range declared {
		if indexOfName(names, column.Name) < 0 {
			return nil, &tabular.Error{
				Message: fmt.Sprintf("column %q is declared, but is not in the file", column.Name),
				Hint:    fmt.Sprintf("correct the name under `columns`; the file has %.300s", strings.Join(names, ", ")),
			}
		}
	}
	return TypesOf(names, declared), nil
}

// TypesOf is DeclaredTypes for one file of several, which need not have every declared column.
func TypesOf(names []string, declared []tabular.Column) []string {
	types := make([]string, len(names))
	for _, column := range declared {
		if i := indexOfName(names, column.Name); i >= 0 {
			types[i] = column.Type
		}
	}
	return types
}

func indexOfName(names []string, name string) int {
	return slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}
