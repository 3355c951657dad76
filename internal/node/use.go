package node

import "penstock/internal/spec"

// Use is a node that a template defines.
type Use struct {
	Template *spec.Value
	// Inputs and Params are keyed by the template's names for them.
	Inputs, Params []*spec.Value
}

func init() {
	register(&Kind{
		Field: spec.RecordOf(
			spec.Field{Key: "template", Type: spec.Text, Required: true, Doc: "The name of a file in `templates/`."},
			spec.MapOf("inputs", spec.Name, spec.Table, "A table for each input of the template. The first is `from` by default."),
			spec.MapOf("params", spec.Name, spec.Any, "Values for the template's params."),
		).Shortened("template").Under("use", "Runs a [template](templates.md)."),
		Example: "use: {template: latest, params: {key: order_id}}",
		read: func(_ *spec.Reader, d *Definition) {
			d.Use = &Use{Template: d.Settings.Get("template"), Inputs: d.Settings.Get("inputs").Items, Params: d.Settings.Get("params").Items}
		},
	})
}
