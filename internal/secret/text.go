package secret

import (
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"penstock/internal/diag"
)

// The shorter a secret, the likelier it is part of a text by chance. So it is hidden anywhere only
// from one length on, as a whole word from another, and below that only alone between quotes.
const (
	hiddenAnywhere = 6
	hiddenAsWord   = 4
)

var startsAsWord, endsAsWord = regexp.MustCompile(`^\w`), regexp.MustCompile(`\w$`)

// finder matches the secrets in any letter case, and captures the quotes around a short one. It is nil for none.
func finder(secrets []string) *regexp.Regexp {
	var long, short []string
	for _, secret := range secrets {
		for _, text := range spellings(secret) {
			switch pattern, length := regexp.QuoteMeta(text), utf8.RuneCountInString(secret); {
			case length >= hiddenAnywhere:
				long = append(long, pattern)
			case length >= hiddenAsWord:
				long = append(long, boundary(startsAsWord, text)+pattern+boundary(endsAsWord, text))
			case length > 0:
				short = append(short, pattern)
			}
		}
	}
	if short != nil {
		long = append(long, `(['"])(?:`+strings.Join(short, "|")+`)(['"])`)
	}
	if long == nil {
		return nil
	}
	found := regexp.MustCompile("(?i)" + strings.Join(long, "|"))
	found.Longest() // one secret may begin with another
	return found
}

func boundary(edge *regexp.Regexp, text string) string {
	if edge.MatchString(text) {
		return `\b`
	}
	return ""
}

// spellings are the ways in which SQL, a shell, a message and a URL write a text.
func spellings(text string) []string {
	quoted := strconv.Quote(text)
	all := []string{quoted[1 : len(quoted)-1], url.QueryEscape(text), url.PathEscape(text)}
	text = string([]rune(text)) // a pattern must be UTF-8, and its U+FFFD matches any stray byte
	all = append(all, text, strings.ReplaceAll(text, `'`, `''`), strings.ReplaceAll(text, `"`, `""`), strings.ReplaceAll(text, `'`, `'\''`))
	slices.Sort(all)
	return slices.Compact(all)
}

// Text is for any text that may quote a secret.
func (s Set) Text(text string) string {
	if s.inText == nil {
		return text
	}
	return s.inText.ReplaceAllString(text, "${1}"+Hidden+"${2}")
}

// Problem gives a copy. In its source line, every character keeps its column.
func (s Set) Problem(problem *diag.Diagnostic) *diag.Diagnostic {
	shown := *problem
	shown.Message, shown.Hint, shown.Within, shown.File = s.Text(shown.Message), s.Text(shown.Hint), s.Text(shown.Within), s.Text(shown.File)
	if s.inText != nil {
		shown.Source = s.inText.ReplaceAllStringFunc(shown.Source, func(found string) string { return strings.Repeat("*", utf8.RuneCountInString(found)) })
	}
	return &shown
}
