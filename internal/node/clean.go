package node

import (
	"regexp"
	"slices"
	"strconv"

	"penstock/internal/diag"
	"penstock/internal/quote"
	"penstock/internal/spec"
)

func init() {
	register(&Kind{
		Field: spec.RecordOf(
			spec.ListOf("columns", spec.Column, "The text columns to clean. By default all of them."),
			spec.Field{Key: "trim", Type: spec.Flag, Doc: "Removes white space at both ends: also tabs, line breaks and no-break spaces."},
			spec.Field{Key: "squeeze", Type: spec.Flag, Doc: "Turns each run of white space into one space."},
			spec.Field{Key: "replace", Type: spec.List, Doc: "Replacements, made in order and wherever they match.", Of: spec.RecordOf(
				spec.Field{Key: "find", Type: spec.Constant, Doc: "Text to find, in this letter case."},
				spec.Field{Key: "pattern", Type: spec.Constant, Doc: "A regular expression, instead of `find`."},
				spec.Field{Key: "with", Type: spec.Constant, Doc: "What to put there; nothing by default. After `pattern`, `\\1` is its first group."},
			).WithOneOf("find", "pattern")},
			spec.Field{Key: "case", Type: spec.Choice, Choices: []string{"lower", "upper", "title"}, Doc: "`title` starts each word with a capital."},
			spec.Field{Key: "blanks_to_null", Type: spec.Flag, Doc: "Turns text that is empty, or only white space, into NULL."},
			spec.ListOf("nulls", spec.Constant, "Other whole values to turn into NULL."),
		).WithAnyOf("trim", "squeeze", "replace", "case", "blanks_to_null", "nulls").
			Under("clean", "Tidies text. The steps run in the order below."),
		Example: "clean: {columns: [status], trim: true, case: lower, blanks_to_null: true}",
		recipe: func(n *Node) Recipe {
			for _, change := range n.Get("replace").Items {
				if sought := change.Items[0]; sought.Text.Value == "" {
					n.errorf(sought.Key, "%q cannot be empty", sought.Key.Value)
				}
				checkGroups(n, change)
			}
			return only(func(b *Builder) diag.Text { return cleanColumns(n, b) })
		},
	})
}

// escape finds what a backslash marks in a replacement.
var escape = regexp.MustCompile(`(?s)\\.?`)

func checkGroups(n *Node, change *spec.Value) {
	pattern, with := n.checkPattern(change.Get("pattern")), change.Get("with").Text
	if pattern == nil {
		return
	}
	for _, mark := range escape.FindAllString(with.Value, -1) {
		if group, err := strconv.Atoi(mark[1:]); mark != `\\` && (err != nil || group > pattern.NumSubexp()) {
			n.errorf(with, "%s is not a group of the pattern", mark).Hintf(`write \\ for a backslash`)
		}
	}
}

func cleanColumns(n *Node, b *Builder) diag.Text {
	var replaced []diag.Text
	for _, c := range b.input().chosen(n.Get("columns")) {
		switch {
		case c.IsText():
			replaced = append(replaced, sql(c.sql, "%s AS %s", cleaned(n, b, c), quote.Name(c.Name)))
		case n.Get("columns").Given && c.Type != "":
			b.errorf(c.sql, "column %q is %s, and only text can be cleaned", c.Name, c.Type).Hintf("leave it out, or cast it to VARCHAR first")
		}
	}
	return b.sql("SELECT %s\nFROM %s", b.input().star(replaced...), b.input().from())
}

// whiteSpace also holds the invisible characters that come with text copied from a web page.
const whiteSpace = `[\s\x0b\x{85}\pZ\x{200b}\x{feff}]`

func cleaned(n *Node, b *Builder, c column) diag.Text {
	x := c.sql
	text := func(v *spec.Value) diag.Text { return b.constantAs(v, asTypeOf(c)) }
	if n.On("trim") {
		x = sql(x, "regexp_replace(%s, '^%s+|%s+$', '', 'g')", x, whiteSpace, whiteSpace)
	}
	if n.On("squeeze") {
		x = sql(x, "regexp_replace(%s, '%s+', ' ', 'g')", x, whiteSpace)
	}
	for _, change := range n.Get("replace").Items {
		with := b.sql("''")
		if change.Get("with").Given {
			with = text(change.Get("with"))
		}
		if change.Has("find") {
			x = sql(x, "replace(%s, %s, %s)", x, text(change.Get("find")), with)
		} else {
			x = sql(change.Get("pattern").Text, "regexp_replace(%s, %s, %s, 'g')", x, text(change.Get("pattern")), with)
		}
	}
	switch letters := n.Get("case").Text.Value; letters {
	case "lower", "upper":
		x = sql(x, "%s(%s)", letters, x)
	case "title":
		x = sql(x, `array_to_string([upper(word[1]) || word[2:] FOR word IN regexp_extract_all(lower(%s), '(?s)[\pL\pN][\pL\pM\pN''’]*|.')], '')`, x)
	}
	if n.On("blanks_to_null") && n.On("trim") && !n.Get("replace").Given {
		x = sql(x, "nullif(%s, '')", x)
	} else if n.On("blanks_to_null") {
		x = sql(x, "nullif(regexp_replace(%s, '^%s+$', ''), '')", x, whiteSpace)
	}
	// nullif evaluates its argument twice, so a chain of them would double with each value.
	if nulls := slices.DeleteFunc(slices.Clone(n.Get("nulls").Items), func(v *spec.Value) bool { return !v.Given }); len(nulls) > 0 {
		x = provided(x, sql(x, "NOT list_contains([%s], %s)", each(nulls, text), x))
	}
	return x
}
