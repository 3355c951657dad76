package node

import (
	"penstock/internal/diag"
	"penstock/internal/format/output"
	"penstock/internal/spec"
)

// Export writes a file, whose extension gives the format.
type Export struct {
	// File is a template.
	File diag.Text
	CSV  output.CSVOptions
	// Sheets has an entry for each input. Only a workbook has several, or names them.
	Sheets []Sheet
}

// Sheet is an input of an export. From is empty for the node before.
type Sheet struct{ Name, From diag.Text }

func init() {
	register(&Kind{
		Field: spec.RecordOf(
			spec.Field{Key: "file", Type: spec.Text, Required: true, Doc: "The path. Its extension gives the format."},
			spec.Field{Key: "delimiter", Type: spec.Text, Doc: "CSV: the separator."},
			spec.Field{Key: "decimal", Type: spec.Choice, Choices: decimalMarks, Doc: "CSV: the decimal mark."},
			spec.Field{Key: "date_format", Type: spec.Text, Doc: "CSV: how dates are written."},
			spec.Field{Key: "bom", Type: spec.Flag, Doc: "CSV: start with a byte order mark."},
			spec.Field{Key: "sheet", Type: spec.Text, Doc: "XLSX: the sheet's name."},
			spec.MapOf("sheets", spec.Text, spec.Table, "XLSX: several sheets, each with its input."),
		).Shortened("file").Under("export", "Writes a file; see [Exports](exports.md). Reading an export reads its input."),
		Example: "export: {file: out/orders.csv}",
		read:    readExport,
	})
}

func readExport(r *spec.Reader, d *Definition) {
	s := d.Settings
	d.Export = &Export{File: s.Get("file").Text, CSV: output.CSVOptions{
		Delimiter:  s.Get("delimiter").Text.Value,
		Decimal:    s.Get("decimal").Text.Value,
		DateFormat: s.Get("date_format").Text.Value,
		BOM:        s.On("bom"),
	}}
	for _, sheet := range s.Get("sheets").Items {
		d.Export.Sheets = append(d.Export.Sheets, Sheet{Name: sheet.Key, From: sheet.Text})
	}
	if len(d.Export.Sheets) == 0 {
		d.Export.Sheets = []Sheet{{Name: s.Get("sheet").Text, From: d.From}}
	} else if s.Has("sheet") || d.From.Value != "" {
		r.Errorf(s.Get("sheets").Key, "\"sheets\" names each sheet and its input, so it goes without \"sheet\" and \"from\"")
	}
}
