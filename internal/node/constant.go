package node

import (
	"regexp"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/quote"
	"penstock/internal/spec"
	"penstock/internal/tabular"
)

// untyped is the type of a column that is a bare NULL.
const untyped = `"NULL"`

// fit is a constant that has to be a value of a type.
type fit struct {
	constant diag.Text
	conversion
}

// constantAs gives a constant a type. Build then makes sure that it fits, before any row is computed.
func (b *Builder) constantAs(v *spec.Value, c conversion) diag.Text {
	if !v.Given {
		return sql(v.Text, "CAST(NULL AS %s)", c.to.Type)
	}
	if c.to.Type == untyped {
		return v.SQL
	}
	text := v.Text.Becomes(quote.Text(v.Text.Value))
	if v.Bound {
		text = sql(v.Text, "CAST(%s AS VARCHAR)", v.SQL)
	}
	if c.to.IsText() || c.to.Type == "" {
		return text
	}
	// The author's own constant is spelled as in SQL, however the data is.
	b.fits = append(b.fits, fit{v.Text, conversion{to: c.to, rounds: c.rounds}})
	return sql(v.Text, "CAST(%s AS %s)", text, c.to.Type)
}

func asTypeOf(c column) conversion { return conversion{to: tabular.Column{Type: c.Type}} }

// checkFits asks once for each type, since binding a conversion costs more than running it.
func (b *Builder) checkFits() {
	for len(b.fits) > 0 && b.failure == nil {
		c := b.fits[0].conversion
		var alike []diag.Text
		b.fits = slices.DeleteFunc(b.fits, func(f fit) bool {
			if f.conversion == c {
				alike = append(alike, f.constant)
			}
			return f.conversion == c
		})
		misfits, err := b.Texts(b.sql("SELECT x FROM unnest([%s]) AS t(x) WHERE %s IS NULL",
			quote.List(each(alike, func(t diag.Text) string { return t.Value }), quote.Text),
			c.attempt(column{tabular.Column{Type: "VARCHAR"}, b.sql("x")})))
		b.failed(err)
		for _, constant := range alike {
			if slices.ContainsFunc(misfits, func(text *string) bool { return *text == constant.Value }) {
				b.errorf(constant, "%q is not a value of type %s", constant.Value, c.to.Type)
			}
		}
	}
}

// checkPattern refuses a regular expression that the engine would refuse only once it meets a row.
// Go and the engine both follow RE2. The result is nil if there is no sound pattern.
func (n *Node) checkPattern(v *spec.Value) *regexp.Regexp {
	if !v.Given {
		return nil
	}
	pattern, err := regexp.Compile(v.Text.Value)
	if err != nil {
		n.errorf(v.Text, "this is not a regular expression: %s", strings.TrimPrefix(err.Error(), "error parsing regexp: "))
	}
	return pattern
}
