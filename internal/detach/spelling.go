package detach

import (
	"math"
	"strconv"
	"strings"

	"penstock/internal/jinja"
	"penstock/internal/quote"
	"penstock/internal/sqltext"
	"penstock/internal/value"
)

// spelling writes names and values as SQL that Jinja has still to expand.
type spelling struct {
	// exact keeps values in {{ }}, where a literal would take another type.
	exact bool
}

// surroundings is the SQL around a value.
type surroundings struct {
	jinja.Preceding
	next sqltext.Token
}

// isArgument is true after :=, where a shared pipe takes only literals.
func (c surroundings) isArgument() bool {
	return (c.Second.Is(":") && c.Last.Is("=")) || (c.Second.Is("=") && c.Last.Is(">"))
}

// literal has the type and the meaning that the value had when it was bound.
func (sp spelling) literal(v value.Value, c surroundings) string {
	tag := "{{ " + jinja.Literal(v) + " }}"
	items := quote.List(v.Items, func(item string) string { return itemSQL(v.Type, item) })
	switch {
	case c.AfterType() && (v.Null || inJinja(v.Type) != value.String):
		return tag
	case v.Null && c.isArgument() && !sp.exact:
		return "NULL"
	case v.Null:
		return c.cast("NULL", v)
	case len(v.Items) == 0 && !c.isArgument():
		return c.cast("[]", v)
	case jinja.Awkward(items), sp.exact && !isDated(v.Type):
		return tag
	case c.AfterType():
		return quote.Text(v.Items[0])
	case v.List && c.InsideIn():
		return items
	case v.List && c.AfterIn():
		return "(" + items + ")"
	case v.List && v.Type == value.Int && !c.isArgument():
		return c.cast("["+items+"]", v)
	case v.List:
		return "[" + items + "]"
	case c.InSample():
		return v.Items[0]
	case v.Type == value.Int && v.Items[0] == strconv.Itoa(math.MinInt32), v.Type == value.Int && v.Items[0] == strconv.Itoa(math.MinInt64):
		return tag // without its sign, the number needs a wider type
	case strings.HasPrefix(items, "-"), c.next.Is(".", "[", ":") && v.Type != value.String, c.Last.Is("INTERVAL") && v.Type != value.Int:
		return "(" + items + ")"
	}
	return items
}

func itemSQL(kind value.Type, text string) string {
	switch {
	case kind == value.String:
		return quote.Text(text)
	case kind == value.Date:
		return "DATE " + quote.Text(text)
	case kind == value.Datetime:
		return "TIMESTAMP " + quote.Text(text)
	case kind == value.Float && !strings.Contains(text, "e"):
		return text + "e0" // or it would be a DECIMAL
	}
	return text
}

// cast gives SQL the type of a value.
func (c surroundings) cast(sql string, like value.Value) string {
	sql = "CAST(" + sql + " AS " + like.SQLType() + ")"
	if like.List && (c.AfterIn() || c.InsideIn()) {
		return c.ListHere("(" + sql + ")")
	}
	return sql
}
