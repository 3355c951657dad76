package view

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/jinja"
	"penstock/internal/project"
	"penstock/internal/quote"
	"penstock/internal/sample"
	"penstock/internal/sqltext"
	"penstock/internal/tabular"
	"penstock/internal/yamldoc"
)

// Pipe is a view as the YAML of a pipe, whose last node gives the view's rows.
type Pipe struct {
	Text  string
	steps []step
}

// step is one node.
type step struct {
	name, kind string
	settings   *yamldoc.Tree
	// blamed is the view's setting behind the node, or behind each of its fields or conditions.
	blamed []string
}

// draft is a pipe that is being written.
type draft struct {
	View
	columns []tabular.Column
	steps   []step
}

// NeedsColumns reports whether the pipe depends on the names and types of the columns.
func (v View) NeedsColumns() bool { return len(v.Filters) > 0 || v.Pivot != nil || len(v.Sort) > 0 }

// Pipe writes the view. The columns are those of the source with the computed fields, and may be
// nil unless the view NeedsColumns. The source has the declared params. The error is a *Fault.
func (v View) Pipe(columns []tabular.Column, declared ...project.Declaration) (Pipe, error) {
	v.Tab, v.Chart = "", nil // a chart that is half set up must not hide the rows
	if err := v.Check(); err != nil {
		return Pipe{}, err
	}
	d := &draft{View: v, columns: columns}
	d.call(declared)
	d.compute()
	d.showStates()
	for _, stage := range []func() error{d.filter, d.pivot, d.sort} {
		if err := stage(); err != nil {
			return Pipe{}, err
		}
	}
	if len(d.steps) == 0 {
		d.add("all_rows", "sql", scalar("SELECT * FROM "+d.input()), "source")
	}
	return d.write()
}

// add names a node so that it hides neither the source nor another node.
func (d *draft) add(name, kind string, settings *yamldoc.Tree, blamed ...string) {
	taken := []string{d.Source}
	for _, s := range d.steps {
		taken = append(taken, s.name)
	}
	d.steps = append(d.steps, step{free(name, taken), kind, settings, blamed})
}

// free is the name, or else the first of NAME_2, NAME_3 and so on that is not taken.
func free(name string, taken []string) string {
	candidate := name
	for n := 2; holds(taken, candidate); n++ {
		candidate = fmt.Sprintf("%s_%d", name, n)
	}
	return candidate
}

// input is what the next node reads, as SQL.
func (d *draft) input() string {
	if len(d.steps) == 0 {
		return jinja.Identifier(d.Source)
	}
	return d.steps[len(d.steps)-1].name
}

// call passes the params. One with no value keeps its default.
func (d *draft) call(declared []project.Declaration) {
	var arguments []string
	for _, name := range slices.Sorted(maps.Keys(d.Params)) {
		declaration, _ := project.Find(declared, name)
		if values := declaration.Unpack(d.Params[name]); len(values) != 1 && len(d.Params[name]) > 0 {
			arguments = append(arguments, jinja.Identifier(name)+" := ["+quote.List(values, literal)+"]")
		} else if len(values) == 1 {
			arguments = append(arguments, jinja.Identifier(name)+" := "+literal(values[0]))
		}
	}
	if len(arguments) > 0 {
		d.add("chosen", "sql", scalar(fmt.Sprintf("SELECT * FROM %s(%s)", d.input(), strings.Join(arguments, ", "))), "params")
	}
}

// compute starts another node for a field that uses one before it. A field may replace a column of
// the source, and within one node its name would still mean that column.
func (d *draft) compute() {
	for next := 0; next < len(d.Fields); {
		columns := &yamldoc.Tree{Kind: yamldoc.Map, Key: "columns", Tall: true}
		var names, blamed []string
		for ; next < len(d.Fields) && !d.Fields[next].mayUse(names); next++ {
			f := d.Fields[next]
			expression := &yamldoc.Tree{Kind: yamldoc.Scalar, Key: jinja.Verbatim(f.Name), Text: strings.TrimSpace(f.Expression), Typed: true}
			columns.Items, names, blamed = append(columns.Items, expression), append(names, f.Name), append(blamed, nth("fields", next))
		}
		d.add("computed", "compute", mapping(columns), blamed...)
	}
}

// showStates puts the value of each state in its place, since that is what the user sees, filters and sums.
func (d *draft) showStates() {
	values := &yamldoc.Tree{Kind: yamldoc.Map, Key: "columns", Tall: true}
	for _, c := range d.columns {
		if c.IsState() {
			values.Items = append(values.Items, scalar(c.ShownSQL(jinja.Identifier(c.Name))).Under(jinja.Verbatim(c.Name)))
		}
	}
	if len(values.Items) > 0 {
		d.columns = tabular.Shown(d.columns)
		d.add("state_values", "compute", mapping(values), slices.Repeat([]string{"source"}, len(values.Items))...)
	}
}

func (f Field) mayUse(names []string) bool {
	if jinja.Has(f.Expression) { // a template can make any name
		return len(names) > 0
	}
	return slices.ContainsFunc(sqltext.Code(f.Expression), func(t sqltext.Token) bool { return t.Kind != sqltext.String && holds(names, t.Name()) })
}

func (d *draft) write() (Pipe, error) {
	nodes := &yamldoc.Tree{Kind: yamldoc.List, Key: "nodes"}
	for i, s := range d.steps {
		body := &yamldoc.Tree{Kind: yamldoc.Map, Key: s.name, Tall: true}
		if i == 0 && s.kind != "sql" {
			body.Items = append(body.Items, scalar(jinja.Verbatim(d.Source)).Under("from"))
		}
		body.Items = append(body.Items, s.settings.Under(s.kind))
		nodes.Items = append(nodes.Items, mapping(body))
	}
	file := yamldoc.Edit("", nil)
	file.Write(mapping(nodes))
	text, problem := file.Bytes()
	if problem != nil {
		return Pipe{}, blame("source", diag.Usagef("the view cannot be written as a pipe").Hintf("shorten its names and expressions, or take unusual characters out"))
	}
	return Pipe{string(text), d.steps}, nil
}

func scalar(text string) *yamldoc.Tree { return &yamldoc.Tree{Kind: yamldoc.Scalar, Text: text} }

func mapping(entries ...*yamldoc.Tree) *yamldoc.Tree {
	return &yamldoc.Tree{Kind: yamldoc.Map, Items: entries}
}

// nameList needs no brackets for one name.
func nameList(names []string) *yamldoc.Tree {
	list := &yamldoc.Tree{Kind: yamldoc.List}
	for _, name := range names {
		list.Items = append(list.Items, scalar(jinja.Verbatim(name)))
	}
	if len(names) == 1 {
		return list.Items[0]
	}
	return list
}

// column finds one by its name, in any letter case if need be.
func (d *draft) column(name string) (tabular.Column, *diag.Diagnostic) {
	at, err := sample.Table{Columns: d.columns}.Position(name)
	if err != nil {
		return tabular.Column{}, diag.Usagef("there is no column %q", name).Hintf("%s", diag.In(err)[0].Hint)
	}
	return d.columns[at], nil
}

// hidden reports whether a node's settings would take the name for an earlier column's, as with é after É.
func (d *draft) hidden(c tabular.Column) bool {
	return slices.IndexFunc(d.columns, func(other tabular.Column) bool { return strings.EqualFold(other.Name, c.Name) }) != slices.Index(d.columns, c)
}
