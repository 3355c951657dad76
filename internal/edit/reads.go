package edit

import (
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/jinja"
	"penstock/internal/node"
	"penstock/internal/plan"
	"penstock/internal/rewrite"
	"penstock/internal/spec"
	"penstock/internal/yamldoc"
)

// links is what one node reads, and where it says so.
type links struct {
	// name is the one that the node had before the edit.
	name  string
	reads []*read
	// input is the read that `from:` makes, written or not. A sql node has none.
	input *read
	texts []*text
}

// read is a place where a node names a table, with the table that it should name after the edit.
type read struct {
	rewrite.Move
	// target is the node that it should mean, or nil for a table outside the file.
	target *item
	// in is nil for the node before, and for a setting that has yet to be written.
	in *text
	// sure means that the table is known to exist, so no node may take its place.
	sure bool
	// formula is the setting that names the table, if Jinja works that out.
	formula string
}

// text is a scalar that names a table, or holds SQL.
type text struct {
	rewrite.Scalar
	tree   *yamldoc.Tree
	kind   spec.Type
	inTest bool
	reads  []*read
	// traced has the offsets of the tables that the compiler found in it.
	traced []int
}

// owner is the node's name in NODE.rejects.
func (r *read) owner() string {
	name, _, _ := strings.Cut(r.To.String(), ".")
	return name
}

func (r *read) isCall() bool           { return r.Call && !r.Changes() }
func (r *read) names(name string) bool { return strings.EqualFold(r.To.String(), name) }

func (r *read) point(t rewrite.Table, target *item) {
	r.To, r.target, r.sure, r.formula = t, target, true, ""
}

// follow makes it read what another read does.
func (r *read) follow(other *read) {
	r.To, r.target, r.sure, r.formula = other.To, other.target, other.sure, other.formula
}

func readOf(t rewrite.Table) *read {
	r := &read{Move: rewrite.Move{To: t}}
	r.Path, r.Called = t.Path, t.Called
	return r
}

// scan finds a node's reads. The compiler knows only those that lead somewhere, so the rest come from the text.
func (g *graph) scan(n *item, position int, found []plan.Read) *links {
	l := &links{name: n.name()}
	g.links[n] = l
	for _, entry := range itemsOf(n.body(), yamldoc.Map) {
		eachScalar(fieldOf(node.Shape, yamldoc.Map, entry.Key), entry, func(f *spec.Field, t *yamldoc.Tree) {
			if !slices.Contains([]spec.Type{spec.Table, spec.Query, spec.Expression, spec.Aggregate, spec.Window}, f.Type) || isBlank(t) {
				return
			}
			x := g.scanText(t, f.Type, entry.Key == "tests", found)
			l.texts, l.reads = append(l.texts, x), append(l.reads, x.reads...)
			if entry.Key == "from" && len(x.reads) > 0 && !n.is("sql") {
				l.input = x.reads[0]
			}
		})
	}
	if l.input == nil && g.readsByDefault(n, found) {
		t, _ := g.table(g.above(position))
		l.input = readOf(t)
		l.input.sure, l.reads = true, append(l.reads, l.input)
	}
	for _, r := range l.reads {
		r.target = g.meant(r, position)
	}
	return l
}

func (g *graph) scanText(t *yamldoc.Tree, kind spec.Type, inTest bool, found []plan.Read) *text {
	x := &text{tree: t, kind: kind, inTest: inTest, Scalar: rewrite.Scalar{Source: t.Written(), Scope: g.traced.Scope}}
	own, _, _ := x.Source.Origin()
	if own.Line == 0 {
		x.Source = diag.Argument(g.path, t.Text)
	}
	if jinja.Has(t.Text) {
		x.Outline, _ = jinja.OutlineOf(x.Source, x.Scope) // `check` reports its mistakes
	}
	if x.Text == "" {
		x.Text = t.Text
	}
	for _, r := range found {
		if origin, start, _ := r.Written.Origin(); own.Line > 0 && origin.Line == own.Line && origin.Column == own.Column {
			if x.traced = append(x.traced, start); !rewrite.TableOf(r).Is(rewrite.Named(node.Output)) {
				x.reads = append(x.reads, &read{Move: rewrite.Move{Read: r, To: rewrite.TableOf(r)}, sure: true})
			}
		}
	}
	if kind == spec.Query {
		x.reads = append(x.reads, x.guess()...)
	} else if kind == spec.Table && len(x.traced) == 0 {
		table, _ := g.table(t.Text)
		x.reads = []*read{readOf(table)}
		x.reads[0].Written = x.Source
	}
	for _, r := range x.reads {
		if r.in, r.InTest = x, r.InTest || inTest; kind == spec.Table && x.Computed(r.Move) != nil {
			r.formula = t.Text
		}
	}
	return x
}

func (x *text) moves() []rewrite.Move {
	moves := make([]rewrite.Move, len(x.reads))
	for i, r := range x.reads {
		moves[i] = r.Move
	}
	return moves
}

func (l *links) where(keep func(*read) bool) []*read {
	return slices.DeleteFunc(slices.Clone(l.reads), func(r *read) bool { return !keep(r) })
}

// tables lists the reads that give the node its rows.
func (l *links) tables() []*read {
	return l.where(func(r *read) bool { return !r.InTest && !r.names("") })
}

// main is the input, or else the only table that the node reads. It is nil if there is neither.
func (l *links) main() *read {
	tables := l.tables()
	switch {
	case slices.Contains(tables, l.input):
		return l.input
	case l.input != nil, len(tables) == 0, slices.ContainsFunc(tables, func(r *read) bool { return !r.names(tables[0].To.String()) }):
		return nil
	}
	return tables[0]
}
