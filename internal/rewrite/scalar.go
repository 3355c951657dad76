package rewrite

import (
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/jinja"
	"penstock/internal/sqltext"
	"penstock/internal/yamldoc"
)

// Scalar is a setting, or some SQL, that is being rewritten. Its methods only collect Changes.
type Scalar struct {
	jinja.Outline
	Source  diag.Text
	Scope   jinja.Scope
	Changes []yamldoc.Change
}

// Change replaces some bytes of the source.
func (s *Scalar) Change(start, end int, text string) {
	s.Changes = append(s.Changes, yamldoc.Change{Start: start, End: end, Text: text})
}

// Changed reports whether a byte has been replaced.
func (s *Scalar) Changed(offset int) bool {
	return slices.ContainsFunc(s.Changes, func(c yamldoc.Change) bool { return c.Start <= offset && offset < c.End })
}

// Computed gives a problem for a name that Jinja works out, which therefore cannot be replaced.
func (s *Scalar) Computed(m Move) *diag.Diagnostic {
	_, start, end := m.Written.Origin()
	if slices.ContainsFunc(s.Tags, func(t jinja.Tag) bool { return t.Start < end && start < t.End && s.Scope.Tables[t.Plain] == "" }) {
		return m.Written.Errorf(diag.Name, "%s would become %s, but Jinja makes this name", TableOf(m.Read), m.To).Hintf("write the name plainly")
	}
	return nil
}

// Word is a token of SQL in any of Jinja's branches, with its neighbours.
type Word struct {
	sqltext.Token
	Name          string
	Before, After [2]sqltext.Token // the nearest comes first
	// Read is set if the word is part of a name that the parser took for a table's.
	Read bool
}

// Qualifies reports whether it is this name, in front of a column.
func (w Word) Qualifies(name string) bool {
	return !w.Read && strings.EqualFold(w.Name, name) && w.After[0].Is(".") && !w.Before[0].Is(".")
}

// NamesCTE reports whether it declares a CTE of this name.
func (w Word) NamesCTE(name string) bool {
	return strings.EqualFold(w.Name, name) && w.After[0].Is("AS", "(") && (w.Before[0].Is("WITH", "RECURSIVE") || (w.Before[0].Is(",") && w.Before[1].Is(")")))
}

// Words lists the names and keywords in the SQL. The moves are all the reads that it holds.
func (s *Scalar) Words(moves []Move) (words []Word) {
	tokens := slices.Concat(make([]sqltext.Token, 2), sqltext.Code(s.Text), make([]sqltext.Token, 2))
	for i := 2; i < len(tokens)-2; i++ {
		w := Word{Token: tokens[i], Name: tokens[i].Name(), Before: [2]sqltext.Token{tokens[i-1], tokens[i-2]}, After: [2]sqltext.Token(tokens[i+1:])}
		if at := slices.IndexFunc(s.Tags, func(t jinja.Tag) bool { return t.Start == w.Start }); at >= 0 {
			w.Name, w.End = s.Scope.Tables[s.Tags[at].Plain], s.Tags[at].End
		} else if w.Kind != sqltext.Word && w.Kind != sqltext.QuotedName {
			continue
		}
		w.Read = slices.ContainsFunc(moves, func(m Move) bool {
			_, start, end := m.Written.Origin()
			return start <= w.Start && w.Start < end
		})
		if w.Name != "" {
			words = append(words, w)
		}
	}
	return words
}

// Follow makes one of the SQL's moves. The old name stays as an alias if a column may need it.
func (s *Scalar) Follow(m Move, moves []Move, words []Word) *diag.Diagnostic {
	if !m.Changes() {
		return nil
	}
	_, start, end := m.Written.Origin()
	if problem := s.Computed(m); problem != nil || s.Changed(start) { // a loop reads it again
		return problem
	}
	name := m.To.SQL()
	if needsOldName(m, words, moves) {
		name += " AS " + jinja.Identifier(m.Called)
	}
	s.Change(start, end, Apart(s.Source.Value, start, end, name))
	if slices.ContainsFunc(words, func(w Word) bool { return w.NamesCTE(m.To.String()) }) {
		return m.Written.Errorf(diag.Name, "this would become %s, which is also the name of a CTE", m.To).Hintf("rename the CTE")
	}
	return nil
}

// needsOldName reports whether either name appears elsewhere, where it may qualify a column or clash.
func needsOldName(m Move, words []Word, moves []Move) bool {
	if !m.NeedsAlias || strings.EqualFold(m.Called, m.To.Called) {
		return false
	}
	return slices.ContainsFunc(words, func(w Word) bool {
		return !w.Read && (strings.EqualFold(w.Name, m.Called) || strings.EqualFold(w.Name, m.To.Called))
	}) || slices.ContainsFunc(moves, func(other Move) bool {
		return !strings.EqualFold(other.Called, m.Called) && strings.EqualFold(other.To.Called, m.To.Called)
	})
}

// Requalify is for a kind's expression, in which the input's name qualifies its columns.
func (s *Scalar) Requalify(words []Word, from, to string) {
	for _, w := range words {
		if w.Qualifies(from) && !strings.EqualFold(from, to) {
			s.Change(w.Start, w.End, jinja.Identifier(to))
		}
	}
}

// RequalifyCondition is for fail_when, in which the node's name qualifies its own columns.
func (s *Scalar) RequalifyCondition(words []Word, moves []Move, from, to string) *diag.Diagnostic {
	qualified := slices.ContainsFunc(words, func(w Word) bool { return w.Qualifies(from) })
	// A subquery may give one of the two names to a table of its own.
	shared := slices.ContainsFunc(words, func(w Word) bool { return strings.EqualFold(w.Name, to) }) ||
		slices.ContainsFunc(moves, func(m Move) bool {
			return strings.EqualFold(m.Called, from) || (m.Alias == "" && strings.EqualFold(m.To.Called, to))
		})
	s.Requalify(words, from, to)
	if qualified && shared && !strings.EqualFold(from, to) {
		return s.Source.Errorf(diag.Name, "%q would become %q, and a subquery here uses one of those names", from, to).Hintf("give its table another alias")
	}
	return nil
}
