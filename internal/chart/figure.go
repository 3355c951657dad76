package chart

import "penstock/internal/tabular"

// Figure is all that is needed to draw a chart. Each number is text with every digit.
type Figure struct {
	// Period is the one that was used, so it is never "auto". That may also have chosen "hour" or "minute".
	Period string `json:"period,omitempty"`
	Axis   string `json:"axis,omitempty" enum:"category,number,date,timestamp" doc:"What the categories' labels are."`
	// Categories and Series are in the order of drawing. Without an X or a series, they are empty.
	Categories []Label `json:"categories"`
	Series     []Label `json:"series"`
	Points     []Point `json:"points"`
	// Total is the value over all rows, for a KPI, a gauge or a waterfall.
	Total  *string `json:"total,omitempty"`
	Change *Change `json:"change,omitempty"`
	// Table holds the rows for a hand-written spec.
	Table *Table `json:"table,omitempty"`
	// Rows counts those that were read.
	Rows int64 `json:"rows"`
	// LeftOut tells, in sentences, what is not drawn.
	LeftOut []string `json:"left_out"`
	// Empty tells why there is nothing to draw.
	Empty string `json:"empty,omitempty"`
}

// Label names a category or a series. It has no text if it stands for NULL, or for all the others.
// Two labels may read the same, such as long ones that were clipped, so only the index tells them apart.
type Label struct {
	Text  *string `json:"text,omitempty"`
	Other bool    `json:"other,omitempty"`
}

// Point has the indexes of its category and its series, which is 0 if there are none.
// It lacks a number that is NULL, NaN or infinite.
type Point struct {
	Category int     `json:"category"`
	Series   int     `json:"series"`
	Value    *string `json:"value,omitempty"`
	Second   *string `json:"second,omitempty"`
}

// Change compares a KPI's last category with the one before it.
type Change struct {
	From       int    `json:"from"`
	To         int    `json:"to"`
	Difference string `json:"difference"`
	// Share is the difference over the size of the earlier value, unless that is zero.
	Share *float64 `json:"share,omitempty"`
}

// Table is a whole result. A time with a zone is given as the project's clock shows it, and a nested value as JSON.
type Table struct {
	Columns []tabular.Column `json:"columns"`
	Rows    [][]*string      `json:"rows"`
}
