package jinja

import (
	"regexp"

	"github.com/nikolalohinski/gonja/v2/config"
	"github.com/nikolalohinski/gonja/v2/tokens"

	"penstock/internal/diag"
)

var digitDotWideRune = regexp.MustCompile(`(\p{Nd})\.([^[:ascii:]])`)

// lex splits a template into tokens. gonja's lexer loops for ever on a number followed by a dot
// and a wide character, so that is refused. To tell whether it stands in a tag rather than in the
// SQL or a string, the dot is replaced in two ways: only in a tag does that change a token's type.
func lex(source diag.Text) (*tokens.Stream, *diag.Diagnostic) {
	if digitDotWideRune.MatchString(source.Value) {
		marked := tokens.LexAll(digitDotWideRune.ReplaceAllString(source.Value, "$1,$2"), config.New())
		plain := tokens.LexAll(digitDotWideRune.ReplaceAllString(source.Value, "$1:$2"), config.New())
		for !marked.End() && !plain.End() {
			if marked.Next().Type != plain.Next().Type {
				return nil, source.Errorf(diag.Template, "invalid template: a number is followed by a dot and a letter or sign")
			}
		}
	}
	return tokens.LexAll(source.Value, config.New()), nil
}

// Mentions reports whether a tag of the template uses the name.
func Mentions(template, name string) bool {
	stream, problem := lex(diag.Text{Value: template})
	for problem == nil && !stream.End() {
		if token := stream.Next(); token.Type == tokens.Name && token.Val == name {
			return true
		}
	}
	return false
}
