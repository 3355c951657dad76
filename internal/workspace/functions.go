package workspace

import (
	"context"

	"penstock/internal/duck"
	"penstock/internal/sqlast"
)

// Function is one that SQL may call.
type Function struct {
	Name       string `json:"name"`
	Parameters string `json:"parameters"`
	Doc        string `json:"doc"`
}

// Functions asks the engine for its functions, other than those that give tables.
func (w *Workspace) Functions(ctx context.Context) ([]Function, error) {
	const query = `SELECT function_name, coalesce(arg_min(array_to_string(parameters, ', '), len(parameters)), ''), coalesce(max(description), '')
		FROM duckdb_functions()
		WHERE internal AND function_type IN ('scalar', 'aggregate', 'macro', 'window') AND regexp_full_match(function_name, '[a-z]\w*')
			AND NOT regexp_matches(function_name, '^(icu_collate_|pg_|has_\w+_privilege)')
		GROUP BY ALL ORDER BY 1`
	var functions []Function
	err := w.engine.Query(ctx, duck.Statement{SQL: query}, func(row []any) error {
		functions = append(functions, Function{row[0].(string), row[1].(string), row[2].(string)})
		return nil
	})
	for _, f := range sqlast.StateFunctions() {
		functions = append(functions, Function{f.Name, f.Parameters, f.Doc})
	}
	return functions, err
}
