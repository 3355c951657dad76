package detach

import (
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/jinja"
	"penstock/internal/plan"
	"penstock/internal/spec"
	"penstock/internal/sqlast"
	"penstock/internal/sqltext"
	"penstock/internal/yamldoc"
)

func (d *draft) renameSetting(in side, s *scalar, moves []move) {
	for _, m := range moves {
		if m.changes() && d.canRename(in, s, m) {
			in.file.Replace(s.path, spellText(m.to.String()))
		}
	}
}

// canRename is false for a name that Jinja works out.
func (d *draft) canRename(in side, s *scalar, m move) bool {
	_, start, end := m.Written.Origin()
	if slices.ContainsFunc(s.Tags, func(t jinja.Tag) bool { return t.Start < end && start < t.End && in.Scope.Tables[t.Plain] == "" }) {
		d.block(m.keep, m.Written.Errorf(diag.Name, "%s would become %s, but Jinja makes this name", tableOf(m.Read), m.to).Hintf("write the name plainly"))
		return false
	}
	return true
}

// word is a token of SQL in any of Jinja's branches, with its neighbours.
type word struct {
	sqltext.Token
	name          string
	before, after [2]sqltext.Token // the nearest comes first
	// read is set if the word is part of a name that the parser took for a table's.
	read bool
}

func (w word) qualifies(name string) bool {
	return !w.read && strings.EqualFold(w.name, name) && w.after[0].Is(".") && !w.before[0].Is(".")
}

func (w word) namesCTE(name string) bool {
	return strings.EqualFold(w.name, name) && w.after[0].Is("AS", "(") && (w.before[0].Is("WITH", "RECURSIVE") || (w.before[0].Is(",") && w.before[1].Is(")")))
}

func wordsOf(in side, s *scalar, moves []move) (words []word) {
	tokens := slices.Concat(make([]sqltext.Token, 2), sqltext.Code(s.Text), make([]sqltext.Token, 2))
	for i := 2; i < len(tokens)-2; i++ {
		w := word{Token: tokens[i], name: tokens[i].Name(), before: [2]sqltext.Token{tokens[i-1], tokens[i-2]}, after: [2]sqltext.Token(tokens[i+1:])}
		if at := slices.IndexFunc(s.Tags, func(t jinja.Tag) bool { return t.Start == w.Start }); at >= 0 {
			w.name, w.End = in.Scope.Tables[s.Tags[at].Plain], s.Tags[at].End
		} else if w.Kind != sqltext.Word && w.Kind != sqltext.QuotedName {
			continue
		}
		w.read = slices.ContainsFunc(moves, func(m move) bool {
			_, start, end := m.Written.Origin()
			return start <= w.Start && w.Start < end
		})
		if w.name != "" {
			words = append(words, w)
		}
	}
	return words
}

// renameInSQL makes the moves that the scalar holds. Those of its whole node tell what a kind reads.
func (d *draft) renameInSQL(in side, s *scalar, moves, ofNode []move) {
	words := wordsOf(in, s, moves)
	for _, m := range moves {
		_, start, end := m.Written.Origin()
		if !m.changes() || !d.canRename(in, s, m) || s.changed(start) { // a loop reads it again
			continue
		}
		if slices.ContainsFunc(words, func(w word) bool { return w.namesCTE(m.to.String()) }) {
			d.block(m.keep, m.Written.Errorf(diag.Name, "this would become %s, which is also the name of a CTE", m.to).Hintf("rename the CTE"))
		}
		name := d.table(m.to)
		if needsOldName(m, words, moves) {
			name += " AS " + d.identifier(m.Called)
		}
		s.change(start, end, apart(s.text.Value, start, end, name))
	}
	switch {
	case s.kind != spec.Query:
		d.requalify(s, words, tableOf(ofNode[0].Read).alias(), ofNode[0].to.alias())
	case s.section() == "tests":
		d.requalifyCondition(in, s, words, moves)
		fallthrough
	default:
		d.guardBranches(in, s, words)
	}
}

// needsOldName reports whether either name appears elsewhere, where it may qualify a column or clash.
func needsOldName(m move, words []word, moves []move) bool {
	if !m.NeedsAlias || strings.EqualFold(m.Called, m.to.called) {
		return false
	}
	return slices.ContainsFunc(words, func(w word) bool {
		return !w.read && (strings.EqualFold(w.name, m.Called) || strings.EqualFold(w.name, m.to.called))
	}) || slices.ContainsFunc(moves, func(other move) bool {
		return !strings.EqualFold(other.Called, m.Called) && strings.EqualFold(other.to.called, m.to.called)
	})
}

func (d *draft) requalify(s *scalar, words []word, from, to string) {
	for _, w := range words {
		if w.qualifies(from) && !strings.EqualFold(from, to) {
			s.change(w.Start, w.End, d.identifier(to))
		}
	}
}

// requalifyCondition is for fail_when, in which the node's name qualifies its own columns.
func (d *draft) requalifyCondition(in side, s *scalar, words []word, moves []move) {
	from, to := in.Nodes[s.node].Name.Value, in.names[s.node]
	qualified := slices.ContainsFunc(words, func(w word) bool { return w.qualifies(from) })
	// A subquery may give one of the two names to a table of its own.
	shared := slices.ContainsFunc(words, func(w word) bool { return strings.EqualFold(w.name, to) }) ||
		slices.ContainsFunc(moves, func(m move) bool {
			return strings.EqualFold(m.Called, from) || (m.Alias == "" && strings.EqualFold(m.to.called, to))
		})
	if qualified && shared && !strings.EqualFold(from, to) {
		d.block(from, s.text.Errorf(diag.Name, "%q would become %q, and a subquery here uses one of those names", from, to).Hintf("give its table another alias"))
	}
	d.requalify(s, words, from, to)
}

// guardBranches finds what may be a table in a branch that was not taken, of which there is no parse tree.
func (d *draft) guardBranches(in side, s *scalar, words []word) {
	for _, w := range words {
		if w.read || !s.Branching(w.Start) || w.before[0].Is(".", "AS") {
			continue
		}
		path := []string{w.name}
		if output := w.after[1].Name(); w.after[0].Is(".") {
			if path = append(path, output); !w.before[0].Is("FROM", "JOIN") && !strings.EqualFold(output, "rejects") && d.exposed(output) < 0 {
				continue
			}
		}
		read := plan.Read{Table: sqlast.Table{Path: path}, Written: s.text.Slice(w.Start, w.End), Node: s.node, InTest: s.section() == "tests"}
		if before := s.Text[:w.Start]; strings.Contains(before, "@test") || strings.Contains(before, "@message") {
			read.InTest = true
		}
		if m := in.follow(read); m.changes() {
			d.block(m.keep, read.Written.Errorf(diag.Name, "%s would become %s, but this Jinja branch is not taken, so it may not be a table here", tableOf(read), m.to).
				Hintf("read the table outside the branch, as in a CTE, or rename what takes its name"))
		}
	}
}

// spellText is YAML for a setting that is exactly this text, though Jinja expands it.
func spellText(text string) string {
	if jinja.Has(text) {
		text = "{{ " + jinja.TextLiteral(text) + " }}"
	}
	return yamldoc.Spell(text)
}
