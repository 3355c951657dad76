package plan

import (
	"penstock/internal/jinja"
	"penstock/internal/sqlast"
	"penstock/internal/value"
)

// PassedOn gives an argument the origin of the param that it was written as.
func PassedOn(v value.Value, written *sqlast.Constant, values jinja.Bindings) value.Value {
	for _, item := range written.Items {
		values[item.Param].Value.Consult()
	}
	return v.From(values[written.Param].Value.Origin)
}
