package node

import (
	"fmt"
	"slices"

	"penstock/internal/diag"
	"penstock/internal/quote"
	"penstock/internal/spec"
)

var onErrorField = spec.Field{Key: "on_error", Type: spec.Choice, Choices: []string{"error", "reject"}, Default: "error",
	Doc: "Whether a value that fails stops the node, or sends its row to the rejects."}

const failedRowsDoc = "With `on_error: reject`, each input row in which a value failed. `failed_column` names the columns, and `failed_reason` says why."

// failure is one way in which a row may have no value for a column.
type failure struct {
	column string
	// when is the condition, and reason is text that shows the value.
	when, reason diag.Text
	hint         string
}

// shown is a value in a message.
func shown(value diag.Text) diag.Text {
	return sql(value, `'"' || left(CAST(%s AS VARCHAR), 100) || '"'`, value)
}

// failure is that of a value that is there, but has no counterpart in the new type.
func (c conversion) failure(name string, from column) failure {
	hint := "set `on_error: reject` to turn such rows away"
	switch _, exact := c.to.Scale(); {
	case isMoment(c.to) && from.IsText():
		hint += "; `date_format` gives the spelling, `round: true` drops a time of day, and TIMESTAMPTZ keeps an offset"
	case !c.rounds && (exact || c.to.Is("DATE") || c.to.Type == "FLOAT"):
		hint += ", or `round: true` if the type is meant to be coarser"
	}
	return failure{column: name, hint: hint,
		when:   sql(from.sql, "%s IS NOT NULL AND %s IS NULL", from.sql, c.attempt(from)),
		reason: sql(from.sql, "%s || %s", shown(from.sql), quote.Text(" is not a value of type "+c.to.Type))}
}

// raise stops the statement. The first line becomes the message, and the second its hint.
func raise(label string, reason diag.Text, hint string) diag.Text {
	return sql(reason, "error(%s || %s || chr(10) || %s)", quote.Text(label), reason, quote.Text(hint))
}

// orRaise is a value that is NULL wherever it fails, with those failures raised instead.
func orRaise(value diag.Text, noun string, failures []failure) diag.Text {
	if len(failures) == 0 {
		return value
	}
	return sql(value, "coalesce(%s,\n    CASE %s END)", value, diag.Join(each(failures, func(f failure) diag.Text {
		return sql(value, "WHEN %s THEN %s", f.when, raise(fmt.Sprintf("%s %q: ", noun, f.column), f.reason, f.hint))
	}), " "))
}

func anyOf(at diag.Text, failures []failure) diag.Text {
	if len(failures) == 0 {
		return at.Becomes("false")
	}
	return diag.Join(each(failures, func(f failure) diag.Text { return sql(f.when, "(%s)", f.when) }), "\n  OR ")
}

// failedRows selects the table's columns, and says of each row what failed and why.
func (b *Builder) failedRows(t Table, failures []failure) []diag.Text {
	added := b.admit(t.names(), []string{"failed_column", "failed_reason"})
	list := func(separator string, part func(failure) diag.Text) diag.Text {
		parts := each(failures, func(f failure) diag.Text { return provided(part(f), f.when) })
		return b.sql("concat_ws(%s, %s)", quote.Text(separator), slices.Concat(parts, []diag.Text{b.sql("NULL")}))
	}
	return append(sqlOf(t.all()),
		named(list(", ", func(f failure) diag.Text { return b.sql("%s", quote.Text(f.column)) }), added[0]),
		named(list("; ", func(f failure) diag.Text { return f.reason }), added[1]))
}

// withoutFailures is the clause that keeps the other rows.
func withoutFailures(failures []failure) diag.Text {
	if len(failures) == 0 {
		return diag.Text{}
	}
	return sql(failures[0].when, "\nWHERE (%s) IS NOT TRUE", anyOf(failures[0].when, failures))
}
