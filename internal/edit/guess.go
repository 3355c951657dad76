package edit

import (
	"regexp"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/rewrite"
	"penstock/internal/sqltext"
)

// guess finds the names after FROM and JOIN that the compiler did not: those that lead nowhere, that
// stand in a Jinja branch that is not taken, or whose SQL does not parse.
func (x *text) guess() (reads []*read) {
	words, sections := x.Words(x.moves()), x.sections()
	for _, w := range words {
		if w.Read || !w.Before[0].Is("FROM", "JOIN") || w.Before[1].Is("DISTINCT") || w.After[0].Is("(", ":") ||
			(w.Kind != sqltext.Word && w.Kind != sqltext.QuotedName) || isKeyword(w.Token) || declaresCTE(words, w.Name) || x.isArgument(w.Start) {
			continue
		}
		path, end, next := []string{w.Name}, w.End, w.After[0]
		if next.Is(".") {
			rest := append(sqltext.Code(x.Text[w.After[1].End:]), sqltext.Token{})
			path, end, next = append(path, w.After[1].Name()), max(w.After[1].End, next.End), rest[0]
		}
		r := readOf(rewrite.Named(path...))
		r.Written, r.InTest = x.Source.Slice(w.Start, end), len(sections) > 0 && w.Start > sections[0]
		r.NeedsAlias = !next.Is("AS") && next.Kind != sqltext.QuotedName && (next.Kind != sqltext.Word || isKeyword(next))
		r.sure = x.Branching(w.Start) // it may well exist, though nothing has looked
		reads = append(reads, r)
	}
	return reads
}

func isKeyword(t sqltext.Token) bool {
	return t.Kind == sqltext.Word && sqltext.IsKeyword(t.Text)
}

func declaresCTE(words []rewrite.Word, name string) bool {
	return slices.ContainsFunc(words, func(w rewrite.Word) bool { return w.NamesCTE(name) })
}

// isArgument is for a function with a FROM of its own, as in extract(year FROM day).
func (x *text) isArgument(offset int) bool {
	tokens, depth := sqltext.Code(x.Text[:offset]), 0
	for i := len(tokens) - 1; i > 0; i-- {
		if tokens[i].Is(")") {
			depth++
		} else if tokens[i].Is("(") {
			if depth--; depth < 0 {
				return tokens[i-1].Is("EXTRACT", "TRIM", "SUBSTRING", "OVERLAY")
			}
		}
	}
	return false
}

var directive = regexp.MustCompile(`^--\s*@(?i:test|message)\b`)

// sections gives the offsets of the tests and messages that follow a query.
func (x *text) sections() (starts []int) {
	for _, token := range sqltext.Scan(x.Text) {
		if token.Kind == sqltext.Comment && directive.MatchString(token.Text) {
			starts = append(starts, token.Start)
		}
	}
	return starts
}

// doubt finds a word that may mean a node, in SQL of which there is no parse tree to tell.
func (x *text) doubt(name string, ownNode bool) (word diag.Text, why string) {
	var sure []rewrite.Move
	for _, r := range x.reads {
		if r.sure {
			sure = append(sure, r.Move)
		}
	}
	words, sections := x.Words(sure), x.sections()
	section := func(offset int) int {
		i, _ := slices.BinarySearch(sections, offset)
		return i
	}
	for _, w := range words {
		if w.Read || !strings.EqualFold(w.Name, name) || w.Before[0].Is(".", "AS") || declaresCTE(words, name) ||
			(ownNode && !x.inTest && section(w.Start) == 0) {
			continue
		}
		parsed := slices.ContainsFunc(x.traced, func(offset int) bool { return section(offset) == section(w.Start) })
		// A condition needs no table, unless it has a subquery.
		if !parsed && (!x.inTest || slices.ContainsFunc(words, func(w rewrite.Word) bool { return w.Is("SELECT") })) {
			return x.Source.Slice(w.Start, w.End), "it has a problem, so its SQL cannot be followed"
		}
		if x.Branching(w.Start) && w.Before[0].Is(",") && !w.After[0].Is(".") {
			return x.Source.Slice(w.Start, w.End), "only in a Jinja branch, where it may not be a table"
		}
	}
	return diag.Text{}, ""
}
