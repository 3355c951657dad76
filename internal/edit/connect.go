package edit

import (
	"cmp"
	"slices"

	"penstock/internal/diag"
	"penstock/internal/jinja"
	"penstock/internal/node"
	"penstock/internal/rewrite"
	"penstock/internal/spec"
	"penstock/internal/yamldoc"
)

func (g *graph) connect(n *item, from, instead string) *diag.Diagnostic {
	table, target := g.table(from)
	reads, problem := g.ports(n, table, instead)
	if problem != nil {
		return problem
	}
	for _, r := range reads {
		r.point(table, target)
	}
	if target != nil {
		return g.raise(target, n)
	}
	return nil
}

// ports chooses the reads that a new connection takes over, and makes one if the node has room for it.
func (g *graph) ports(n *item, table rewrite.Table, instead string) ([]*read, *diag.Diagnostic) {
	l, body := g.links[n], n.long()
	switch {
	case instead != "":
		if reads := l.where(func(r *read) bool { return r.names(instead) && r.target != n }); len(reads) > 0 {
			return reads, nil
		}
		return nil, g.notRead(n, instead)
	case n.is("sql") && isBlank(body.Get("sql")):
		put(body, scalar("sql", selectAll(table)))
	case n.is("sql") && l.main() == nil:
		return nil, g.refuse(n, "the SQL of node %q reads %s, so it is unclear where %s belongs", n.name(), several(l.tables()), table).
			Hintf("name it in the SQL, as in FROM %s", table.SQL())
	case n.is("sql"):
		return l.tables(), nil
	case l.input != nil && l.input.names(""):
		return []*read{l.input}, nil
	case n.kind() != nil && (fill(n.kind(), body.Get(n.kind().Key), table) || extend(n.kind(), body.Get(n.kind().Key), table)):
	case l.input != nil:
		return []*read{l.input}, nil
	case len(l.tables()) > 0:
		return l.tables()[:1], nil
	default:
		put(body, scalar("from", jinja.Verbatim(table.String())))
	}
	return g.change(n, body).where(func(r *read) bool { return r.names(table.String()) && !r.InTest }), nil
}

// change gives a node another body, and finds its reads again.
func (g *graph) change(n *item, body *yamldoc.Tree) *links {
	n.set(body)
	return g.scan(n, slices.Index(g.nodes, n), g.found[n.name()])
}

func several(reads []*read) string {
	if len(reads) == 0 {
		return "no table"
	}
	return "several tables"
}

func (g *graph) notRead(n *item, table string) *diag.Diagnostic {
	return g.refuse(n, "node %q does not read %s", n.name(), cmp.Or(table, "one table")).Hintf("choose one of the edges that lead to it")
}

// fill puts the table in the first setting that waits for one.
func fill(f *spec.Field, t *yamldoc.Tree, table rewrite.Table) bool {
	name := jinja.Verbatim(table.String())
	if f.Type == spec.Table && isBlank(t) {
		t.Kind, t.Text = yamldoc.Scalar, name
		return true
	}
	for _, field := range f.Fields {
		if field.Type == spec.Table && t.Kind == yamldoc.Map && isBlank(t.Get(field.Key)) {
			put(t, scalar(field.Key, name))
			return true
		}
	}
	return slices.ContainsFunc(t.Items, func(inner *yamldoc.Tree) bool { return fill(fieldOf(f, t.Kind, inner.Key), inner, table) })
}

// extend adds the table to a union's list, or to a workbook's sheets, unless it is there already.
func extend(kind *spec.Field, settings *yamldoc.Tree, table rewrite.Table) bool {
	for _, field := range kind.Fields {
		tables, added := settings.Get(field.Key), scalar("", jinja.Verbatim(table.String()))
		switch {
		case field.Of == nil || field.Of.Type != spec.Table || settings.Kind != yamldoc.Map:
			continue
		case field.Type == spec.List && isBlank(tables):
			tables = &yamldoc.Tree{Kind: yamldoc.List, Key: field.Key}
			put(settings, tables)
		case field.Type == spec.Map && (field.Keys != spec.Text || isBlank(tables)):
			continue // a template's inputs have names that cannot be made up
		case field.Type == spec.Map:
			added.Key = unused(table.Called, func(name string) bool { return tables.Get(name) != nil })
		}
		if !slices.ContainsFunc(tables.Items, added.Same) {
			tables.Items = append(tables.Items, added)
		}
		return true
	}
	return false
}

func (g *graph) disconnect(n *item, from string) *diag.Diagnostic {
	l, body := g.links[n], n.long()
	reads := l.where(func(r *read) bool { return r.names(from) })
	if len(reads) == 0 {
		return g.notRead(n, from)
	}
	// A test's table goes only when the node itself does not read it.
	inTest := !slices.ContainsFunc(reads, func(r *read) bool { return !r.InTest })
	var settings []string
	for _, r := range reads {
		if r != l.input && r.in != nil && r.in.kind == spec.Table && r.InTest == inTest {
			settings = append(settings, r.in.tree.Text)
		}
	}
	for _, entry := range body.Items {
		if entry.Key != "from" && (entry.Key == "tests") == inTest {
			drop(fieldOf(node.Shape, yamldoc.Map, entry.Key), entry, settings)
		}
	}
	switch {
	case len(settings) == 0 && reads[0].in != nil && reads[0].in.kind == spec.Query:
		return g.refuse(n, "node %q names %s in its SQL", n.name(), from).Hintf("change the SQL, or connect another input instead")
	case len(settings) == 0, !inTest && n.is("export") && isBlank(body.Get("export").Get("sheets")):
		return g.refuse(n, "%s is the input of node %q, which needs one", from, n.name()).Hintf("connect another input instead, or delete the node")
	}
	g.change(n, body)
	return nil
}

// drop removes the settings that name one of the tables. A template's input keeps its name, for the next connection.
func drop(f *spec.Field, t *yamldoc.Tree, tables []string) {
	t.Items = slices.DeleteFunc(t.Items, func(inner *yamldoc.Tree) bool {
		field := fieldOf(f, t.Kind, inner.Key)
		if drop(field, inner, tables); field.Type != spec.Table || !slices.Contains(tables, inner.Text) {
			return false
		}
		inner.Text = ""
		return f.Keys != spec.Name
	})
}
