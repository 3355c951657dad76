package sqlast

import (
	"slices"
	"sort"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/sqltext"
)

// Table is a name in FROM, or a call such as name(region := 'South').
type Table struct {
	Path []string
	// Start and End are its bytes in Query.SQL, with the arguments but without the alias.
	Start, End int
	// NeedsAlias means that a replacement must be given the written name as its alias.
	NeedsAlias bool
	// Joined is set for the tables of the outermost FROM, if the query has Early calls.
	Joined bool
	Call   bool
	Args   []Arg
	Alias  string

	location int // as the parser gives it
}

// Arg is an argument of a call. Its Name is empty when it is given by position.
type Arg struct {
	Name  string
	Place diag.Text
	// Constant is nil when the argument would have to be computed.
	Constant *Constant
}

// Constant is a literal, a list of them, or a parameter.
type Constant struct {
	Text  string
	Param string
	Null  bool
	Items []*Constant // not nil for a list
}

func (w *walker) table(n tree, scope []string) {
	path := n.child("qualified_name").texts("path")
	if len(path) > 0 && slices.Contains(scope, strings.ToLower(path[len(path)-1])) &&
		(len(path) == 1 || strings.EqualFold(path[0], "recurring")) {
		return
	}
	if table, _, ok := w.find(n, path); ok {
		w.query.Tables = append(w.query.Tables, table)
	}
}

func (w *walker) call(n tree) {
	function := n.child("function")
	path := function.child("qualified_name").texts("path")
	if len(path) == 1 && generators[strings.ToLower(path[0])] {
		return
	}
	table, next, ok := w.find(n, path)
	if !ok {
		return
	}
	table.Call = true
	if last := closing(w.query.tokens, next); last > 0 {
		table.End = w.query.tokens[last].End
	}
	for _, argument := range function.children("arguments") {
		expression := argument.child("expression")
		table.Args = append(table.Args, Arg{Name: argument.text("name"), Place: w.place(expression), Constant: constant(expression)})
	}
	w.query.Tables = append(w.query.Tables, table)
}

// find locates the tokens that spell path, and returns the index of the token after them. The
// parser's location may begin at a leading `alias:`, and is missing after TABLE or SUMMARIZE.
func (w *walker) find(n tree, path []string) (Table, int, bool) {
	start, _ := n.location()
	first := sort.Search(len(w.query.tokens), func(i int) bool { return w.query.tokens[i].Start >= start })
	for i := first; len(path) > 0 && i < len(w.query.tokens); i++ {
		next := i + 2*len(path) - 1
		if next > len(w.query.tokens) || !spells(w.query.tokens[i:next], path) || (next < len(w.query.tokens) && w.query.tokens[next].Is(":")) {
			continue
		}
		bare := i > 0 && w.query.tokens[i-1].Is("TABLE", "SUMMARIZE", "DESCRIBE", "DESC", "SHOW")
		table := Table{Path: path, Start: w.query.tokens[i].Start, End: w.query.tokens[next-1].End, location: start}
		table.Alias, table.NeedsAlias = n.text("alias"), n["alias"] == nil && !bare
		taken := slices.ContainsFunc(w.query.Tables, func(t Table) bool { return t.Start == table.Start })
		if start >= 0 || (bare && !taken) {
			return table, next, true
		}
	}
	w.refuse(n, "write the name "+strings.Join(path, ".")+" plainly, or in double quotes")
	return Table{}, 0, false
}

func spells(tokens []sqltext.Token, path []string) bool {
	for i, token := range tokens {
		if (i%2 == 1 && !token.Is(".")) || (i%2 == 0 && !strings.EqualFold(token.Name(), path[i/2])) {
			return false
		}
	}
	return true
}

func constant(n tree) *Constant {
	switch n.text("class") {
	case "CONSTANT":
		literal := n.child("literal")
		return &Constant{Text: literal.text("text"), Null: literal.text("kind") == "NULL_LITERAL"}
	case "PARAMETER":
		return &Constant{Param: n.text("identifier")}
	case "CAST":
		// Only casts that merely label a value: dropping any other could change it.
		inner, label := constant(n.child("child")), strings.ToUpper(n.child("type_expr").text("type_name"))
		if inner != nil && (inner.Param != "" || label == "DATE" || label == "TIMESTAMP") {
			return inner
		}
	case "FUNCTION":
		if n.text("function_name") != "list_value" {
			return nil
		}
		list := &Constant{Items: []*Constant{}}
		for _, argument := range n.children("arguments") {
			item := constant(argument.child("expression"))
			if item == nil || item.Null || item.Items != nil {
				return nil
			}
			list.Items = append(list.Items, item)
		}
		return list
	}
	return nil
}
