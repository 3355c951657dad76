package jinja

import (
	"cmp"
	"regexp"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/digest"
	"penstock/internal/quote"
	"penstock/internal/sqltext"
	"penstock/internal/value"
)

// Binding is the value of a SQL parameter, with the name that the user knows it by.
type Binding struct {
	Label string
	Value value.Value
}

// Bindings are keyed by parameter name. The name holds a hash of the value, so that queries from
// any pipes can be fused without two values meeting under one name.
type Bindings map[string]Binding

// Add binds a value that came of the written template, and returns the SQL that stands for it.
func (b Bindings) Add(written string, v value.Value) string { return b.add("value", written, v) }

func (b Bindings) add(stem, written string, v value.Value) string {
	name := notWord.ReplaceAllString(stem, "_") + "_" + digest.Of(v)[:16]
	b[name] = Binding{Label: strings.Trim(written, "{}- \n\t"), Value: v}
	sql := "$" + name
	if v.List && v.Type != value.String {
		sql = "CAST(" + sql + " AS VARCHAR[])" // the driver converts a single text, but not a list's items
	}
	return "(CAST(" + sql + " AS " + v.SQLType() + "))"
}

// UsedIn keeps the bindings that sql mentions, since the engine refuses any other.
func (b Bindings) UsedIn(sql string) Bindings {
	used := Bindings{}
	if len(b) == 0 {
		return used
	}
	for _, token := range sqltext.Code(sql) {
		if binding, ok := b[token.Text[1:]]; ok && token.Kind == sqltext.Param {
			used[token.Text[1:]] = binding
		}
	}
	return used
}

// Bound gives the values in the form that the engine takes.
func (b Bindings) Bound() map[string]any {
	bound := map[string]any{}
	for name, binding := range b {
		bound[name] = binding.Value.Bound()
	}
	return bound
}

// SQL expands a template, and adds a binding for each value in it.
func SQL(source diag.Text, scope Scope, bindings Bindings) (diag.Text, *diag.Diagnostic) {
	s := &sqlSink{bindings: bindings}
	problem := expand(source, scope, s)
	s.flush()
	return s.done.Text(), problem
}

type sqlSink struct {
	done     diag.Builder
	pending  diag.Builder // the author's text since the last value
	bindings Bindings
}

func (s *sqlSink) text(t diag.Text) { s.pending.Add(t) }

func (s *sqlSink) flush() {
	s.done.Add(s.pending.Text())
	s.pending = diag.Builder{}
}

var notWord = regexp.MustCompile(`\W+`)

// absorb deals with a tag inside a comment, a string or a quoted name.
func (s *sqlSink) absorb(at tag, shown string) (bool, *diag.Diagnostic) {
	before := sqltext.Scan(s.pending.Text().Value)
	if len(before) == 0 || !before[len(before)-1].Open {
		return false, nil
	}
	switch before[len(before)-1].Kind {
	case sqltext.Comment:
		// This lets a loop name its tests, as in `-- @test has_{{ column }}`.
		if !at.fromParam {
			s.text(at.Becomes(notWord.ReplaceAllString(shown, "_")))
		}
		return true, nil
	case sqltext.QuotedName:
		return true, at.Errorf(diag.Template, "%s is inside a quoted name", at.Value).
			Hintf("drop the quotes and write {{ … | identifier }}")
	default:
		return true, at.Errorf(diag.Template, "%s is inside a SQL string", at.Value).
			Hintf("it is a value already: drop the quotes, or join it as in '%%' || %s || '%%'", at.Value)
	}
}

func (s *sqlSink) name(at tag, names ...string) *diag.Diagnostic {
	if absorbed, problem := s.absorb(at, strings.Join(names, "_")); absorbed {
		return problem
	}
	if len(names) == 0 {
		return at.Errorf(diag.Template, "%s names no column", at.Value).Hintf("put it inside {%% if %s %%}", at.plain)
	}
	// A name right after a closing quote would otherwise join it as an escaped quote.
	if s.flush(); strings.HasSuffix(s.done.Text().Value, `"`) {
		s.done.Add(at.Becomes(" "))
	}
	s.done.Add(at.Becomes(quote.List(names, quote.Name)))
	return nil
}

func (s *sqlSink) value(at tag, v value.Value) *diag.Diagnostic {
	if absorbed, problem := s.absorb(at, v.String()); absorbed {
		return problem
	}
	sql := s.bindings.add(cmp.Or(at.plain, "value"), at.Value, v)

	pending := s.pending.Text()
	tokens := append(make([]sqltext.Token, 2), sqltext.Code(pending.Value)...)
	switch before := (Preceding{tokens[len(tokens)-2], tokens[len(tokens)-1]}); {
	case before.AfterType():
		s.pending = diag.Builder{}
		s.pending.Add(pending.Slice(0, before.Last.Start))
		sql = "(CAST(" + sql + " AS " + before.Last.Text + "))"
	case v.List:
		sql = before.ListHere(sql)
	case !v.Null && (v.Type == value.Int || v.Type == value.Float) && before.InSample():
		v.Consult()
		sql = " " + v.String() + " " // a checked number, in canonical spelling
	}
	s.flush()
	s.done.Add(at.Becomes(sql))
	return nil
}

// Inline writes each bound value into sql as a literal, for people and for a DuckDB shell.
func (b Bindings) Inline(sql string) string {
	if len(b) == 0 {
		return sql
	}
	var inlined strings.Builder
	from := 0
	for _, token := range sqltext.Code(sql) {
		binding, ok := b[token.Text[1:]]
		if token.Kind != sqltext.Param || !ok {
			continue
		}
		literal := "NULL"
		if v := binding.Value; !v.Null {
			if literal = quote.List(v.Items, quote.Text); v.List {
				literal = "[" + literal + "]"
			}
		}
		inlined.WriteString(sql[from:token.Start] + literal)
		from = token.End
	}
	return inlined.String() + sql[from:]
}
