package jinja_test

import (
	"testing"

	"penstock/internal/diag"
	"penstock/internal/jinja"
	"penstock/internal/value"
)

func TestATemplateTellsWhenAValueShapesIt(t *testing.T) {
	for template, shapes := range map[string]bool{
		"{{ x }} IN ({{ x }}) DATE {{ x }} -- {{ x }}":                      false,
		"{% if x is defined and not x is none %}{{ x }}{% endif %}":         false,
		"{% if (x is not defined) or var.x == 'x' %}a{% endif %}":           false,
		"{% if false or x %}a{% elif not x %}b{% endif %}":                  false,
		"{{ 1 if x is defined else 2 }}":                                    false,
		"{% if x > 1 %}a{% endif %}":                                        true,
		"{% if 1 < x %}a{% endif %}":                                        true,
		"{% if (false or x or 1) == 2 %}a{% endif %}":                       true,
		"{% if x is odd %}a{% endif %}":                                     true,
		"{% if false %}{{ x + 1 }}{% endif %}":                              true,
		"{{ x or 1 }}":                                                      true,
		"{{ x | default(1) }}":                                              true,
		"{% set y = x %}{{ y }}":                                            true,
		"{% for i in range(x) %}a{% endfor %}":                              true,
		"{% for i in [1, 2] if i == x %}a{% endfor %}{% if x %}{% endif %}": true,
		"USING SAMPLE {{ x }}":                                              true,
	} {
		origin := &value.Origin{Param: "x", Spec: value.Spec{Type: value.Int}}
		two := value.Value{Spec: origin.Spec, Items: []string{"2"}}
		scope := jinja.Scope{Params: map[string]value.Value{"x": two.From(origin)}, Fixed: map[string]value.Value{"var.x": two}}
		if _, problem := jinja.SQL(diag.Text{Value: template}, scope, jinja.Bindings{}); problem != nil {
			t.Errorf("%s: %v", template, problem)
		} else if origin.Shapes != shapes {
			t.Errorf("%s: shapes is %t", template, origin.Shapes)
		}
	}
}
