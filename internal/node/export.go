package node

import (
	"penstock/internal/diag"
	"penstock/internal/yamldoc"
)

// Export writes its input to a file, whose extension gives the format.
type Export struct {
	// File is a template.
	File diag.Text
}

func init() {
	kinds["export"] = Kind{ReadsFrom: true, Read: func(r *yamldoc.Reader, config yamldoc.Value, into *Definition) {
		before := len(r.Problems)
		into.Export = &Export{File: r.Text(r.Record(config, []string{"file"})["file"])}
		if !config.IsMap() && len(r.Problems) > before {
			r.Problems[before].Hintf("write it as `export: {file: out/%s.csv}`", into.Name.Value)
		}
	}}
}
