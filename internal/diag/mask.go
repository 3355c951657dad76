package diag

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// credential captures a URL's user and password, or a value in its query.
var credential = regexp.MustCompile(`://([^\s/?#"]+)@|[?&][\w.%-]+=([^\s&{'"]+)`)

// Masked hides what may be a secret in the URLs of a text. Every character keeps its column.
func Masked(text string) string {
	masked, done := "", 0
	for _, at := range credential.FindAllStringSubmatchIndex(text, -1) {
		from, to := max(at[2], at[4]), max(at[3], at[5])
		masked, done = masked+text[done:from]+strings.Repeat("*", utf8.RuneCountInString(text[from:to])), to
	}
	return masked + text[done:]
}
