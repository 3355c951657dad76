package source

import (
	"fmt"
	"strings"

	"penstock/internal/quote"
	"penstock/internal/tabular"
)

// FileColumn holds the path of each row's file. A pattern has it only for SQL that names it.
const FileColumn = "_file"

// maxNotes bounds what the files of one pattern add to a log. `penstock inspect` shows any file's own.
const maxNotes = 20

// combine matches the parts' columns by name, and gathers their notes.
func (t *Table) combine() {
	having, withRows := map[string]int{}, 0
	var warnings, notes []Note
	for _, part := range t.Parts {
		for _, column := range part.Columns {
			if _, seen := having[column.Name]; !seen {
				t.Columns, having[column.Name] = append(t.Columns, column), 0
			}
			if part.Rows > 0 {
				having[column.Name]++
			}
		}
		if t.Rows += part.Rows; part.Rows > 0 {
			withRows++
		}
		for _, note := range part.Notes {
			if note.Warning || len(t.Parts) == 1 {
				warnings = append(warnings, Note{part.Shown, note})
			} else {
				notes = append(notes, Note{part.Shown, note})
			}
		}
	}
	for _, column := range t.Columns {
		if lacking := withRows - having[column.Name]; lacking > 0 {
			t.Notes = append(t.Notes, Note{t.firstWithout(column.Name), tabular.Note{Warning: true,
				Message: fmt.Sprintf("column %q is missing from %d of the %d files, and is NULL in their rows", column.Name, lacking, withRows)}})
		}
	}
	all := append(warnings, notes...) //nolint:gocritic // warnings is not used again
	if len(t.Parts) > 1 && len(all) > maxNotes {
		rest := Note{all[maxNotes].File, tabular.Note{Warning: all[maxNotes].Warning, Message: fmt.Sprintf("%d more notes, from this file on, are left out", len(all)-maxNotes)}}
		all = append(all[:maxNotes], rest)
	}
	t.Notes = append(t.Notes, all...)
}

func (t *Table) firstWithout(name string) string {
	for _, part := range t.Parts {
		if part.Rows > 0 && !tabular.Has(part.Columns, name) {
			return part.Shown
		}
	}
	return ""
}

// Select gives the rows of all the files in order, and with FileColumn if that is asked for.
// Neighbours that are read alike share one scan.
func (t *Table) Select(withFile bool) string {
	if t.Reader != nil {
		return t.kept
	}
	var scans []string
	var group []Part
	flush := func() {
		if len(group) > 0 {
			scans, group = append(scans, scan(group, withFile)), nil
		}
	}
	for _, part := range t.Parts {
		if part.Rows == 0 {
			continue
		}
		if len(group) > 0 && !alike(group[0].Reading, part.Reading) {
			flush()
		}
		group = append(group, part)
	}
	flush()
	if len(t.Parts) == 1 && len(scans) == 1 {
		return scans[0]
	}
	// An empty first branch fixes the order of the columns, and brings those that no row has.
	var nulls []string
	for _, column := range t.Columns {
		nulls = append(nulls, "CAST(NULL AS "+column.Type+") AS "+quote.Name(column.Name))
	}
	if withFile {
		nulls = append(nulls, "CAST(NULL AS VARCHAR) AS "+FileColumn)
	}
	return strings.Join(append([]string{"SELECT " + strings.Join(nulls, ", ") + " WHERE false"}, scans...), "\nUNION ALL BY NAME ")
}

func alike(a, b tabular.Reading) bool {
	return a.Projection == b.Projection && a.Function == b.Function && a.Arguments == b.Arguments
}

func scan(group []Part, withFile bool) string {
	var paths, shown []string
	for _, part := range group {
		paths, shown = append(paths, part.path), append(shown, part.Shown)
	}
	projection, arguments := group[0].Projection, group[0].Arguments
	switch {
	case withFile && len(group) == 1:
		projection += ", " + quote.Text(shown[0]) + " AS " + FileColumn
	case withFile:
		// Naming the column keeps it apart from one in the data that is called filename.
		arguments += ", filename = " + quote.Text(FileColumn)
		projection += fmt.Sprintf(", map([%s], [%s])[%s] AS %[3]s", quote.List(paths, quote.Text), quote.List(shown, quote.Text), FileColumn)
	}
	patterns := quote.List(paths, func(path string) string { return quote.Text(quote.Unglob(path)) })
	return fmt.Sprintf("SELECT %s FROM %s([%s]%s)", projection, group[0].Function, patterns, arguments)
}
