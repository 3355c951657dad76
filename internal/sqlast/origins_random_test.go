package sqlast

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// grammar gives the choices for each word that starts with %. Its few names clash on purpose.
var grammar = map[string][]string{
	"%query": {"%select", "%select", "%select", "FROM %from", "(%query) %set (%query)", "(%select) UNION ALL BY NAME (%query)",
		"WITH %cte %aliases AS (%query) %select", "SELECT %item, %item FROM %from GROUP BY ALL", "SELECT %item, %item FROM %from GROUP BY %name",
		"PIVOT %table ON %name IN ('k', 'ak') USING min(%name)", "UNPIVOT %table ON %melted"},
	"%select": {"SELECT %item FROM %from", "SELECT %item, %item FROM %from", "SELECT %item, %item, %item FROM %from"},
	"%set":    {"UNION", "UNION ALL", "EXCEPT", "INTERSECT"},
	"%melted": {"%name", "%name, %name", "COLUMNS('x|y')", "upper(%name)", "'x'", "%star"},
	"%item": {"%name", "%name", "%name AS %name", "%name AS %name", "%alias.%name", "%star", "%star", "%star", "upper(%name)", "upper(%name) AS %name",
		"NULL AS %name", "#2", "#4", "COLUMNS('^[xk]')", "COLUMNS(['y', 'k'])", "upper(COLUMNS('k'))", "{x: 'p', k: 'q'} AS %alias",
		"unnest({x: 'p', y: 'q'})", "unnest([%name, 'p']) AS %name", "coalesce(%alias.k, %alias.k)", "%name AS %alias"},
	"%star": {"*", "*", "%alias.*", "* EXCLUDE (%name)", "* EXCLUDE (%alias.%name)", "* REPLACE (%name AS %name)", "* REPLACE (upper(%name) AS %name)",
		"* RENAME (%name AS %name)", "* RENAME (%alias.%name AS %name)", "%alias.* EXCLUDE (%name) RENAME (%name AS %name)", "COLUMNS(* EXCLUDE (%name))"},
	"%from": {"%table", "%table", "%table", "%from, %table", "%from %how JOIN %table USING (%key)", "%from %how JOIN %table USING (k)",
		"%from NATURAL %how JOIN %table", "%from %how JOIN %table ON a.k = b.k", "%from POSITIONAL JOIN %table", "%table %how JOIN (%table %how JOIN %table USING (k)) USING (%key)"},
	"%how": {"", "LEFT", "RIGHT", "FULL", "FULL", "SEMI", "ANTI"},
	"%table": {"a", "a", "b", "b", "c", "%cte AS %alias %aliases", "(%query) AS %alias %aliases", "(%query)", "(%select)",
		"unnest(['k', 'p']) AS %alias(%name)", "(VALUES ('k', 'p')) AS %alias %aliases"},
	"%aliases": {"", "", "(%name)", "(%name, %name)"},
	"%cte":     {"a", "b"},
	"%alias":   {"a", "b", "t"},
	"%key":     {"k", "y", "k, y", "x"},
	"%name":    {"x", "x", "k", "k", "K", "y", "y", "z", "k_1", `"upper(k)"`},
}

// expand takes only a word's first choices once it is deep, since those end soon.
func expand(random *rand.Rand, text string, depth int) string {
	before, rest, found := strings.Cut(text, "%")
	if !found {
		return text
	}
	after := strings.TrimLeft(rest, "abcdefghijklmnopqrstuvwxyz")
	word := "%" + strings.TrimSuffix(rest, after)
	choices := grammar[word]
	if depth > 4 && (word == "%table" || word == "%from") {
		choices = choices[:3]
	}
	return before + expand(random, choices[random.IntN(len(choices))], depth+1) + expand(random, after, depth)
}

// FuzzOrigins compares the origins of random queries with their rows. Most of them do not bind.
func FuzzOrigins(f *testing.F) {
	f.Add(uint64(1))
	f.Add(uint64(2))
	b := newBench(f)
	f.Fuzz(func(t *testing.T, seed uint64) {
		random := rand.New(rand.NewPCG(seed, 0))
		for range 100 {
			_, _ = b.check(t, expand(random, "%query", 0))
		}
	})
}
