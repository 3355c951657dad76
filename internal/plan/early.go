package plan

import (
	"fmt"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/node"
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
		if i < 0 || !worthComputingEarly(s.Inputs[i], largest) || q.Columns[strings.ToLower(q.aliases[i])] {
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

func worthComputingEarly(small *Step, largest int64) bool {
	return largest > costly && small.size*smaller <= largest
}

// hoist is ComputeEarly for a compute node below a join. The steps on the way gain a column, so it
// can be done only in a statement where nothing else reads them. It returns the SQL that changes.
func (f *Fusion) hoist() map[*Step]diag.Text {
	using, adding := map[*Step][]node.Call{}, map[*Step][]node.Call{}
	for _, step := range f.Steps {
		if step.Making == nil || step.Making.wholeRows || !f.computes(step) {
			continue
		}
		for _, call := range step.Making.Calls {
			if join := f.joinOffering(step.Inputs[0], call.Column); join != nil && worthComputingEarly(join.Inputs[1], join.Inputs[0].size) {
				using[step], adding[join] = append(using[step], call), append(adding[join], call)
			}
		}
	}
	changed := map[*Step]diag.Text{}
	for step, calls := range using {
		changed[step] = step.Making.Using(calls)
	}
	for step, calls := range adding {
		changed[step] = step.Making.Adding(calls)
	}
	return changed
}

func (f *Fusion) joinOffering(step *Step, column string) *Step {
	for ; step.Making != nil && !step.Making.wholeRows && f.reads[step] == 1 && f.computes(step); step = step.Inputs[0] {
		if step.Making.Offers[column] {
			return step
		} else if !step.Making.Carries[column] {
			break
		}
	}
	return nil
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
