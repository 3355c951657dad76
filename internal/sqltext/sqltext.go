// Package sqltext splits SQL into tokens. It tells code from strings and comments, and finds the
// extent of names. What the SQL means comes from DuckDB's parser.
package sqltext

import (
	"regexp"
	"strings"
)

// Kind is a kind of token.
type Kind int

// The kinds of token.
const (
	Symbol Kind = iota
	Word        // a keyword, a bare name or a number
	QuotedName
	String
	Param
	Comment
)

// Token is sql[Start:End].
type Token struct {
	Kind       Kind
	Text       string
	Start, End int
	// Open means that the text ended inside this string, name or comment.
	Open bool
}

// Is reports whether the token is one of these keywords or symbols.
func (t Token) Is(texts ...string) bool {
	for _, text := range texts {
		if (t.Kind == Word || t.Kind == Symbol) && strings.EqualFold(t.Text, text) {
			return true
		}
	}
	return false
}

// Name is the token without its quotes.
func (t Token) Name() string {
	if t.Open || t.Text == "" || (t.Text[0] != '"' && t.Text[0] != '\'') {
		return t.Text
	}
	mark := t.Text[:1]
	return strings.ReplaceAll(t.Text[1:len(t.Text)-1], mark+mark, mark)
}

// Scan returns every token but white space.
func Scan(sql string) []Token {
	var tokens []Token
	for at := 0; at < len(sql); {
		if space := spaceLength(sql[at:]); space > 0 {
			at += space
			continue
		}
		kind, length := next(sql[at:])
		token := Token{Kind: kind, Start: at, End: at + length}
		if length < 0 {
			token.End, token.Open = len(sql), true
		}
		token.Text = sql[at:token.End]
		tokens = append(tokens, token)
		at = token.End
	}
	return tokens
}

// Code returns the tokens that are not comments.
func Code(sql string) []Token {
	tokens := Scan(sql)
	code := tokens[:0]
	for _, token := range tokens {
		if token.Kind != Comment {
			code = append(code, token)
		}
	}
	return code
}

var dollarTag = regexp.MustCompile(`^\$([\pL_][\pL\d_]*)?\$`)

// next measures the token at the start of text. The length is negative if it never ends.
func next(text string) (Kind, int) {
	switch first := text[0]; {
	case strings.HasPrefix(text, "--"):
		return Comment, strings.IndexAny(text, "\r\n")
	case strings.HasPrefix(text, "/*"):
		return Comment, blockCommentLength(text)
	case first == '\'':
		return String, quotedLength(text, 0, false)
	case first == '"':
		return QuotedName, quotedLength(text, 0, false)
	case (first == 'e' || first == 'E') && strings.HasPrefix(text[1:], "'"):
		return String, quotedLength(text, 1, true)
	case first == '$':
		tag := dollarTag.FindString(text)
		if tag == "" {
			return Param, wordLength(text)
		}
		if end := strings.Index(text[len(tag):], tag); end >= 0 {
			return String, end + 2*len(tag)
		}
		return String, -1
	case isWordByte(first):
		return Word, wordLength(text)
	}
	return Symbol, 1
}

func quotedLength(text string, opening int, backslashes bool) int {
	mark := text[opening]
	for i := opening + 1; i < len(text); i++ {
		switch {
		case backslashes && text[i] == '\\', text[i] == mark && i+1 < len(text) && text[i+1] == mark:
			i++
		case text[i] == mark:
			return i + 1
		}
	}
	return -1
}

func blockCommentLength(text string) int {
	depth := 0
	for i := 0; i+1 < len(text); i++ {
		switch text[i : i+2] {
		case "/*":
			depth++
			i++
		case "*/":
			i++
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return -1
}

func wordLength(text string) int {
	length := 1
	for length < len(text) && (isWordByte(text[length]) || text[length] == '$') && spaceLength(text[length:]) == 0 {
		length++
	}
	return length
}

func isWordByte(b byte) bool {
	return b == '_' || b >= 0x80 || ('0' <= b && b <= '9') || ('a' <= b|0x20 && b|0x20 <= 'z')
}

// spaceLength also knows the no-break space, which comes with SQL pasted from a web page.
func spaceLength(text string) int {
	const noBreak = "\u00a0"
	switch {
	case text[0] <= ' ':
		return 1
	case strings.HasPrefix(text, noBreak):
		return len(noBreak)
	}
	return 0
}

// Balanced reports whether sql closes each parenthesis that it opens and no other, so that it
// stays one expression when it is put between parentheses.
func Balanced(sql string) bool {
	depth := 0
	for _, token := range Code(sql) {
		if token.Is("(") {
			depth++
		} else if token.Is(")") {
			if depth--; depth < 0 {
				return false
			}
		}
	}
	return depth == 0
}
