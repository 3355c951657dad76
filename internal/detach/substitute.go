package detach

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/jinja"
	"penstock/internal/plan"
	"penstock/internal/quote"
	"penstock/internal/rewrite"
	"penstock/internal/spec"
	"penstock/internal/sqlast"
	"penstock/internal/sqltext"
	"penstock/internal/value"
	"penstock/internal/yamldoc"
)

// substitute replaces the template's names in a scalar's tags. For a tag that only prints one,
// printed gives what stands in the place of the whole tag.
func (d *draft) substitute(s *scalar, printed func(jinja.Tag, argument) string) {
	used := map[string]argument{}
	for _, t := range s.Tags {
		for _, use := range t.Uses {
			a, ours := d.arguments[use.Name]
			if !ours || s.Changed(t.Start) {
				continue
			}
			if used[use.Name] = a; t.Plain != "" {
				s.Change(t.Start, t.End, printed(t, a))
			} else if d.keepInput(s, use); !s.Assigned[use.Name] {
				s.Change(use.Start, use.Start+len(use.Name), d.expression(a))
			}
		}
	}
	start := len(s.text.Value) - len(strings.TrimLeft(s.text.Value, " \t\n"))
	for _, name := range slices.Sorted(maps.Keys(used)) {
		a := used[name]
		for assigned := range s.Assigned {
			if assigned != name && jinja.Mentions("{{ "+a.passed+" }}", assigned) {
				d.refuseArgument(a, "the template gives the name %q a value of its own", assigned)
			}
		}
		// A name that the template assigns stays, and starts out with the argument.
		if s.Assigned[name] && d.expression(a) != name {
			s.Change(start, start, "{% set "+name+" = "+d.expression(a)+" %}")
		}
	}
}

// keepInput is for an input inside an expression, of which it is not known whether it is read.
func (d *draft) keepInput(s *scalar, use jinja.Use) {
	written := s.text.Slice(use.Start, use.Start+len(use.Name))
	if m := d.followInner(plan.Read{Table: sqlast.Table{Path: []string{use.Name}}, Written: written}); d.template.Scope.Tables[use.Name] != "" && m.Changes() {
		d.block(use.Name, written.Errorf(diag.Name, "%s would become %s, but it is part of a Jinja expression", use.Name, m.To))
	}
}

func (d *draft) substituteSQL(s *scalar) {
	d.substitute(s, func(t jinja.Tag, a argument) string {
		if before := sqltext.Scan(s.Text[:t.Start]); len(before) > 0 && before[len(before)-1].Open {
			return inComment(before[len(before)-1].Text, a)
		}
		before, after := append(make([]sqltext.Token, 2), sqltext.Code(s.Text[:t.Start])...), append(sqltext.Code(s.Text[t.End:]), sqltext.Token{})
		return rewrite.Apart(s.text.Value, t.Start, t.End, d.inSQL(a, surroundings{jinja.Preceding{Second: before[len(before)-2], Last: before[len(before)-1]}, after[0]}))
	})
}

// inComment keeps the name of a test as it was, in which only a column could appear.
func inComment(comment string, a argument) string {
	switch namesTest := strings.Contains(comment, "@"); {
	case namesTest && !a.isName:
		return ""
	case a.passed != "":
		return "{{ " + a.passed + " }}"
	case !namesTest && !jinja.Awkward(a.String()) && !strings.ContainsAny(a.String(), "*/@{"):
		return a.String()
	}
	return jinja.InComment(strings.Join(a.Items, "_"))
}

func (d *draft) inSQL(a argument, c surroundings) string {
	switch {
	case a.passed == "" && a.isName && len(a.Items) == 0:
		return "{{ None | identifier }}" // an error, as it was, in a branch that is not taken
	case a.passed == "" && a.isName:
		return quote.List(a.Items, jinja.Identifier)
	case a.passed == "":
		return d.literal(a.Value, c)
	case a.isName && a.List:
		return "{% for each_column in " + operand(a.passed) + " %}{{ each_column | identifier }}{% if not loop.last %}, {% endif %}{% endfor %}"
	case a.isName:
		return "{{ " + operand(a.passed) + " | identifier }}"
	case a.gives == a.Spec || c.AfterType() || c.InSample():
		return "{{ " + a.passed + " }}"
	case a.Type == value.String && (a.gives.Type == value.Float || a.gives.Type == value.Datetime), a.Type == value.Int && a.gives.Type == value.Float:
		d.refuseArgument(a, "SQL would turn its type, %s, into %s in another way", a.gives.Type, a.Type)
	}
	return c.cast("{{ "+a.passed+" }}", a.Value)
}

func (d *draft) substituteSetting(s *scalar) {
	ours, constant := false, true
	for _, t := range s.Tags {
		for _, use := range t.Uses {
			a, isOurs := d.arguments[use.Name]
			ours, constant = ours || isOurs, constant && a.passed == "" && (isOurs || s.Assigned[use.Name])
		}
	}
	if ours && constant {
		setting, _ := jinja.Evaluate(s.text, d.template.Scope) // the use has compiled
		d.writeSetting(s.slot, setting.Value)
		return
	}
	// A setting takes a column's name as text.
	d.substitute(s, func(_ jinja.Tag, a argument) string {
		if a.isName || a.gives == a.Spec || a.passed == "" || s.kind != spec.Constant {
			return "{{ " + cmp.Or(a.passed, jinja.Literal(a.Value)) + " }}"
		}
		return "{{ " + d.expression(a) + " }}"
	})
	d.inner.file.Splice(s.path, s.Changes...)
}

func (d *draft) writeSetting(s slot, v value.Value) {
	file := d.inner.file
	items := make([]string, len(v.Items))
	for i, item := range v.Items {
		items[i] = d.inYAML(s, value.Value{Spec: value.Spec{Type: v.Type}, Items: []string{item}})
	}
	switch {
	case s.room == forItems:
		file.ReplaceItem(s.path, items...)
	case len(items) == 0 && (s.room == forOptional || (v.Null && s.kind == spec.Any)):
		file.Replace(s.path, "null")
	case s.room == forList && (v.List || v.Null):
		file.Replace(s.path, "["+strings.Join(items, ", ")+"]")
	case len(items) != 1:
		file.Replace(s.path, yamldoc.Spell("{{ "+jinja.Literal(v)+" }}"))
	case s.section() == "mapping" && s.key() == "value" && isDated(v.Type):
		// No constant is a date.
		file.Replace(s.path, yamldoc.Spell(itemSQL(v.Type, v.Items[0])))
		file.Replace(s.path.To(yamldoc.OwnKey{}), "expression")
	default:
		file.Replace(s.path, items[0])
	}
}

func (d *draft) inYAML(s slot, v value.Value) string {
	text := v.Items[0]
	// A mapping would make a DECIMAL of a plain float, and text is given 2 for a plain 2.0.
	bound := v.Type == value.Float && (s.section() == "mapping" || strings.Contains(text, "e") || !strings.Contains(text, "."))
	switch {
	case s.kind == spec.Constant && s.section() != "tests" && (bound || d.exact):
		return yamldoc.Spell("{{ " + jinja.Literal(v) + " }}")
	case inJinja(v.Type) != value.String:
		return text
	}
	return spellText(text)
}
