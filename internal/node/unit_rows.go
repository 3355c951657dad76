package node

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/quote"
	"penstock/internal/spec"
	"penstock/internal/tabular"
	"penstock/internal/yamldoc"
)

// grid is written rows, by column. A cell is absent where a row leaves its column out.
type grid struct {
	names []diag.Text
	cells [][]yamldoc.Value
	rows  int
}

func gridOf(rows *spec.Value, declared []diag.Text) *grid {
	g := &grid{rows: len(rows.Items)}
	column := func(name diag.Text) int {
		i := slices.IndexFunc(g.names, func(other diag.Text) bool { return strings.EqualFold(other.Value, name.Value) })
		if i < 0 {
			i, g.names, g.cells = len(g.names), append(g.names, name), append(g.cells, make([]yamldoc.Value, g.rows))
		}
		return i
	}
	for row, item := range rows.Items {
		for _, cell := range item.Items {
			i := column(cell.Key)
			g.cells[i][row] = cell.Written
		}
	}
	for _, name := range declared {
		column(name)
	}
	return g
}

// cell is a written value as SQL: a literal, a list or a struct.
func cell(v yamldoc.Value) string {
	r := &yamldoc.Reader{}
	switch {
	case v.IsList():
		return "[" + strings.Join(each(r.List(v), cell), ", ") + "]"
	case v.IsMap():
		return "{" + strings.Join(each(r.Entries(v), func(field yamldoc.Value) string { return quote.Text(field.Key.Value) + ": " + cell(field) }), ", ") + "}"
	}
	return spec.Literal(v)
}

// spellings give a column its type: the first that all its values have, written without quotes.
var spellings = []struct {
	pattern *regexp.Regexp
	sqlType string
}{
	{regexp.MustCompile(`^(?i:true|false)$`), "BOOLEAN"},
	{regexp.MustCompile(`^-?(0|[1-9]\d{0,17})$`), "BIGINT"},
	{regexp.MustCompile(`^-?(0|[1-9]\d{0,37})$`), "HUGEINT"},
	{spec.PlainNumber, "DOUBLE"},
	{regexp.MustCompile(`^\d{4}-\d\d-\d\d$`), "DATE"},
	{regexp.MustCompile(`^\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d+)?)?)?$`), "TIMESTAMP"},
	{regexp.MustCompile(`^\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d(:\d\d)?)$`), "TIMESTAMP WITH TIME ZONE"},
}

// typeOf is empty for lists and structs, whose type the engine finds.
func typeOf(cells []yamldoc.Value) string {
	given := slices.DeleteFunc(slices.Clone(cells), func(v yamldoc.Value) bool { return !v.Given() })
	if slices.ContainsFunc(given, func(v yamldoc.Value) bool { return v.IsList() || v.IsMap() }) {
		return ""
	}
	for _, s := range spellings {
		if len(given) > 0 && !slices.ContainsFunc(given, func(v yamldoc.Value) bool { return !v.IsPlain() || !s.pattern.MatchString(v.Place().Value) }) {
			return s.sqlType
		}
	}
	return "VARCHAR"
}

// Given is the SELECT of a unit test's rows for one table. Types holds those that are stated.
func Given(rows *spec.Value, declared, types []diag.Text) Select {
	return Select{Reads: []Port{}, SQL: func(b *Builder) diag.Text {
		g := gridOf(rows, declared)
		if len(g.names) == 0 {
			b.errorf(b.Place, "%q is given no columns", b.Place.Value).Hintf("for no rows, write {columns: {id: BIGINT}, rows: []}")
		}
		selected := make([]diag.Text, len(g.names))
		for i, name := range g.names {
			var c conversion
			if at := slices.IndexFunc(declared, func(other diag.Text) bool { return strings.EqualFold(other.Value, name.Value) }); at >= 0 {
				c.to.Type = types[at].Value
			} else {
				c.to.Type = typeOf(g.cells[i])
			}
			list := sql(name, "[%s]", each(g.cells[i], func(v yamldoc.Value) diag.Text {
				if c.to.Type == "" || v.IsList() || v.IsMap() {
					return name.Becomes(cell(v))
				}
				return b.constantAs(&spec.Value{Text: v.Place(), Given: v.Given()}, c)
			}))
			if c.to.Type != "" {
				list = sql(name, "CAST(%s AS %s[])", list, c.to.Type)
			}
			selected[i] = named(sql(name, "unnest(%s)", list), name.Value)
		}
		return b.sql("SELECT %s", selected)
	}}
}

// MaxComparedRows bounds what a unit test reads of its node.
const MaxComparedRows = 10_000

// Compared gives the expected and the actual rows as text, with only the columns that are expected. A state is compared by its value.
func Compared(rows *spec.Value) (expected, actual Select) {
	columnsIn := func(b *Builder, g *grid) []column {
		if g.rows == 0 {
			return b.input().all()
		} else if len(g.names) == 0 {
			b.errorf(b.Place, "the expected rows name no column")
		}
		return each(g.names, b.input().column)
	}
	actual = Select{Reads: []Port{Input}, SQL: func(b *Builder) diag.Text {
		return b.sql("SELECT %s FROM %s LIMIT %s", each(columnsIn(b, gridOf(rows, nil)), func(c column) diag.Text {
			return named(asCompared(column{c.Shown(), c.sql}, c.sql.Format(c.ShownSQL("%s"), c.sql)), c.Name)
		}), b.input().from(), strconv.Itoa(MaxComparedRows+1))
	}}
	expected = Select{Reads: []Port{}, Sees: []Port{Input}, SQL: func(b *Builder) diag.Text {
		g := gridOf(rows, nil)
		if g.rows == 0 {
			return b.sql("SELECT NULL WHERE false")
		}
		var texts, selected []diag.Text
		for i, c := range columnsIn(b, g) {
			c.Column = c.Shown()
			texts = append(texts, named(b.sql("unnest(CAST([%s] AS VARCHAR[]))", each(g.cells[i], func(v yamldoc.Value) diag.Text { return b.sql("%s", spelled(v, c)) })), c.Name))
			// A value that the column could not hold is shown as it was written.
			typed := asTypeOf(c).attempt(column{tabular.Column{Type: "VARCHAR"}, c.sql})
			selected = append(selected, named(b.sql("coalesce(%s, %s)", asCompared(c, typed), c.sql), c.Name))
		}
		return b.sql("SELECT %s FROM (SELECT %s)", selected, texts)
	}}
	return expected, actual
}

// spelled is a written value as text that the column's type can read.
func spelled(v yamldoc.Value, c column) string {
	switch {
	case !v.Given():
		return "NULL"
	case !v.IsList() && !v.IsMap():
		return quote.Text(v.Place().Value)
	case c.Is("JSON"):
		return "CAST(to_json(" + cell(v) + ") AS VARCHAR)"
	}
	return "CAST(" + cell(v) + " AS VARCHAR)"
}

// asCompared leaves out a float's last digits, which depend on the order of additions.
func asCompared(c column, value diag.Text) diag.Text {
	if digits := map[string]string{"DOUBLE": "12", "FLOAT": "6"}[c.Type]; digits != "" {
		return sql(value, "printf('%.%sg', %s + 0)", digits, value)
	}
	return sql(value, "CAST(%s AS VARCHAR)", value)
}
