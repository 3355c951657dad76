package sample

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

	"penstock/internal/duck"
	"penstock/internal/quote"
	"penstock/internal/tabular"
)

// query is a choice as SQL. Outside the filter the columns are known only by position, as c0, c1
// and so on, and the rowid as id. So no name of the user's meets one of ours.
type query struct {
	rows   string // what follows FROM: the chosen rows
	order  string // an ORDER BY clause, or nothing if they are in order already
	values map[string]any
}

func cell(position int) string { return fmt.Sprintf("c%d", position) }

// Shown gives a column as a person sees it, with its expression over Positional. A state is seen as its value.
func (t Table) Shown(position int) (column tabular.Column, expression string) {
	return t.Columns[position].Shown(), t.value(position)
}

func (t Table) value(position int) string { return t.Columns[position].ShownSQL(cell(position)) }

// list joins an expression for each column.
func (t Table) list(expression func(position int) string) string {
	items := make([]string, len(t.Columns))
	for i := range items {
		items[i] = expression(i)
	}
	return strings.Join(items, ", ")
}

// Positional is the table as an item of FROM, with its columns named c0, c1 and so on.
func (t Table) Positional() string { return t.Name + " AS t(" + t.list(cell) + ")" }

func (t Table) query(c Choice) (query, error) {
	if err := c.Check(); err != nil {
		return query{}, err
	}
	if c.Rows == Random && !t.stored() {
		return query{}, errors.New("a random sample needs a stored result")
	}
	q := query{rows: t.matching(c.Where), values: map[string]any{}}
	maps.Copy(q.values, c.Values)
	var keys []string
	for _, order := range c.Sort {
		at, err := t.Position(order.Column)
		if err != nil {
			return query{}, err
		}
		keys = append(keys, order.key(t.value(at)))
	}
	// A search alone keeps the rows' order, so its scan can stop early. A filter may not: a long IN is a join.
	if t.stored() && (len(keys) > 0 || c.Where != "" || c.Rows == Random) {
		keys = append(keys, "id")
	}
	if len(keys) > 0 {
		q.order = " ORDER BY " + strings.Join(keys, ", ")
	}
	if size, limited := c.size(); limited {
		by := q.order
		if c.Rows == Random {
			by = " ORDER BY " + c.draw("id")
		}
		q.rows = fmt.Sprintf("(FROM %s%s LIMIT %d)", q.rows, by, size)
	}
	if c.Search != "" {
		name := unused("search", func(name string) bool { return mentions(c.Where, name) || c.Values[name] != nil })
		q.values[name] = c.Search
		q.rows = "(FROM " + q.rows + " WHERE " + t.search(c.Search, "$"+name) + ")"
	}
	return q, nil
}

// matching gives the rows that pass the filter, which sees the table's own names and no others.
func (t Table) matching(where string) string {
	alias, names := " AS "+quote.Name(t.Alias), " AS t(id, "+t.list(cell)+")"
	condition := " (" + where + "\n))"
	switch {
	case where == "" && !t.stored():
		return t.Positional()
	case where == "":
		return "(SELECT rowid AS id, * FROM " + t.Positional() + ")"
	case !t.stored():
		return "(FROM " + t.Name + alias + " WHERE" + condition + " AS t(" + t.list(cell) + ")"
	case tabular.Has(t.Columns, "rowid") || mentions(where, "rowid"):
		// The real rowid is hidden, or must be. QUALIFY filters after the rows have been numbered.
		return "(SELECT row_number() OVER () - 1, * FROM (FROM " + t.Name + ")" + alias + " QUALIFY" + condition + names
	}
	return "(SELECT rowid, * FROM " + t.Name + alias + " WHERE" + condition + names
}

func (o Order) key(column string) string {
	if o.Descending {
		return column + " DESC" // the engine puts NULLs last either way
	}
	return column
}

// draw orders the rows of a random sample. With one hash, two seeds could give much the same rows,
// since DuckDB mixes in its last argument by a mere XOR. Different rows never tie.
func (s Sample) draw(id string) string {
	return fmt.Sprintf("hash(hash(%s, CAST(%d AS BIGINT)))", id, s.Seed)
}

func mentions(text, name string) bool { return strings.Contains(strings.ToLower(text), name) }

// unused lengthens a name until it is not taken.
func unused(name string, taken func(name string) bool) string {
	for taken(name) {
		name += "_"
	}
	return name
}

// Select gives all the rows that Page can reach, in the same order, with their own names and types.
func (t Table) Select(c Choice) (duck.Statement, error) {
	q, err := t.query(c)
	if err != nil {
		return duck.Statement{}, err
	}
	names := t.list(func(i int) string { return cell(i) + " AS " + quote.Name(t.Columns[i].Name) })
	return duck.Statement{SQL: "SELECT " + names + " FROM (FROM " + q.rows + q.order + ")", Values: q.values}, nil
}

// total is the number of chosen rows, if that takes no query.
func (t Table) total(c Choice) (rows int64, known bool) {
	rows = t.Rows
	if size, limited := c.size(); limited {
		rows = min(rows, size)
	}
	return rows, t.stored() && !c.narrowed()
}

// Count gives the number of rows that Page can reach.
func (t Table) Count(ctx context.Context, c Choice) (int64, error) {
	q, err := t.query(c)
	if err != nil {
		return 0, err
	}
	rows, known := t.total(c)
	if known {
		return rows, nil
	}
	err = t.Query(ctx, duck.Statement{SQL: "SELECT count(*) FROM " + q.rows, Values: q.values}, func(row []any) error {
		rows = row[0].(int64)
		return nil
	})
	return rows, err
}
