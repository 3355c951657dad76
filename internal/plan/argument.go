package plan

import (
	"slices"
	"strings"

	"penstock/internal/digest"
	"penstock/internal/jinja"
	"penstock/internal/quote"
	"penstock/internal/secret"
	"penstock/internal/sqlast"
	"penstock/internal/value"
)

// argument is a value that a reader passes to a pipe. It becomes part of the names of that pipe's steps.
type argument struct {
	value  value.Value
	secret bool
}

func (c *Compiler) isSecret(v value.Value, constant *sqlast.Constant, values jinja.Bindings) bool {
	if c.secrets == nil {
		c.secrets = new(secret.Among(c.project, c.Variables()))
	}
	return slices.ContainsFunc(append([]*sqlast.Constant{constant}, constant.Items...), func(item *sqlast.Constant) bool {
		return item.Param != "" && c.secrets.Reveals(values[item.Param])
	}) || c.secrets.Reveals(jinja.Binding{Value: v})
}

// items keeps calls with different secrets apart, and shows neither.
func (a argument) items() []string {
	if a.secret {
		return []string{secret.Hidden + " #" + digest.Of(a.value)[:6]}
	}
	return a.value.Items
}

// String is the value as SQL, unless it is a secret.
func (a argument) String() string {
	switch v := a.value; {
	case v.Null:
		return "NULL"
	case a.secret:
		return a.items()[0]
	case v.List:
		return "[" + quote.List(v.Items, quote.Text) + "]"
	default:
		return quote.Text(v.String())
	}
}

// Call is what a node's reader passed to its pipe, in parentheses, or nothing.
func (s *Step) Call() string {
	return strings.TrimSuffix(strings.TrimPrefix(s.Name, s.Pipe), "."+s.Node)
}
