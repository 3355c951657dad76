package edit

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"penstock/internal/diag"
	"penstock/internal/yamldoc"
)

// defaultNames are for the kinds whose own name would need quotes in SQL, or would say little.
var defaultNames = map[string]string{
	"cast": "typed", "join": "joined", "limit": "limited", "pivot": "pivoted", "select": "selected", "sql": "query",
	"union": "stacked", "unpivot": "unpivoted", "window": "windowed",
}

var numbered = regexp.MustCompile(`_[1-9]\d?\d?$`)

// unused is the name, or else the first of NAME_2, NAME_3 and so on that is not taken.
func unused(name string, taken func(string) bool) string {
	stem := numbered.ReplaceAllString(name, "")
	for n := 2; taken(name); n++ {
		name = stem + "_" + strconv.Itoa(n)
	}
	return name
}

// freeName avoids whatever a node reads, even in vain, so that a new node never takes a table's place.
func (g *graph) freeName(wish string, others ...string) string {
	taken := map[string]bool{}
	for _, n := range g.nodes {
		others = append(others, n.name())
		for _, r := range g.links[n].reads {
			others = append(others, r.owner())
		}
	}
	for _, output := range itemsOf(g.head().Get("outputs"), yamldoc.Map) {
		others = append(others, output.Key)
	}
	for _, name := range append(others, g.inputs()...) {
		taken[strings.ToLower(name)] = true
	}
	return unused(wish, func(name string) bool { return taken[strings.ToLower(name)] })
}

// usable turns a wish into a name.
func usable(wish string) string {
	return strings.Map(func(r rune) rune {
		if !isAllowed(r) {
			return '_'
		}
		return r
	}, strings.TrimSpace(wish))
}

// isAllowed leaves out what would make a name an output, a path or Jinja.
func isAllowed(r rune) bool { return unicode.IsPrint(r) && !strings.ContainsRune(`./\{}`, r) }

func (g *graph) checkName(n *item, name string) *diag.Diagnostic {
	other, output := g.named(name), g.head().Get("outputs").Get(name)
	switch {
	case strings.TrimSpace(name) == "":
		return g.refuse(n, "a node needs a name").Hintf("type one, such as paid_orders")
	case usable(name) != name:
		return g.refuse(n, "%q cannot be a node's name", name).Hintf("leave out dots, slashes, braces and spaces at either end")
	case other != nil && other != n:
		return g.refuse(other, "a node is already named %q", other.name()).Hintf("choose another name; names match in any letter case")
	case containsFold(g.inputs(), name), output != nil && !strings.EqualFold(output.Text, n.name()):
		return g.refuse(n, "the template has an input or an output named %q", name).Hintf("choose another name")
	}
	return nil
}
