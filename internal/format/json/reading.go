package json

import (
	"fmt"

	"penstock/internal/tabular"
)

// covers reports that a file's Reading has columns. When no file has a record, those are the declared ones.
func (t *table) covers(f *file) bool {
	return f.rows > 0 || t.empty && len(t.columns) > 0
}

func (t *table) readings(files []*file) []tabular.Reading {
	columns := make([]tabular.Column, len(t.columns))
	for i, column := range t.columns {
		columns[i] = tabular.Column{Name: column.name, Type: column.typeName}
	}
	projection, arguments := t.selection()
	readings := make([]tabular.Reading, len(files))
	for i, f := range files {
		r := &readings[i]
		*r = tabular.Reading{Rows: f.rows, Notes: f.notes, Facts: f.facts(), Pinned: f.Options}
		r.Pinned.Records, r.Pinned.Types = showPath(f.path), columns
		if !t.covers(f) {
			continue
		}
		r.Columns, r.Reasons, r.Copied = columns, t.reasons(f), f.copied
		r.Projection, r.Function, r.Arguments = projection, "read_json", arguments+f.arguments()
	}
	return readings
}

func (t *table) reasons(f *file) []tabular.Reason {
	reasons := make([]tabular.Reason, len(t.columns))
	for i, column := range t.columns {
		reasons[i] = tabular.Reason{Value: column.decider.text, Why: column.why}
		if at := column.decider.at; at.input() == f.index {
			reasons[i].Line = at.line()
		}
	}
	return reasons
}

func (f *file) facts() []tabular.Fact {
	facts := append([]tabular.Fact{{Label: "records", Value: f.describeRecords()}}, f.form.Facts()...)
	if f.copied {
		facts = append(facts, tabular.Fact{Label: "read from", Value: "a converted copy"})
	}
	return facts
}

func (f *file) describeRecords() string {
	switch {
	case f.topValues == 0:
		return "none, the file is empty"
	case f.path != "":
		return fmt.Sprintf("those at %q", showPath(f.path))
	case f.spread && f.topValues > 1:
		return fmt.Sprintf("the items of %d arrays", f.topValues)
	case f.spread:
		return "the items of one array"
	case f.topValues == 1:
		return "the whole file is one"
	case f.sharedLines:
		return "one after another"
	}
	return "one on each line"
}
