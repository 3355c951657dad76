package plan

import (
	"fmt"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/quote"
	"penstock/internal/sqlast"
	"penstock/internal/tabular"
)

// smaller is how many times smaller than the largest table of a join a lookup table must be.
const smaller = 4

// parsed is what a step keeps of its query until its inputs' columns are known.
type parsed struct {
	*sqlast.Query
	// For each table, aliases has what the query calls it, and names its change to its step's name.
	aliases []string
	names   []splice
}

// ComputeEarly returns the step's SQL with functions of a lookup table's column computed before the
// join: once for each row of the small table rather than of the large one. DuckDB does not do this
// itself. It reports false if there is nothing to move.
func (s *Step) ComputeEarly(columnsOf func(*Step) []tabular.Column) (diag.Text, bool) {
	q := s.parsed
	if q == nil {
		return diag.Text{}, false
	}
	var largest int64
	for i, table := range q.Tables {
		if table.Joined {
			largest = max(largest, s.Inputs[i].size)
		}
	}
	var splices []splice
	added := make([]string, len(q.Tables))
	hidden := map[*sqlast.Table]string{}
	for n, call := range q.Early {
		i := s.ownerOf(call.Column, columnsOf)
		// A table whose name is also used as a column may be read as a whole row.
		if i < 0 || largest <= costly || s.Inputs[i].size*smaller > largest || q.Columns[strings.ToLower(q.aliases[i])] {
			continue
		}
		name := quote.Name(fmt.Sprintf("computed early %d", n+1))
		column := quote.Name(q.aliases[i]) + "." + name
		added[i] += ", " + q.SQL.Value[call.Start:call.End] + " AS " + name
		hidden[&q.Tables[i]] = strings.TrimPrefix(hidden[&q.Tables[i]]+", "+column, ", ")
		splices = append(splices, splice{call.Start, call.End, " " + column + " "})
	}
	for i, table := range q.Tables {
		name, alias := q.names[i], quote.Name(q.aliases[i])
		if added[i] != "" {
			if name.text = "(SELECT *" + added[i] + " FROM " + s.Inputs[i].Table + " AS " + alias + ")"; table.NeedsAlias {
				name.text += " AS " + alias
			}
		}
		splices = append(splices, name)
	}
	return apply(q.SQL, slices.Concat(splices, insertions(q.Hide("", hidden)))), len(hidden) > 0
}

// ownerOf finds the one joined table that has the column, or -1.
func (s *Step) ownerOf(column []string, columnsOf func(*Step) []tabular.Column) int {
	owner := -1
	for i, table := range s.parsed.Tables {
		named := len(column) == 1 || (len(column) == 2 && strings.EqualFold(column[0], s.parsed.aliases[i]))
		if table.Joined && named && tabular.Has(columnsOf(s.Inputs[i]), column[len(column)-1]) {
			if owner >= 0 {
				return -1
			}
			owner = i
		}
	}
	return owner
}
