package table

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/tabular"
)

// Written is the columns of one writer's rows. Writer is empty for events and appends.
type Written struct {
	Writer  string
	Columns []tabular.Column
	Rows    int64
}

// Written lists the writers that have rows in a table, or have had.
func (s *Store) Written(ctx context.Context, table string) (all []Written, err error) {
	snap := &Snapshot{}
	err = s.read(ctx, func(tx *sql.Tx) (err error) {
		snap.strands, err = liveStrands(ctx, tx, table)
		return err
	})
	return snap.Written(), err
}

// Replacing lists the writers as they will be once some have written anew.
func Replacing(all []Written, anew ...Written) []Written {
	all = slices.Concat(anew, all)
	slices.SortStableFunc(all, func(a, b Written) int { return strings.Compare(strings.ToLower(a.Writer), strings.ToLower(b.Writer)) })
	return slices.CompactFunc(all, func(a, b Written) bool { return strings.EqualFold(a.Writer, b.Writer) })
}

// ColumnsWith gives the table's columns: those declared, then the others that pipes write. A declared
// type stands, and otherwise the widest does. The error names a column whose values would change.
func (s Spec) ColumnsWith(all []Written) ([]tabular.Column, error) {
	columns, from := slices.Clone(s.Columns), map[int]string{}
	for _, written := range all {
		for _, column := range written.Columns {
			switch i := tabular.Index(columns, column.Name); {
			case i < 0 && written.Writer == "": // it is no longer declared, and comes back if it is again
			case i < 0:
				from[len(columns)], columns = written.Writer, append(columns, column)
			case widens(column.Type, columns[i].Type):
			case i >= len(s.Columns) && widens(columns[i].Type, column.Type):
				columns[i].Type = column.Type
			default:
				return nil, s.clash(written.Writer, column, from[i], columns[i].Type)
			}
		}
	}
	return columns, nil
}

func (s Spec) clash(writer string, column tabular.Column, otherWriter, otherType string) *diag.Diagnostic {
	other := "it is declared as " + otherType
	if otherWriter != "" {
		other = fmt.Sprintf("pipe %q writes %s", otherWriter, otherType)
	}
	if writer == "" {
		return diag.Span{}.Errorf(diag.Data, "column %q of table %q holds %s, but %s", column.Name, s.Name, column.Type, other).
			Hintf("change the type back, and add a column of another name; `penstock table drop %s` starts anew", s.Name)
	}
	return diag.Span{}.Errorf(diag.Data, "pipe %q writes %s to column %q of table %q, but %s", writer, column.Type, column.Name, s.Name, other).
		Hintf("cast the column in the pipe; to change its type in several pipes at once, first run `penstock table drop %s`", s.Name)
}

// united adds columns to those of a strand, which keeps even the ones that are no longer declared.
func (s Spec) united(held, added []tabular.Column) ([]tabular.Column, error) {
	all := slices.Clone(held)
	for _, column := range added {
		switch i := tabular.Index(all, column.Name); {
		case i < 0:
			all = append(all, column)
		case widens(all[i].Type, column.Type):
			all[i] = column
		default:
			return nil, s.clash("", all[i], "", column.Type)
		}
	}
	return all, nil
}

// wider lists, for a type, the next ones that hold each of its values unchanged.
var wider = map[string][]string{
	"TINYINT": {"SMALLINT"}, "SMALLINT": {"INTEGER"}, "INTEGER": {"BIGINT", "DOUBLE"}, "BIGINT": {"HUGEINT"},
	"UTINYINT": {"USMALLINT", "SMALLINT"}, "USMALLINT": {"UINTEGER", "INTEGER"}, "UINTEGER": {"UBIGINT", "BIGINT", "DOUBLE"}, "UBIGINT": {"UHUGEINT", "HUGEINT"},
	"FLOAT": {"DOUBLE"}, "TIMESTAMP_S": {"TIMESTAMP_MS"}, "TIMESTAMP_MS": {"TIMESTAMP"},
}

func widens(from, to string) bool {
	var digits, scale, toDigits, toScale int
	if _, err := fmt.Sscanf(from+"$", "DECIMAL(%d,%d)$", &digits, &scale); err == nil {
		_, err = fmt.Sscanf(to+"$", "DECIMAL(%d,%d)$", &toDigits, &toScale)
		return err == nil && toScale >= scale && toDigits-toScale >= digits-scale
	}
	return from == to || (to == "VARCHAR" && tabular.Column{Type: from}.Is("ENUM")) ||
		slices.ContainsFunc(wider[from], func(next string) bool { return widens(next, to) })
}

func encode(v any) string {
	encoded, _ := json.Marshal(v) // only text and numbers
	return string(encoded)
}

// decoded scans a column of JSON.
type decoded struct{ into any }

func (d decoded) Scan(text any) error { return json.Unmarshal([]byte(fmt.Sprint(text)), d.into) }
