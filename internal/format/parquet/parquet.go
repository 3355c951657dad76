// Package parquet reads Parquet files, which state their own types.
package parquet

import (
	"context"
	"errors"
	"fmt"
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
	readings := make([]tabular.Reading, len(inputs))
	merged := map[string]tabular.Column{}
	for i, input := range inputs {
		var err error
		if readings[i], err = describe(ctx, engine, input); err != nil {
			if failure, ok := errors.AsType[*duck.Error](err); ok {
				err = &tabular.Error{Input: i, Message: strings.ReplaceAll(failure.Message, input.Path, "…")}
			}
			return nil, err
		}
		for _, column := range readings[i].Columns {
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

func describe(ctx context.Context, engine *duck.Engine, input tabular.Input) (reading tabular.Reading, err error) {
	path := quote.Text(quote.Unglob(input.Path))
	reading.Function, reading.Arguments = "read_parquet", ", hive_partitioning = false"
	if reading.Columns, err = engine.Columns(ctx, duck.Statement{SQL: "DESCRIBE FROM read_parquet(" + path + reading.Arguments + ")"}); err != nil {
		return reading, err
	}
	// The engine reads these two inexactly, and says nothing.
	const facts = `SELECT num_rows::BIGINT, coalesce(created_by, 'unknown'), (SELECT list(
			CASE WHEN precision > 38 THEN format('column "{}" has {} digits, more than a DECIMAL holds, so it is read as DOUBLE', name, precision)
			ELSE format('column "{}" has nanoseconds and a time zone, and is read in microseconds', name) END)
		FROM parquet_schema(%[1]s) WHERE precision > 38 OR logical_type LIKE 'TimestampType(isAdjustedToUTC=1%%NanoSeconds%%')
		FROM parquet_file_metadata(%[1]s)`
	return reading, engine.Query(ctx, duck.Statement{SQL: fmt.Sprintf(facts, path)}, func(row []any) error {
		reading.Rows, reading.Facts = row[0].(int64), []tabular.Fact{{Label: "written by", Value: row[1].(string)}}
		warnings, _ := row[2].([]any)
		for _, warning := range warnings {
			reading.Notes = append(reading.Notes, tabular.Note{Warning: true, Message: warning.(string)})
		}
		return nil
	})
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
