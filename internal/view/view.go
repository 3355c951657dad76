// Package view describes what the Viewer shows, and writes it as a pipe. That pipe is what gets computed.
package view

import (
	"penstock/internal/chart"
	"penstock/internal/sample"
)

// View is the Viewer's settings, in the order in which they apply. It holds no rows.
type View struct {
	// Source is a source, or the name under which a pipe is shared or published.
	Source  string              `json:"source"`
	Params  map[string][]string `json:"params,omitempty" doc:"For a pipe, each as it was typed."`
	Fields  []Field             `json:"fields,omitempty"`
	Filters []Filter            `json:"filters,omitempty"`
	Pivot   *Pivot              `json:"pivot,omitempty"`
	Sort    []sample.Order      `json:"sort,omitempty"`
	Tab     string              `json:"tab,omitempty" enum:"table,chart"`
	// Chart draws the rows as they are before the pivot.
	Chart *chart.Chart `json:"chart,omitempty"`
}

// Field is a computed column. It may use the fields before it.
type Field struct {
	Name       string `json:"name"`
	Expression string `json:"expression"`
}

// Filter is a condition on a column. Its values are text, and are read as the column's type.
type Filter struct {
	Column   string   `json:"column"`
	Operator string   `json:"operator" enum:"equals,not_equals,above,at_least,below,at_most,between,contains,starts_with,in,not_in,is_null,is_not_null"`
	Values   []string `json:"values,omitempty"`
}

// Pivot aggregates each of the Values for each combination of the Rows and of the Columns.
type Pivot struct {
	Rows    []string `json:"rows,omitempty"`
	Columns []string `json:"columns,omitempty"`
	// Values may be empty for a count, which then counts rows.
	Values   []string `json:"values,omitempty"`
	Function string   `json:"function" enum:"sum,average,minimum,maximum,count"`
	// HideRepeats shows a row label once for each group. Exports keep them all.
	HideRepeats bool `json:"hide_repeats,omitempty"`
}
