package chart

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"
)

// fault is a misfit's message and hint, or "" for no error.
func fault(t tester, err error) string {
	t.Helper()
	if m, ok := errors.AsType[*Misfit](err); ok {
		return m.Message + "; " + m.Hint
	}
	check(t, err)
	return ""
}

func TestAChartsFaultsAreMisfits(t *testing.T) {
	table := create(t, open(t), "SELECT 'a' AS region, 1 AS amount, [1] AS list, [DATE '2024-01-01'] AS days")
	for text, want := range map[string]string{
		`{}`:                         "needs a kind",
		`{"kind":"bras"}`:            `did you mean "bars"`,
		`{"kind":"bars"}`:            `needs "x"`,
		`{"kind":"heatmap","x":"a"}`: `needs "series"`,
		`{"kind":"bullet","second":{"column":"a"}}`:                                 `needs "second"`,
		`{"kind":"kpi","second":{"column":"a"}}`:                                    `does not use "second"`,
		`{"kind":"pie","x":"a","series":"b"}`:                                       `does not use "series"`,
		`{"kind":"lines","x":"a","top":3}`:                                          `does not use "top"`,
		`{"kind":"gauge","x":"a"}`:                                                  `does not use "x"`,
		`{"kind":"kpi","target":0}`:                                                 `does not use "target"`,
		`{"kind":"kpi","period":"day"}`:                                             `period needs "x"`,
		`{"kind":"bullet","second":{"function":"count"},"top":3}`:                   `top needs "x"`,
		`{"kind":"kpi","x":"a","period":"hour"}`:                                    `period cannot be "hour"`,
		`{"kind":"kpi","x":"a","period":"mnth"}`:                                    `did you mean "month"`,
		`{"kind":"bars","x":"a","top":201}`:                                         "from 1 to 200",
		`{"kind":"bars","x":"a","top":-1}`:                                          "from 1 to 200",
		`{"kind":"gauge","min":5,"max":5}`:                                          "is not below its max",
		`{"kind":"kpi","value":{"function":"sum"}}`:                                 "sum needs a column",
		`{"kind":"bullet","second":{"function":"medain"}}`:                          `did you mean "median"`,
		`{"kind":"waterfall","x":"a","value":{"function":"distinct","column":"a"}}`: "use count or sum",
		`{"kind":"bars","spec":{}}`:                                                 `does not use "kind"`,
		`{"value":{"function":"count"},"spec":{}}`:                                  `does not use "value"`,
		`{"top":3,"spec":{}}`:                                                       `does not use "top"`,
		`{"kind":"bars","x":"regoin"}`:                                              `did you mean "region"`,
		`{"kind":"bars","x":"region","series":"amont"}`:                             `did you mean "amount"`,
		`{"kind":"bullet","second":{"function":"count","column":"amont"}}`:          `did you mean "amount"`,
		`{"kind":"kpi","value":{"function":"maximum","column":"region"}}`:           "use count or distinct",
		`{"kind":"kpi","value":{"function":"sum","column":"list"}}`:                 "needs numbers",
		`{"kind":"kpi","x":"days","period":"auto"}`:                                 "a period needs dates",
	} {
		var c Chart
		check(t, json.Unmarshal([]byte(text), &c))
		if _, err := Draw(t.Context(), table, c); !strings.Contains(fault(t, err), want) {
			t.Errorf("%s: %q", text, fault(t, err))
		}
	}
}

func TestTheAPIOffersWhatIsKnown(t *testing.T) {
	for _, c := range []struct {
		of    reflect.Type
		field string
		known []string
	}{
		{reflect.TypeFor[Chart](), "Kind", names(kinds)},
		{reflect.TypeFor[Chart](), "Period", append([]string{auto}, names(calendar)...)},
		{reflect.TypeFor[Measure](), "Function", names(functions)},
	} {
		if field, _ := c.of.FieldByName(c.field); field.Tag.Get("enum") != strings.Join(c.known, ",") {
			t.Errorf("%s offers %s, not %v", c.field, field.Tag.Get("enum"), c.known)
		}
	}
}
