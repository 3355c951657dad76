package detach

import (
	"strings"

	"penstock/internal/diag"
	"penstock/internal/jinja"
	"penstock/internal/plan"
	"penstock/internal/rewrite"
	"penstock/internal/spec"
	"penstock/internal/sqlast"
	"penstock/internal/yamldoc"
)

func (d *draft) renameSetting(in side, s *scalar, moves []move) {
	for _, m := range moves {
		if !m.Changes() {
			continue
		}
		if problem := s.Computed(m.Move); problem != nil {
			d.block(m.keep, problem)
		} else {
			in.file.Replace(s.path, spellText(m.To.String()))
		}
	}
}

// renameInSQL makes the moves that the scalar holds. Those of its whole node tell what a kind reads.
func (d *draft) renameInSQL(in side, s *scalar, moves, ofNode []move) {
	held := make([]rewrite.Move, len(moves))
	for i, m := range moves {
		held[i] = m.Move
	}
	words := s.Words(held)
	for _, m := range moves {
		if problem := s.Follow(m.Move, held, words); problem != nil {
			d.block(m.keep, problem)
		}
	}
	switch {
	case s.kind != spec.Query:
		s.Requalify(words, rewrite.TableOf(ofNode[0].Read).Alias(), ofNode[0].To.Alias())
	case s.section() == "tests":
		name := in.Nodes[s.node].Name.Value
		if problem := s.RequalifyCondition(words, held, name, in.names[s.node]); problem != nil {
			d.block(name, problem)
		}
		fallthrough
	default:
		d.guardBranches(in, s, words)
	}
}

// guardBranches finds what may be a table in a branch that was not taken, of which there is no parse tree.
func (d *draft) guardBranches(in side, s *scalar, words []rewrite.Word) {
	for _, w := range words {
		if w.Read || !s.Branching(w.Start) || w.Before[0].Is(".", "AS") {
			continue
		}
		path := []string{w.Name}
		if output := w.After[1].Name(); w.After[0].Is(".") {
			if path = append(path, output); !w.Before[0].Is("FROM", "JOIN") && !strings.EqualFold(output, "rejects") && d.exposed(output) < 0 {
				continue
			}
		}
		read := plan.Read{Table: sqlast.Table{Path: path}, Written: s.text.Slice(w.Start, w.End), Node: s.node, InTest: s.section() == "tests"}
		if before := s.Text[:w.Start]; strings.Contains(before, "@test") || strings.Contains(before, "@message") {
			read.InTest = true
		}
		if m := in.follow(read); m.Changes() {
			d.block(m.keep, read.Written.Errorf(diag.Name, "%s would become %s, but this Jinja branch is not taken, so it may not be a table here", rewrite.TableOf(read), m.To).
				Hintf("read the table outside the branch, as in a CTE, or rename what takes its name"))
		}
	}
}

// spellText is YAML for a setting that is exactly this text, though Jinja expands it.
func spellText(text string) string { return yamldoc.Spell(jinja.Verbatim(text)) }
