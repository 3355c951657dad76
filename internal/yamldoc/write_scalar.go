package yamldoc

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"
)

var (
	// typedText leaves out 007 and 0x10, which are codes though YAML would call them numbers.
	typedText = regexp.MustCompile(`^(-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?|true|false|True|False|TRUE|FALSE)$`)
	// marked text has something that YAML, or some reader of it, would take for other than text.
	marked = regexp.MustCompile("^$|^[\\s?:,\\[\\]{}#&*!|>'\"%@`]|^-($|[ -])|^(<<|\\.\\.\\.)|^[=~]$|[\\s:]$|: | #|^[-+]?\\.?\\d[\\d_.:]*([eE][-+]?\\d+)?$")
)

func unprintable(r rune) bool { return !unicode.IsPrint(r) }

// isPlain reports whether a scalar can go without quotes.
func isPlain(t *Tree, inFlow bool) bool {
	if typedText.MatchString(t.Text) {
		return t.Typed
	}
	return !marked.MatchString(t.Text) && !plainValue.MatchString(t.Text) && !strings.ContainsFunc(t.Text, unprintable) &&
		(!inFlow || !strings.ContainsAny(t.Text, ",[]{}:?")) && token.New(t.Text, t.Text, &token.Position{}).Type == token.StringType
}

// readsAs asks the parser, which has corners of its own.
func readsAs(yaml, text string, inFlow bool) bool {
	if inFlow {
		yaml = "[" + yaml + "]"
	}
	root, problem := Parse("", []byte("k: "+yaml+"\nz: z\n"))
	r := &Reader{}
	entries := r.Entries(root)
	if problem != nil || len(entries) != 2 || entries[0].IsList() != inFlow {
		return false
	}
	return slices.Equal(r.Strings(entries[0]), []string{text}) && len(r.Problems) == 0
}

func (w *writer) key(key string) string { return w.oneLine(&Tree{Text: key}, true) }

// oneLine spells a scalar with the fewest quotes, unless its author chose to have some.
func (w *writer) oneLine(t *Tree, inFlow bool) string {
	single, double := "'"+strings.ReplaceAll(t.Text, "'", "''")+"'", strconv.Quote(t.Text)
	canBeSingle := !w.cautious && !strings.ContainsFunc(t.Text, unprintable)
	style, chosen := token.StringType, false
	if p := t.from; p != nil && p.Given() && !p.shared {
		old := &Tree{Text: p.spelling(), Typed: true}
		// Quotes make text of a number, so a number gets them only from another that had them.
		style, chosen = p.node.GetToken().Type, isPlain(old, p.inFlow()) && (typedText.MatchString(old.Text) || !typedText.MatchString(t.Text))
		if p.IsPlain() && old.Text == t.Text && w.isOneLine(p) && (p.inFlow() || !inFlow || !strings.ContainsAny(t.Text, ",[]{}:?")) {
			return t.Text
		}
	}
	quoted := chosen && (style == token.SingleQuoteType || style == token.DoubleQuoteType)
	switch {
	case !quoted && isPlain(t, inFlow) && (!w.cautious || typedText.MatchString(t.Text)) && readsAs(t.Text, t.Text, inFlow):
		return t.Text
	case canBeSingle && (style == token.SingleQuoteType || (len(single) < len(double) && !quoted)):
		return single
	}
	return double
}

func (p *part) isBlock() bool { return p.node != nil && p.node.Type() == ast.LiteralType }

// scalar spells one outside brackets, after a key or a dash that stands at a column.
func (w *writer) scalar(t *Tree, column int, keyed bool) string {
	body, wasBlock := strings.TrimRight(t.Text, "\n"), t.from != nil && t.from.isBlock()
	if w.cautious || strings.TrimSpace(body) == "" || (!strings.Contains(t.Text, "\n") && !wasBlock) ||
		strings.ContainsFunc(body, func(r rune) bool { return unprintable(r) && r != '\n' && r != '\t' }) {
		return w.oneLine(t, false)
	}
	header, depth := "|", column+2
	if first := strings.TrimLeft(body, "\n")[0]; (first == ' ' || first == '\t') && keyed {
		header += "2"
	} else if wasBlock && t.from.body < t.from.end {
		line := w.text[w.lineStart(len(w.text)-len(strings.TrimLeft(w.text[t.from.body:], " \r\n"))):]
		depth = max(column+1, len(line)-len(strings.TrimLeft(line, " ")))
	}
	header += []string{"-", "", "+"}[min(len(t.Text)-len(body), 2)] + "\n"
	lines := strings.TrimSuffix(t.Text, "\n") + "\n"
	if !readsAs(header+strings.TrimSuffix(indented(lines, 2), "\n"), t.Text, false) {
		return w.oneLine(t, false)
	}
	return header + strings.TrimSuffix(indented(lines, depth), "\n")
}

// scalarInPlace changes a scalar that can keep its layout. It is nil for any other.
func (w *writer) scalarInPlace(p *part, t *Tree) []Change {
	if _, isScalar := p.scalar(); !isScalar || p.start == p.end {
		return nil
	}
	if !w.isOneLine(p) && !w.cautious && w.text[p.start] != '|' && !w.lacksItsLineBreak(p) {
		changes := t.splices
		if changes == nil {
			changes = []Change{difference(p.spelling(), t.Text)}
		}
		breaks := slices.ContainsFunc(changes, func(c Change) bool { return strings.Contains(c.Text, "\n") })
		if moved := w.inPlace(p, changes); moved != nil && !breaks && readsAs(w.part(p.start, p.end, moved), t.Text, p.inFlow()) {
			return moved
		}
	}
	if p.isBlock() || (strings.Contains(t.Text, "\n") && !p.inFlow()) {
		return nil
	}
	return []Change{{p.start, p.end, w.oneLine(t, p.inFlow())}}
}

// difference is one change from a text to another. It starts and ends on visible characters where it
// can, since only those have a known place in the file.
func difference(before, after string) Change {
	start, tail := 0, 0
	for start < min(len(before), len(after)) && before[start] == after[start] {
		start++
	}
	for start > 0 && (start == len(before) || before[start] <= ' ' || !utf8.RuneStart(before[start])) {
		start--
	}
	for tail < min(len(before)-1, len(after))-start && before[len(before)-1-tail] == after[len(after)-1-tail] {
		tail++
	}
	for tail > 0 && (before[len(before)-1-tail] <= ' ' || !utf8.RuneStart(before[len(before)-tail])) {
		tail--
	}
	return Change{start, len(before) - tail, after[start : len(after)-tail]}
}
