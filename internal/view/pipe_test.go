package view

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"penstock/internal/chart"
	"penstock/internal/diag"
	"penstock/internal/sample"
	"penstock/internal/tabular"
)

var orders = []tabular.Column{
	{Name: "region", Type: "VARCHAR"}, {Name: "qty", Type: "INTEGER"}, {Name: "unit price", Type: "DOUBLE"}, {Name: "day", Type: "DATE"},
	{Name: "at", Type: "TIMESTAMP"}, {Name: "paid", Type: "BOOLEAN"}, {Name: "wait", Type: "INTERVAL"}, {Name: "É", Type: "VARCHAR"}, {Name: "é", Type: "VARCHAR"},
}

var whole = View{
	Source:  "orders",
	Params:  map[string][]string{"shop": {"King's"}, "years": {"2024", "2025"}, "unset": {}},
	Fields:  []Field{{"net", `qty * "unit price"`}, {"big", "qty > 9"}, {"tax", "round(net / 4, 2)"}},
	Filters: []Filter{{"Region", "in", []string{"North", "{{"}}, {"at", "at_most", []string{"2025-03-01"}}, {"qty", "not_equals", []string{"+3.0"}}},
	Pivot:   &Pivot{Rows: []string{"region"}, Columns: []string{"paid", "day"}, Values: []string{"unit price"}, Function: "average"},
	Sort:    []sample.Order{{Column: "true_2025-01-01", Descending: true}},
}

const wholeText = `nodes:
  - chosen:
      sql: SELECT * FROM orders(shop := 'King''s', years := ['2024', '2025'])
  - computed:
      compute:
        columns:
          net: qty * "unit price"
          big: qty > 9
  - computed_2:
      compute:
        columns:
          tax: round(net / 4, 2)
  - filtered:
      filter: |-
        region IN ('North', {{ '{{' }})
        AND "at"::DATE <= '2025-03-01'
        AND qty IS DISTINCT FROM 3
  - pivoted:
      pivot:
        by: region
        column: [paid, day]
        measures: {unit price: avg("unit price")}
  - sorted:
      sort: [true_2025-01-01 desc, region]
`

func filtered(column, operator string, values ...string) View {
	return View{Source: "orders", Filters: []Filter{{Column: "qty", Operator: "is_not_null"}, {column, operator, values}}}
}

func pivoted(p Pivot, sort ...sample.Order) View {
	return View{Source: "orders", Pivot: &p, Sort: sort}
}

func TestAViewHasOnlyTheNodesThatItNeeds(t *testing.T) {
	for want, v := range map[string]View{
		wholeText: whole,
		"nodes:\n  - all_rows:\n      sql: SELECT * FROM \"order\"\n":       {Source: "order", Chart: &chart.Chart{Kind: "unfinished"}},
		"nodes:\n  - sorted_2:\n      from: Sorted\n      sort: qty desc\n": {Source: "Sorted", Sort: []sample.Order{{Column: "qty", Descending: true}}},
		`nodes:
  - grouped:
      from: orders
      aggregate:
        by: qty
        measures: {sum_qty: sum(qty)}
  - sorted:
      sort: qty
`: pivoted(Pivot{Rows: []string{"qty"}, Values: []string{"qty"}, Function: "sum"}),
	} {
		if pipe, err := v.Pipe(orders); err != nil || pipe.Text != want {
			t.Errorf("%v\n%s\nwant:\n%s", err, pipe.Text, want)
		}
	}
}

func TestAFaultNamesItsSetting(t *testing.T) {
	long := slices.Repeat([]string{strings.Repeat("x", MaxText)}, MaxValuesText/MaxText+1)
	for want, v := range map[string]View{
		"source: the view has no source":                      {},
		`params: the param "p" cannot hold a NUL`:             {Source: "o", Params: map[string][]string{"p": {"\x00"}}},
		`fields.1: two fields are named "A"`:                  {Source: "o", Fields: []Field{{"a", "1"}, {"A", "2"}}},
		"fields.0: the field has no name":                     {Source: "o", Fields: []Field{{" ", "1"}}},
		"fields.0: the name of the field cannot hold a NUL":   {Source: "o", Fields: []Field{{"a\x00", "1"}}},
		`fields.0: the field "a" has no expression`:           {Source: "o", Fields: []Field{{"a", "\n"}}},
		"fields.0: the expression is longer than the limit":   {Source: "o", Fields: []Field{{"a", long[0] + "x"}}},
		"filters.50: a view has at most 50 filters":           {Source: "o", Filters: make([]Filter, MaxItems+1)},
		"filters.1: a list has at most 1,000 values":          filtered("region", "in", make([]string, MaxValues+1)...),
		"filters.1: the view's values pass the limit":         filtered("region", "in", long...),
		`filters.1: a filter has no operator "like"`:          filtered("region", "like", "a"),
		`filters.1: "between" takes 2 values, not 1`:          filtered("qty", "between", "1"),
		`filters.1: "not in" needs at least one value`:        filtered("qty", "not_in"),
		`filters.1: there is no column "regoin"`:              filtered("regoin", "is_null"),
		`filters.1: column "qty" cannot be compared with "1/`: filtered("qty", "above", "1/2"),
		`filters.1: column "unit price" cannot be compared`:   filtered("unit price", "above", "0x1p2"),
		`filters.1: column "paid" cannot be compared`:         filtered("paid", "equals", "maybe"),
		`filters.1: column "day" cannot be compared`:          filtered("day", "equals", "2025-02-29"),
		`filters.1: column "at" cannot be compared`:           filtered("at", "equals", "2025-03-01T14:30Z"),
		`filters.1: column "wait" cannot be compared`:         filtered("wait", "equals", "2 moons"),
		`filters.1: "10" comes after "9.5"`:                   filtered("qty", "between", "10", "9.5"),
		`filters.1: "b" comes after "a"`:                      filtered("region", "between", "b", "a"),
		`filters.1: "1 month" comes after "29 days"`:          filtered("wait", "between", "1 month", "29 days"),
		`filters.1: "2025-03-02" comes after`:                 filtered("at", "between", "2025-03-02", "2025-03-01T23:59"),
		`pivot: a pivot has no function "median"`:             pivoted(Pivot{Function: "median"}),
		"pivot: the pivot's sum needs a column in Values":     pivoted(Pivot{Function: "sum"}),
		"pivot: the pivot's average needs numbers":            pivoted(Pivot{Function: "average", Values: []string{"day"}}),
		`pivot: column "day" is in both Rows and Columns`:     pivoted(Pivot{Function: "count", Rows: []string{"Day"}, Columns: []string{"day"}}),
		`pivot: column "day" is in Rows twice`:                pivoted(Pivot{Function: "count", Rows: []string{"day", "day"}}),
		`pivot: only its letter case tells column "é"`:        pivoted(Pivot{Function: "count", Rows: []string{"é"}}),
		`sort: the result has no column "qty"`:                pivoted(Pivot{Function: "count"}, sample.Order{Column: "qty"}),
	} {
		_, err := v.Pipe(orders)
		if fault, ok := errors.AsType[*Fault](err); !ok || !strings.HasPrefix(fault.Setting+": "+fault.Message, want) || diag.In(err) == nil {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if fault, ok := errors.AsType[*Fault](View{Source: "o", Chart: &chart.Chart{Kind: "radar"}}.Check()); !ok || fault.Setting != "chart" {
		t.Errorf("a wrong chart gave %v", fault)
	}
}

func TestAPlaceInTheTextLeadsToItsSetting(t *testing.T) {
	pipe, err := whole.Pipe(orders)
	if err != nil {
		t.Fatal(err)
	}
	for word, want := range map[string]string{
		"nodes": "source", "shop": "params", "qty *": "fields.0", "big": "fields.1", "round": "fields.2", "filtered": "filters.0",
		"North": "filters.0", "AND \"at": "filters.1", "DISTINCT": "filters.2", "avg": "pivot", "desc": "sort",
	} {
		before, _, _ := strings.Cut(pipe.Text, word)
		place := diag.Span{File: "p.yaml", Line: strings.Count(before, "\n") + 1, Column: len(before) - strings.LastIndex(before, "\n"), Length: len(word)}
		if fault := pipe.Explain(place.Errorf(diag.Bind, "wrong").Hintf("use a window node")); fault.Setting != want || fault.Render() != "wrong" {
			t.Errorf("%s: got %s: %s, want %s", word, fault.Setting, fault.Render(), want)
		}
	}
}
