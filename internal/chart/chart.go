// Package chart describes a chart, and works out its numbers from all the rows of a table.
package chart

import "encoding/json"

// Chart is what a user chooses. It is stored in charts.json and in saved views.
// It has a Kind, or else a Spec and nothing more.
type Chart struct {
	Kind string `json:"kind,omitempty" enum:"bars,lines,area,pie,treemap,scatter,bars_line,waterfall,funnel,heatmap,kpi,gauge,bullet"`
	// X makes the categories: a scatter's groups, and a KPI's trend.
	X string `json:"x,omitempty"`
	// Period groups an X of dates. Without one, each value stands alone.
	Period string `json:"period,omitempty" enum:"auto,day,week,month,quarter,year"`
	// Series splits the categories, and makes the rows of a heatmap.
	Series string  `json:"series,omitempty"`
	Value  Measure `json:"value,omitzero" required:"false"`
	// Second is the line over bars, a scatter's horizontal axis, or a bullet's target.
	Second Measure `json:"second,omitzero" required:"false"`
	// Top is how many categories are kept, where the kind lets the user choose.
	Top int `json:"top,omitempty"`
	// Min, Max and Target are a gauge's.
	Min    *float64 `json:"min,omitempty"`
	Max    *float64 `json:"max,omitempty"`
	Target *float64 `json:"target,omitempty"`
	// Spec is hand-written Vega-Lite, which is given the whole result.
	Spec json.RawMessage `json:"spec,omitempty"`
}

// Measure is an aggregate of a column. The zero Measure counts rows.
type Measure struct {
	Function string `json:"function,omitempty" enum:"count,sum,average,minimum,maximum,median,distinct"`
	Column   string `json:"column,omitempty"`
}
