package jinja

import (
	"slices"

	"github.com/nikolalohinski/gonja/v2/exec"
	"github.com/nikolalohinski/gonja/v2/tokens"

	"penstock/internal/value"
)

// Form is all that a template can learn of a value without consulting it: its SQL type, and whether it is true.
func Form(v value.Value) string {
	if exec.AsValue(native(v)).IsTrue() {
		return v.SQLType()
	}
	return "not " + v.SQLType()
}

// consult marks the params of which the tag may learn more than their Form, also in a branch not taken.
// What becomes of a plain {{ x }} is for the sink to say.
func (t tag) consult(scope Scope) {
	for i, token := range t.inner {
		v, member := scope.Params[token.Val], i > 0 && t.inner[i-1].Type == tokens.Dot
		if token.Type == tokens.Name && !member && t.plain == "" && slices.Contains(t.uses, token.Val) && !t.onlyTests(i) {
			v.Consult()
		}
	}
}

// onlyTests reports whether the name at i is asked no more than whether it is defined, or whether it is true.
func (t tag) onlyTests(i int) bool {
	is := func(i int, words ...string) bool {
		return i >= 0 && i < len(t.inner) && t.inner[i].Type != tokens.String && slices.Contains(words, t.inner[i].Val)
	}
	// After any other token, the name could be the end of a longer expression.
	if i > 0 && (!is(i-1, "if", "elif", "and", "or", "not", "(") || is(i-2, "is")) {
		return false
	}
	if test := i + 2; is(i+1, "is") {
		if is(test, "not") {
			test++
		}
		return is(test, "defined", "undefined", "none")
	}
	// Within brackets, `x or y` may give the value itself to something else.
	bracketed := slices.ContainsFunc(t.inner[:i], func(token *tokens.Token) bool {
		return token.Type == tokens.LeftParenthesis || token.Type == tokens.LeftBracket || token.Type == tokens.LeftBrace
	})
	return is(0, "if", "elif") && !bracketed && (i == len(t.inner)-1 || is(i+1, "and", "or"))
}
