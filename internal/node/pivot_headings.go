package node

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/quote"
)

// heading becomes a column of a pivot. It has a value for each column that is spread.
type heading struct {
	name   string
	values []diag.Text
}

// headingOf may give two combinations one name, as it does a_b, c and a, b_c. Only their values tell them apart.
func headingOf(texts []*string, values ...diag.Text) heading {
	return heading{strings.Join(each(texts, func(text *string) string {
		if text == nil {
			return "NULL"
		}
		return cmp.Or(*text, "blank")
	}), "_"), values}
}

func listedValues(n *Node, b *Builder, spread column) []heading {
	var headings []heading
	for _, v := range n.Get("values").Items {
		text := &v.Text.Value
		if !v.Given {
			text = nil
		}
		h := headingOf([]*string{text}, b.constantAs(v, asTypeOf(spread)))
		if slices.ContainsFunc(headings, func(other heading) bool { return other.values[0].Value == h.values[0].Value }) {
			b.errorf(v.Text, "%q is listed twice", h.name)
		}
		headings = append(headings, h)
	}
	return headings
}

func surveyedValues(n *Node, b *Builder, spread []column) []heading {
	most, keys := MaxPivotColumns/len(n.Get("measures").Items), sqlOf(spread)
	// A survey gives one column, so a combination's names and then its values come one after another.
	texts, err := b.Survey(b.sql("SELECT unnest([%s, %s]) FROM (SELECT DISTINCT %s FROM %s ORDER BY ALL LIMIT %s)",
		each(keys, func(key diag.Text) diag.Text { return b.sql("CAST(%s AS VARCHAR)", key) }), each(spread, exactText),
		keys, b.table(Staged).from(), strconv.Itoa(most+1)))
	if !b.failed(err) && len(texts) > 2*most*len(spread) {
		b.problems = append(b.problems, tooManyHeadings(spread, most))
		return nil
	}
	var headings []heading
	for combination := range slices.Chunk(texts, 2*len(spread)) {
		values := make([]diag.Text, len(spread))
		for i, text := range combination[len(spread):] {
			switch {
			case text == nil:
				values[i] = b.sql("NULL")
			case strings.ContainsRune(*text, 0):
				b.problems = append(b.problems, keys[i].Errorf(diag.Compute, "a value of column %q holds a NUL character, so it cannot name a column", spread[i].Name).
					Hintf("replace it first, as in replace(%s, chr(0), '')", quote.Name(spread[i].Name)))
				return nil
			default:
				values[i] = b.sql("CAST(%s AS %s)", quote.Text(*text), spread[i].Type)
			}
		}
		headings = append(headings, headingOf(combination[:len(spread)], values...))
	}
	return headings
}

// exactText casts back to the same value. An instant's own text does not, where its zone's offset had seconds.
func exactText(c column) diag.Text {
	if c.Type != "TIMESTAMP WITH TIME ZONE" {
		return sql(c.sql, "CAST(%s AS VARCHAR)", c.sql)
	}
	return sql(c.sql, "CAST(timezone('UTC', %s) AS VARCHAR) || CASE WHEN isfinite(%s) THEN '+00' ELSE '' END", c.sql, c.sql)
}

func tooManyHeadings(spread []column, most int) *diag.Diagnostic {
	found, hint := fmt.Sprintf("column %q has more than %d values", spread[0].Name, most), "filter or group the values first, list some under `values`, or use an aggregate"
	if len(spread) > 1 {
		found = fmt.Sprintf("columns %s have more than %d combinations", quote.List(each(spread, func(c column) string { return c.Name }), strconv.Quote), most)
		hint = "filter or group the values first, or use an aggregate"
	}
	return spread[0].sql.Errorf(diag.Compute, "%s, and a pivot adds at most %d columns", found, MaxPivotColumns).Hintf("%s", hint)
}

// placeAmong is the number of a row's heading, or 0.
func placeAmong(spread column, headings []heading) diag.Text {
	return sql(spread.sql, "coalesce(list_position([%s], %s), 0)", each(headings, func(h heading) diag.Text { return h.values[0] }), spread.sql)
}
