package view

import (
	"cmp"
	"maps"
	"slices"

	"penstock/internal/diag"
	"penstock/internal/jinja"
	"penstock/internal/yamldoc"
)

// aggregates holds the SQL for each function of a pivot.
var aggregates = map[string]string{"sum": "sum", "average": "avg", "minimum": "min", "maximum": "max", "count": "count"}

func (p *Pivot) check() *diag.Diagnostic {
	if p == nil {
		return nil
	}
	switch both := slices.IndexFunc(p.Columns, func(name string) bool { return holds(p.Rows, name) }); {
	case aggregates[p.Function] == "":
		return diag.Usagef("a pivot has no function %q", p.Function).Suggest(p.Function, slices.Sorted(maps.Keys(aggregates)))
	case len(p.Values) == 0 && p.Function != "count":
		return diag.Usagef("the pivot's %s needs a column in Values", p.Function).Hintf("choose one, or count the rows")
	case both >= 0:
		return diag.Usagef("column %q is in both Rows and Columns", p.Columns[both]).Hintf("remove it from one of them")
	}
	return cmp.Or(checkColumns(p.Rows, "Rows"), checkColumns(p.Columns, "Columns"), checkColumns(p.Values, "Values"))
}

// pivot is an aggregate if nothing makes columns.
func (d *draft) pivot() error {
	p := d.Pivot
	if p == nil {
		return nil
	}
	if problem := d.checkPivotFits(); problem != nil {
		return blame("pivot", problem)
	}
	settings := mapping()
	if settings.Tall = true; len(p.Rows) > 0 {
		settings.Items = append(settings.Items, nameList(p.Rows).Under("by"))
	}
	if len(p.Columns) > 0 {
		settings.Items = append(settings.Items, nameList(p.Columns).Under("column"))
	}
	measures := mapping().Under("measures")
	for i, name := range p.measures() {
		argument := "*"
		if len(p.Values) > 0 {
			column, _ := d.column(p.Values[i])
			argument = jinja.Identifier(column.Name)
		}
		measures.Items = append(measures.Items, scalar(aggregates[p.Function]+"("+argument+")").Under(jinja.Verbatim(name)))
	}
	if settings.Items = append(settings.Items, measures); len(p.Columns) == 0 {
		d.add("grouped", "aggregate", settings, "pivot")
		return nil
	}
	if p.Function == "count" {
		settings.Items = append(settings.Items, &yamldoc.Tree{Kind: yamldoc.Scalar, Key: "fill", Text: "0", Typed: true})
	}
	d.add("pivoted", "pivot", settings, "pivot")
	return nil
}

func (d *draft) checkPivotFits() *diag.Diagnostic {
	p := d.Pivot
	for i, name := range slices.Concat(p.Values, p.Rows, p.Columns) {
		column, problem := d.column(name)
		switch isValue := i < len(p.Values); {
		case problem != nil:
			return problem
		case isValue && (p.Function == "sum" || p.Function == "average") && !column.IsNumber():
			return diag.Usagef("the pivot's %s needs numbers, and column %q holds none", p.Function, name).Hintf("choose another column, or another function")
		case !isValue && d.hidden(column):
			return diag.Usagef("only its letter case tells column %q from another", name).Hintf("copy it to a field with a name of its own, and use that")
		}
	}
	return nil
}

// measures names the values. Under Columns they only end the headings, and elsewhere they stand beside the Rows.
func (p *Pivot) measures() []string {
	if len(p.Values) == 0 {
		return []string{free("count", p.Rows)}
	} else if len(p.Columns) > 0 {
		return p.Values
	}
	taken := slices.Clone(p.Rows)
	for _, name := range p.Values {
		taken = append(taken, free(p.Function+"_"+name, taken))
	}
	return taken[len(p.Rows):]
}
