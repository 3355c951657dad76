package view

import (
	"regexp"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/jinja"
	"penstock/internal/sample"
	"penstock/internal/tabular"
)

// plainKey is a name that a sort node can tell from the `desc` after it.
var plainKey = regexp.MustCompile(`^.*\S$`)

// directed is a name that a sort node reads as another one and its direction, if there is no such column.
var directed = regexp.MustCompile(`(?i)\s(asc|desc)$`)

func (v View) sortedBy() []string {
	names := make([]string, len(v.Sort))
	for i, order := range v.Sort {
		names[i] = order.Column
	}
	return names
}

// sort breaks ties by a pivot's Rows, which is also all the order that an aggregate gets.
func (d *draft) sort() error {
	orders, blamed := slices.Clone(d.Sort), "sort"
	if p := d.Pivot; p != nil && (len(orders) > 0 || len(p.Columns) == 0) {
		if len(orders) == 0 {
			blamed = "pivot"
		}
		for _, name := range p.Rows {
			if !holds(d.sortedBy(), name) {
				orders = append(orders, sample.Order{Column: name})
			}
		}
	}
	if len(orders) == 0 {
		return nil
	}
	var keys, clauses []string
	plain := true
	for _, order := range orders {
		key, clause := order.Column, jinja.Identifier(order.Column)
		if order.Descending {
			key, clause = key+" desc", clause+" DESC"
		}
		isPlain, problem := d.isClear(order, key)
		if problem != nil {
			return blame("sort", problem)
		}
		keys, clauses, plain = append(keys, key), append(clauses, clause), plain && isPlain
	}
	if plain {
		d.add("sorted", "sort", nameList(keys), blamed)
	} else {
		d.add("sorted", "sql", scalar("SELECT * FROM "+d.input()+" ORDER BY "+strings.Join(clauses, ", ")), blamed)
	}
	return nil
}

// isClear reports whether a sort node can take the key for nothing but this order. It would take
// `price desc` for a column of that name, and the data decides the names of a pivot's columns.
func (d *draft) isClear(order sample.Order, key string) (bool, *diag.Diagnostic) {
	result := d.result()
	column, problem := result.column(order.Column)
	isHeading := problem != nil && d.Pivot != nil && len(d.Pivot.Columns) > 0
	switch {
	case problem != nil && !isHeading:
		return false, diag.Usagef("the result has no column %q to sort by", order.Column).Hintf("sort by another column")
	case isHeading && directed.MatchString(order.Column), !isHeading && result.hidden(column):
		return false, nil
	case !order.Descending:
		return true, nil
	}
	return plainKey.MatchString(order.Column) && !tabular.Has(result.columns, key) && (!isHeading || !d.headingsEndInText()), nil
}

// result has the columns that are known to be there before the sort.
func (d *draft) result() *draft {
	if d.Pivot == nil {
		return d
	}
	known := d.Pivot.Rows
	if len(d.Pivot.Columns) == 0 {
		known = slices.Concat(known, d.Pivot.measures())
	}
	result := &draft{}
	for _, name := range known {
		result.columns = append(result.columns, tabular.Column{Name: name})
	}
	return result
}

func (d *draft) headingsEndInText() bool {
	last, _ := d.column(d.Pivot.Columns[len(d.Pivot.Columns)-1])
	return !last.IsNumber() && !last.Is("DATE") && !last.Is("TIME") && !last.Is("BOOLEAN")
}
