package jinja

import (
	"strings"
	"testing"

	"penstock/internal/diag"
	"penstock/internal/value"
)

const secret = "x'); DROP TABLE \"t\" -- \n"

func scope(param string) Scope {
	text := func(items ...string) value.Value {
		return value.Value{Spec: value.Spec{Type: value.String, List: len(items) > 1}, Items: items}
	}
	return Scope{
		Params: map[string]value.Value{"p": text(param), "ps": text(param, "b"), "absent": value.Spec{Type: value.Date}.Null()},
		Fixed:  map[string]value.Value{"var.c": text(`a"b`), "var.cs": text("a", "b")},
		Tables: map[string]string{"output": "out"},
	}
}

func TestExpansion(t *testing.T) {
	for template, want := range map[string]string{
		`{{ p }} {{ p | upper }}`:              `(CAST('it''s' AS VARCHAR)) (CAST('IT''S' AS VARCHAR))`,
		`{{ absent }}`:                         `(CAST(NULL AS DATE))`,
		`{{ 2 ** 40 // 1 }}`:                   `(CAST('1099511627776' AS BIGINT))`,
		`{{ 1 if p == "x" else 2 }}`:           `(CAST('2' AS INTEGER))`,
		`{{ absent | default("z") }}`:          `(CAST('z' AS VARCHAR))`,
		`x IN ({{ [1, 2] }})`:                  `x IN (SELECT unnest(CAST(CAST(['1', '2'] AS VARCHAR[]) AS BIGINT[])))`,
		`{{ var.c | identifier }}{{ output }}`: `"a""b" "out"`,
		`{% if absent is defined %}a{% elif absent %}b{% else %}c{% endif %}{# d #}`:               `c`,
		`{% for c in var.cs %}{{ c | identifier }}{% if not loop.last %}, {% endif %}{% endfor %}`: `"a", "b"`,
		`{% for i in range(1, 3) -%}  -- @test t{{ i }} {{ p }}` + "\n" + `{% endfor %}`:           "-- @test t1 \n-- @test t2 \n",
		`'5.滑' {{ "5.é" }}`:         `'5.滑' (CAST('5.é' AS VARCHAR))`,
		`{% set p = 1 %}{{ p }}`:    `(CAST('1' AS INTEGER))`,
		`{'a': {'b': 1}} {{ 1.5 }}`: `{'a': {'b': 1}} (CAST('1.5' AS DOUBLE))`,
	} {
		bindings := Bindings{}
		sql, problem := SQL(diag.Argument("t", template), scope("it's"), bindings)
		if got := bindings.Inline(sql.Value); problem != nil || got != want {
			t.Errorf("%s\n got %s (%v)\nwant %s", template, got, problem, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for template, want := range map[string]string{
		`'{{ p }}'`:                                "inside a SQL string",
		`$$ {{ p }} $$`:                            "inside a SQL string",
		`"{{ var.c }}"`:                            "inside a quoted name",
		`{{ p | identifier }}`:                     "cannot become a name",
		`{{ ("a" ~ p) | identifier }}`:             "cannot become a name",
		`{{ var[p] | default("a") | identifier }}`: "cannot become a name",
		`{% for x in ps %}{{ x | identifier }}{% endfor %}`:                                  "cannot become a name",
		`{% set a = p %}{% set b = [a | identifier] %}{{ b[0] }}`:                            "cannot become a name",
		`{% set a = ["x"] %}{% set b = a %}{% set c = a.append(p) %}{{ b[0] | identifier }}`: "cannot become a name",
		`{% set a %}{{ p }}{% endset %}`:                                                     "expected {% set NAME = VALUE %}",
		`{% include "penstock.yaml" %}`:                                                      "not available",
		`{% filter upper %}a{% endfilter %}`:                                                 "not available",
		`{% if false %}{{ typo }}{% endif %}`:                                                "not a param or a variable",
		`{{ p`:                                                                               "invalid template",
		`{{ 15.滑 }}`:                                                                         "followed by a dot",
		`{{ p | nonsense }}`:                                                                 "nonsense",
		`{% for i in range(1000000000) %}{% endfor %}`:                                       "limit",
		`{% for i in range(9999) %}{% for j in range(9999) %}{% endfor %}{% endfor %}`: "limit",
	} {
		if sql, problem := SQL(diag.Argument("t", template), scope("it's"), Bindings{}); problem == nil || !strings.Contains(problem.Message, want) {
			t.Errorf("%s gives %q and %v, want %q", template, sql.Value, problem, want)
		}
	}
}

// Whatever the template does with a param, none of its text reaches the SQL.
func FuzzParamsNeverBecomeSQL(f *testing.F) {
	for _, seed := range []string{
		`SELECT {{ p }}, {{ p | safe }} -- {{ p }}`, `{% for x in ps %}/* {{ x }} */ {{ x | lower }}{% endfor %}`,
		`{% set y = p %}{{ y | identifier }}`, `{% raw %}{{ p }}{% endraw %} DATE {{ p }} SAMPLE {{ p }}`, `{{ p.upper() if p else ps }}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, template string) {
		if len(template) > 500 || strings.Contains(strings.ToUpper(template), "DROP") {
			t.Skip()
		}
		if sql, _ := SQL(diag.Argument("t", template), scope(secret), Bindings{}); strings.Contains(strings.ToUpper(sql.Value), "DROP") {
			t.Fatalf("the param is in %q", sql.Value)
		}
	})
}
