package node

import (
	"penstock/internal/diag"
	"penstock/internal/format/output"
	"penstock/internal/yamldoc"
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

func init() { kinds["export"] = Kind{ReadsFrom: true, Read: readExport} }

func readExport(r *yamldoc.Reader, config yamldoc.Value, into *Definition) {
	before := len(r.Problems)
	fields := r.Record(config, []string{"file"}, "delimiter", "decimal", "date_format", "bom", "sheet", "sheets")
	if !config.IsMap() && len(r.Problems) > before {
		r.Problems[before].Hintf("write it as `export: {file: out/%s.csv}`", into.Name.Value)
	}
	export := &Export{File: r.Text(fields["file"]), CSV: output.CSVOptions{
		Delimiter:  r.Text(fields["delimiter"]).Value,
		Decimal:    r.Choice(fields["decimal"], ".", ","),
		DateFormat: r.Text(fields["date_format"]).Value,
		BOM:        r.Bool(fields["bom"]),
	}}
	for _, sheet := range r.Entries(fields["sheets"]) {
		if !sheet.Given() {
			r.Errorf(sheet.Key, "sheet %q needs the name of a node", sheet.Key.Value)
		}
		export.Sheets = append(export.Sheets, Sheet{Name: sheet.Key, From: r.Text(sheet)})
	}
	if len(export.Sheets) == 0 {
		export.Sheets = []Sheet{{Name: r.Text(fields["sheet"]), From: into.From}}
	} else if fields.Has("sheet") || into.From.Value != "" {
		r.Errorf(fields["sheets"].Key, "\"sheets\" names each sheet and its input, so it goes without \"sheet\" and \"from\"")
	}
	into.Export = export
}
