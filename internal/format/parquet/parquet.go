// Package parquet reads Parquet files, which state their own types.
package parquet

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"penstock/internal/duck"
	"penstock/internal/quote"
	"penstock/internal/tabular"
)

// Version is part of a source's fingerprint.
const Version = 1

// ReadAll describes each file. Files of one pattern may differ in their columns, but a column must
// have one type in all of them, or types of which the widest holds every value of the others.
func ReadAll(ctx context.Context, engine *duck.Engine, inputs []tabular.Input) ([]tabular.Reading, error) {
	readings, err := describe(ctx, engine, inputs)
	if failure, ok := errors.AsType[*duck.Error](err); ok {
		i := max(slices.IndexFunc(inputs, func(input tabular.Input) bool { return strings.Contains(failure.Message, input.Path) }), 0)
		return nil, &tabular.Error{Input: i, Message: strings.ReplaceAll(failure.Message, inputs[i].Path, filepath.Base(inputs[i].Path))}
	} else if err != nil {
		return nil, err
	}
	merged := map[string]tabular.Column{}
	for i, reading := range readings {
		for _, column := range reading.Columns {
			known, seen := merged[strings.ToLower(column.Name)]
			if !seen {
				known = column
			}
			kind, ok := wider(known.Type, column.Type)
			if !ok {
				return nil, &tabular.Error{Input: i, Hint: "read the two kinds of file as two sources, and cast in a node",
					Message: fmt.Sprintf("column %q is %s here, but %s in an earlier file", column.Name, column.Type, known.Type)}
			}
			merged[strings.ToLower(column.Name)] = tabular.Column{Name: known.Name, Type: kind}
		}
	}
	for i := range readings {
		project(&readings[i], merged)
	}
	return readings, nil
}

// survey gives each file's rows, writer and schema, and a warning for each column that the engine
// reads inexactly without saying so.
const survey = `SELECT file_name, num_rows::BIGINT, coalesce(created_by, 'unknown'), layout, warnings, names
	FROM parquet_file_metadata([%[1]s]) JOIN (
		SELECT file_name, list([name, duckdb_type] ORDER BY column_id)::VARCHAR AS layout, list(name) AS names,
			list(format('column "{}" has {} digits, more than a DECIMAL holds, so it is read as DOUBLE', name, precision))
				FILTER (precision > 38) AS warnings
		FROM parquet_schema([%[1]s]) GROUP BY file_name
	) USING (file_name)`

// describe asks for the columns once for each layout, since a pattern's files mostly share one.
func describe(ctx context.Context, engine *duck.Engine, inputs []tabular.Input) ([]tabular.Reading, error) {
	readings, layouts := make([]tabular.Reading, len(inputs)), make([]string, len(inputs))
	names := make([][]any, len(inputs))
	paths, index := make([]string, len(inputs)), map[string]int{}
	for i, input := range inputs {
		paths[i], index[input.Path] = quote.Text(quote.Unglob(input.Path)), i
	}
	err := engine.Query(ctx, duck.Statement{SQL: fmt.Sprintf(survey, strings.Join(paths, ", "))}, func(row []any) error {
		i, known := index[row[0].(string)]
		if !known {
			return fmt.Errorf("the engine read %s, which was not asked for", row[0])
		}
		readings[i] = tabular.Reading{Rows: row[1].(int64), Facts: []tabular.Fact{{Label: "written by", Value: row[2].(string)}},
			Function: "read_parquet", Arguments: ", hive_partitioning = false"}
		layouts[i], names[i] = row[3].(string), row[5].([]any)
		warnings, _ := row[4].([]any)
		for _, warning := range warnings {
			readings[i].Notes = append(readings[i].Notes, tabular.Note{Warning: true, Message: warning.(string)})
		}
		return nil
	})
	columns := map[string][]tabular.Column{}
	for i, layout := range layouts {
		if err == nil && columns[layout] == nil {
			columns[layout], err = engine.Columns(ctx, duck.Statement{SQL: "DESCRIBE FROM read_parquet(" + paths[i] + readings[i].Arguments + ")"})
		}
		readings[i].Columns = slices.Clone(columns[layout])
		for _, column := range readings[i].Columns {
			if !slices.Contains(names[i], any(column.Name)) {
				readings[i].Notes = append(readings[i].Notes, tabular.Note{Message: fmt.Sprintf("an empty or repeated column name became %q", column.Name)})
			}
		}
	}
	return readings, err
}

func project(reading *tabular.Reading, merged map[string]tabular.Column) {
	items := make([]string, len(reading.Columns))
	for i, column := range reading.Columns {
		target := merged[strings.ToLower(column.Name)]
		if items[i] = quote.Name(column.Name); target != column {
			items[i] = fmt.Sprintf("CAST(%s AS %s) AS %s", items[i], target.Type, quote.Name(target.Name))
		}
		reading.Columns[i] = target
		reading.Reasons = append(reading.Reasons, tabular.Reason{Why: "the file states it"})
	}
	reading.Projection = strings.Join(items, ", ")
}

// ladders list types of which each holds every value of those before it.
var ladders = [][]string{
	{"TINYINT", "SMALLINT", "INTEGER", "BIGINT"},
	{"UTINYINT", "USMALLINT", "UINTEGER", "UBIGINT"},
	{"TINYINT", "SMALLINT", "INTEGER", "DOUBLE"},
	{"FLOAT", "DOUBLE"},
	{"DATE", "TIMESTAMP"},
}

func wider(a, b string) (string, bool) {
	const null = `"NULL"`
	switch {
	case a == b || b == null:
		return a, true
	case a == null:
		return b, true
	}
	for _, ladder := range ladders {
		if i, j := slices.Index(ladder, a), slices.Index(ladder, b); i >= 0 && j >= 0 {
			return ladder[max(i, j)], true
		}
	}
	return "", false
}
