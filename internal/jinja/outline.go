package jinja

import (
	"maps"
	"slices"
	"strings"

	"github.com/nikolalohinski/gonja/v2/tokens"

	"penstock/internal/diag"
)

// Outline is a template taken apart, for a program that rewrites it.
type Outline struct {
	Tags []Tag
	// Text is the template with spaces for its tags and comments, but with a ? where each {{ starts.
	Text string
	// Assigned holds the names that a tag assigns, or may change.
	Assigned map[string]bool
}

// Tag is one {{ … }} or {% … %}, in any branch.
type Tag struct {
	Start, End int
	// Keyword is the first word of a statement, and Expression is all that a {{ }} holds.
	Keyword, Expression string
	// Plain is the name that the tag prints, if it holds only that and nothing assigns it.
	Plain string
	Uses  []Use
}

// Use is a place where a tag reads a name. In var.floor the name is var.
type Use struct {
	Name  string
	Start int
}

// OutlineOf checks the names in a template, and expands nothing.
func OutlineOf(source diag.Text, scope Scope) (Outline, *diag.Diagnostic) {
	stream, problem := lex(source)
	if problem != nil {
		return Outline{}, problem
	}
	tags, problem := scanTags(source, stream, scope)
	outline := Outline{Text: authorsText(source), Assigned: map[string]bool{}}
	for _, start := range slices.Sorted(maps.Keys(tags)) {
		t := tags[start]
		described := Tag{Start: start, End: start + len(t.Value)}
		statement := strings.HasPrefix(t.Value, "{%")
		if len(t.inner) > 0 && statement {
			described.Keyword = t.inner[0].Val
		} else if len(t.inner) > 0 {
			described.Expression, described.Plain = strings.TrimRight(source.Value[t.inner[0].Pos:described.End-2], "-+ \t\n"), t.plain
		}
		for i, token := range t.inner {
			if t.reads(i, statement) {
				described.Uses = append(described.Uses, Use{token.Val, token.Pos})
			}
		}
		for _, name := range t.binds {
			outline.Assigned[name] = true
		}
		outline.Tags = append(outline.Tags, described)
	}
	return outline, problem
}

// reads asks classify about one token, by giving it a name that no other can have.
func (t *tag) reads(i int, statement bool) bool {
	if !slices.ContainsFunc(t.uses, func(name string) bool { return root(name) == t.inner[i].Val }) {
		return false
	}
	marked, probe := *t.inner[i], tag{inner: slices.Clone(t.inner)}
	marked.Val, probe.inner[i] = "?", &marked
	return probe.classify(statement) == nil && slices.Contains(probe.uses, "?")
}

func authorsText(source diag.Text) string {
	text := []byte(strings.Repeat(" ", len(source.Value)))
	stream, _ := lex(source) // it has been lexed before
	for inComment := false; !stream.End(); {
		token := stream.Next()
		if token.Type == tokens.Data && !inComment {
			copy(text[token.Pos:], token.Val)
		} else if token.Type == tokens.VariableBegin {
			text[token.Pos] = '?'
		}
		inComment = token.Type == tokens.CommentBegin
	}
	return string(text)
}

// Branching reports whether an {% if %} or a {% for %} decides on the text at an offset.
func (o Outline) Branching(offset int) bool {
	depth := 0
	for _, t := range o.Tags {
		if t.Start < offset {
			depth += map[string]int{"if": 1, "for": 1, "endif": -1, "endfor": -1}[t.Keyword]
		}
	}
	return depth > 0
}
