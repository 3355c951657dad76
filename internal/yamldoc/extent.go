package yamldoc

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"
)

// part is a value, with the bytes that it takes in the file.
type part struct {
	Value
	start, end int
	// lead is where its entry or item begins: at the key, or at the dash.
	lead int
	// body is where a scalar's text begins, after any quote or header.
	body        int
	parent, key *part
	children    []*part
	// flow is set for a collection in brackets, and shared for an anchor or an alias.
	flow, shared bool
}

// measurer finds the parts by following the parse tree through the text. The parser's own positions
// give no ends, and drift after escapes.
type measurer struct {
	doc      *document
	text     string
	at       int
	comments []Change
	lost     bool
}

func (m *measurer) skipHeading() {
	m.at = len(m.text) - len(strings.TrimPrefix(m.text, "\ufeff"))
	for m.take("%") {
		m.at = lineEnd(m.text, m.at)
	}
	m.take("---")
}

// skip passes over white space and comments.
func (m *measurer) skip() {
	for ; m.at < len(m.text) && strings.ContainsRune(" \t\r\n#", rune(m.text[m.at])); m.at++ {
		if m.text[m.at] == '#' {
			m.comment()
			m.at--
		}
	}
}

func (m *measurer) comment() {
	end := lineEnd(m.text, m.at)
	if n := len(m.comments); n == 0 || m.comments[n-1].Start < m.at {
		m.comments = append(m.comments, Change{m.at, end, m.text[m.at:end]})
	}
	m.at = end
}

// take moves past a mark, if that comes next.
func (m *measurer) take(mark string) bool {
	before := m.at
	if m.skip(); strings.HasPrefix(m.text[m.at:], mark) {
		m.at += len(mark)
		return true
	}
	m.at = before
	return false
}

func (m *measurer) need(mark string) { m.lost = !m.take(mark) || m.lost }

func (m *measurer) measure(node ast.Node, parent *part) *part {
	p := &part{Value: Value{node: node, doc: m.doc}, parent: parent}
	if node == nil || node.GetToken().Type == token.ImplicitNullType {
		p.start, p.lead, p.end = m.at, m.at, m.at
		return p
	}
	m.skip()
	p.start, p.lead, p.body = m.at, m.at, m.at
	switch n := node.(type) {
	case *ast.AnchorNode:
		m.need("&" + n.Name.GetToken().Value)
		p = m.measure(n.Value, parent)
		p.shared = true
	case *ast.AliasNode:
		m.need("*" + n.Value.GetToken().Value)
		p.shared = true
	case *ast.TagNode:
		m.need(n.Start.Value)
		p = m.measure(n.Value, parent)
	case *ast.MappingNode:
		m.mapping(p, n)
	case *ast.SequenceNode:
		m.sequence(p, n)
	case *ast.LiteralNode:
		m.block(p, n)
	default:
		m.scalar(p, node.GetToken())
	}
	p.end = m.at
	return p
}

func (m *measurer) mapping(p *part, n *ast.MappingNode) {
	p.flow = n.IsFlowStyle && m.take("{")
	for _, pair := range n.Values {
		key := m.measure(pair.Key, p)
		m.take(":")
		entry := m.measure(pair.Value, p)
		entry.key, entry.lead, p.children = key, key.start, append(p.children, entry)
		if p.flow {
			m.take(",")
		}
	}
	if p.flow {
		m.need("}")
	}
}

func (m *measurer) sequence(p *part, n *ast.SequenceNode) {
	p.flow = n.IsFlowStyle && m.take("[")
	for _, value := range n.Values {
		m.skip()
		lead := m.at
		if !p.flow {
			m.need("-")
		}
		item := m.measure(value, p)
		item.lead, p.children = lead, append(p.children, item)
		if p.flow {
			m.take(",")
		}
	}
	if p.flow {
		m.need("]")
	}
}

func (m *measurer) block(p *part, n *ast.LiteralNode) {
	m.need(strings.TrimSpace(n.Start.Value))
	p.body = lineEnd(m.text, m.at)
	if strings.TrimSpace(n.Value.Value) == "" {
		return
	}
	if hash := strings.IndexByte(m.text[m.at:p.body], '#'); hash >= 0 {
		m.at += hash
		m.comment()
	}
	m.at = p.body
	m.visible(n.Value.Value)
}

func (m *measurer) scalar(p *part, t *token.Token) {
	if t.Type != token.SingleQuoteType && t.Type != token.DoubleQuoteType {
		m.visible(t.Value)
		return
	}
	p.body++
	for m.at++; m.at < len(m.text); m.at++ {
		if isEscape(t.Type, m.text[m.at:]) {
			m.at++
		} else if m.text[m.at] == m.text[p.start] {
			m.at++
			return
		}
	}
	m.at, m.lost = len(m.text), true
}

func isEscape(style token.Type, text string) bool {
	return (style == token.DoubleQuoteType && strings.HasPrefix(text, `\`)) || (style == token.SingleQuoteType && strings.HasPrefix(text, "''"))
}

// visible moves past a value whose white space YAML may have folded or indented.
func (m *measurer) visible(value string) {
	for _, r := range value {
		if unicode.IsSpace(r) {
			continue
		}
		rest := strings.TrimLeftFunc(m.text[m.at:], unicode.IsSpace)
		found, size := utf8.DecodeRuneInString(rest)
		m.at, m.lost = len(m.text)-len(rest)+size, m.lost || found != r
	}
}

// lineEnd is the offset of the line break at or after an offset, or the end of the text.
func lineEnd(text string, at int) int {
	if i := strings.IndexAny(text[at:], "\r\n"); i >= 0 {
		return at + i
	}
	return len(text)
}
