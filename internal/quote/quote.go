// Package quote turns text into SQL, or a shell word, that can only ever mean that text.
package quote

import "strings"

// Name quotes an identifier.
func Name(name string) string {
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

// Text quotes a string literal.
func Text(text string) string {
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}

// List quotes each item and joins them with commas.
func List(items []string, quote func(string) string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = quote(item)
	}
	return strings.Join(quoted, ", ")
}

var globEscaper = strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]")

// Unglob escapes a path, since DuckDB's readers take every path as a pattern.
func Unglob(path string) string {
	return globEscaper.Replace(path)
}

// Shell quotes a word for a command that a person may paste.
func Shell(word string) string {
	if word != "" && !strings.ContainsAny(word, " \t\n'\"\\$`&|;<>()[]{}*?!#~") {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
