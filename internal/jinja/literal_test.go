package jinja

import (
	"reflect"
	"testing"

	"penstock/internal/diag"
	"penstock/internal/value"
)

func TestALiteralEvaluatesToItsValue(t *testing.T) {
	for kind, items := range map[value.Type][]string{
		value.String:  {"", "it's", `"q"`, `a\`, `\'`, `\"`, `\n`, "a\r\nb", "{{ x }} {% y %} {# z", "é\u00a0日", "1.é"},
		value.Int:     {"0", "-5", "9223372036854775807"},
		value.Float:   {"2", "-0.1", "1e+21", "1.5e-09"},
		value.Boolean: {"true", "false"},
	} {
		wanted := []value.Value{{Spec: value.Spec{Type: kind, List: true}, Items: items}}
		for _, item := range items {
			wanted = append(wanted, value.Value{Spec: value.Spec{Type: kind}, Items: []string{item}})
		}
		for _, want := range wanted {
			got, problem := Evaluate(diag.Text{Value: "{{ " + Literal(want) + " }}"}, Scope{})
			if problem != nil || !reflect.DeepEqual(got.Value, want) {
				t.Errorf("%s gave %+v, %v; want %+v", Literal(want), got.Value, problem, want)
			}
		}
	}
}
