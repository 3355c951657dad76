package workspace

import (
	"penstock/internal/plan"
	"penstock/internal/tabular"
)

// Reading is an inspection as people are shown it.
type Reading struct {
	Source  string         `json:"source"`
	Format  string         `json:"format"`
	Files   int            `json:"files"`
	Rows    int64          `json:"rows"`
	Layout  []tabular.Fact `json:"layout"`
	Columns []ReadColumn   `json:"columns"`
	Notes   []Remark       `json:"notes"`
}

// ReadColumn is a column with what decided its type.
type ReadColumn struct {
	tabular.Column
	tabular.Reason
}

// Remark is a note or a warning about a file.
type Remark struct {
	Level   string `json:"level"`
	Message string `json:"message"`
}

// Begin announces work that may take long, as in compute.Monitor.
type Begin func(label string) (progress func(share float64), end func())

// remarks holds notes back, since they are part of an inspection.
type remarks struct {
	begin Begin
	all   []Remark
}

func (r *remarks) Begin(label string) (func(float64), func()) { return r.begin(label) }

func (r *remarks) Note(_ *plan.Step, warning bool, message string) {
	remark := Remark{"note", message}
	if warning {
		remark.Level = "warning"
	}
	r.all = append(r.all, remark)
}

// Describe takes the layout from the first file that has rows, and each reason from the first that has the column.
func (found Inspection) Describe() Reading {
	table := found.Table
	shown := Reading{Source: found.Source.Shown, Format: table.Format, Files: len(table.Parts), Rows: table.Rows, Notes: found.notes, Layout: []tabular.Fact{}}
	reasons := map[string]tabular.Reason{}
	for _, part := range table.Parts {
		if len(shown.Layout) == 0 && (part.Rows > 0 || table.Rows == 0) {
			if shown.Files > 1 {
				shown.Layout = append(shown.Layout, tabular.Fact{Label: "first file", Value: part.Shown})
			}
			shown.Layout = append(shown.Layout, part.Facts...)
		}
		for i, reason := range part.Reasons {
			if name := part.Columns[i].Name; reasons[name].Why == "" {
				reasons[name] = reason
			}
		}
	}
	for _, column := range table.Columns {
		shown.Columns = append(shown.Columns, ReadColumn{column, reasons[column.Name]})
	}
	return shown
}
