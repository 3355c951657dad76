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

	"penstock/internal/diag"
)

var (
	plainText = regexp.MustCompile(`^[\pL_]([\pL\d_ ./()-]*[\pL\d_)])?$`)
	// Older readers of YAML take all of these for booleans or null.
	plainValue = regexp.MustCompile(`^(?i:null|true|false|yes|no|on|off)$`)
)

// Spell writes text on one line, so that YAML reads it as that text wherever it stands.
func Spell(text string) string {
	switch {
	case plainText.MatchString(text) && !plainValue.MatchString(text):
		return text
	case strings.Contains(text, `"`) && !strings.ContainsFunc(text, func(r rune) bool { return r == '\'' || !unicode.IsPrint(r) }):
		return "'" + text + "'"
	}
	return strconv.Quote(text)
}

// Replace puts YAML, on one line, in the place of a value or a key.
func (f *File) Replace(at Path, yaml string) {
	if p := f.find(at); p != nil {
		if p.start == p.end {
			yaml = " " + yaml
		}
		*f = *f.with(Change{p.start, p.end, yaml})
	}
}

// Splice changes parts of a scalar's text. The scalar keeps its style and its layout if they can hold
// the new text, and is otherwise put in quotes.
func (f *File) Splice(at Path, changes ...Change) {
	p := f.find(at)
	if p == nil || len(changes) == 0 {
		return
	}
	text := Apply(p.spelling(), changes...)
	for _, attempt := range [][]Change{f.inPlace(p, changes), {{p.start, p.end, Spell(text)}}} {
		if edited := f.with(attempt...); edited.problem == nil && f.differsOnlyIn(edited, p, text) {
			*f = *edited
			return
		}
	}
	f.problem = p.Place().Errorf(diag.YAML, "this value cannot be edited where it stands")
}

// inPlace moves changes from the scalar's text to the file's. It may be wrong, so its result is checked.
func (f *File) inPlace(p *part, changes []Change) (moved []Change) {
	style := p.node.GetToken().Type
	starts, ends := f.offsets(p)
	for _, c := range changes {
		start, hasStart := starts[c.Start]
		end, hasEnd := ends[c.End]
		if c.Start == c.End {
			end, hasEnd = start, true
		}
		switch {
		case !hasStart || !hasEnd:
			return nil
		case style == token.SingleQuoteType:
			c.Text = strings.ReplaceAll(c.Text, "'", "''")
		case style == token.DoubleQuoteType:
			quoted := strconv.Quote(c.Text)
			c.Text = quoted[1 : len(quoted)-1]
		case p.inFlow() && strings.ContainsAny(c.Text, ",[]{}"):
			return nil // this parser allows some of them there, but others do not
		}
		moved = append(moved, Change{start, end, c.Text})
	}
	return moved
}

// offsets tells where each visible character of a scalar's text starts and ends in the file.
func (f *File) offsets(p *part) (starts, ends map[int]int) {
	starts, ends = map[int]int{}, map[int]int{}
	at, style := p.body, p.node.GetToken().Type
	for offset, r := range p.spelling() {
		for found := unicode.IsSpace(r); !found && at < p.end; {
			written, size := utf8.DecodeRuneInString(f.text[at:])
			if isEscape(style, f.text[at:]) {
				size = 2 + map[byte]int{'x': 2, 'u': 4, 'U': 8}[f.text[at+1]]
				if written, _, _, _ = strconv.UnquoteChar(f.text[at:], '"'); style == token.SingleQuoteType {
					written = '\''
				}
			}
			if found = written == r; found {
				starts[offset], ends[offset+utf8.RuneLen(r)] = at, at+size
			}
			at += size
		}
	}
	return starts, ends
}

// differsOnlyIn reports whether the edited file reads as this one does, but for the text of one scalar.
func (f *File) differsOnlyIn(edited *File, changed *part, text string) bool {
	return slices.EqualFunc(f.root.all(), edited.root.all(), func(before, after *part) bool {
		if before == changed {
			return after.spelling() == text && !after.shared && (after.node.Type() == ast.StringType || after.node.Type() == ast.LiteralType)
		}
		return before.spelling() == after.spelling() && len(before.children) == len(after.children)
	})
}
