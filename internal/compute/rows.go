package compute

import (
	"context"
	"errors"
	"maps"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/duck"
	"penstock/internal/jinja"
	"penstock/internal/plan"
	"penstock/internal/quote"
	"penstock/internal/sample"
	"penstock/internal/tabular"
)

// Stored opens the file of a bound step's rows. It has no Edition if the cache has none.
func (s *Session) Stored(ctx context.Context, step *plan.Step) (table sample.Table, err error) {
	st := s.states[step]
	path, stored := s.store.Results.Hold(st.key)
	if !stored || s.attach(ctx, st, path) != nil { // a damaged file is replaced by the next to be stored
		return table, ctx.Err()
	}
	table = sample.Table{Name: st.home.Name + ".result", Alias: step.Alias(), Columns: st.columns, Edition: st.key + st.home.Edition}
	table.Query = func(ctx context.Context, statement duck.Statement, each func([]any) error) error {
		return explainOwn(s.engine.Query(ctx, statement, each))
	}
	table.Rows, err = duck.Remember(s.engine, "rows "+st.key, func() (rows int64, err error) {
		err = table.Query(ctx, duck.Statement{SQL: "SELECT count(*) " + st.located}, func(row []any) error { rows = row[0].(int64); return nil })
		return rows, err
	})
	return table, err
}

// explainOwn words the failure of a statement that holds nothing of a definition.
func explainOwn(err error) error {
	if failure, ok := errors.AsType[*duck.Error](err); ok {
		return explain(diag.Compute, diag.Text{}, diag.Text{}, failure)
	}
	return err
}

// Fused offers a bound step's rows to statements that each compute them, and store nothing.
func (s *Session) Fused(ctx context.Context, step *plan.Step) (sample.Table, error) {
	query := func(ctx context.Context, last duck.Statement, each func([]any) error) error {
		fusion := s.Fuse()
		fusion.Read(step)
		return s.run(ctx, fusion, fusion.With(diag.Text{Value: last.SQL}), Work{}, func(statement duck.Statement) error {
			maps.Copy(statement.Values, last.Values)
			return s.engine.Query(ctx, statement, each)
		})
	}
	return sample.Table{Name: step.Table, Alias: step.Alias(), Columns: s.Columns(step), Query: query}, s.holdOnTheWay(ctx, step)
}

// Retrying calls last, which computes the goal. If that fails, it is redone node by node, as in a run.
func (s *Session) Retrying(ctx context.Context, goal *plan.Step, last func() error) error {
	nodes := s.uncomputed(ctx, goal)
	return s.retryByNode(ctx, nodes, last(), last)
}

// Earlier makes a bound step of the result that a step had under another key. It is nil once the cache has lost that.
func (s *Session) Earlier(ctx context.Context, step *plan.Step, key string) (*plan.Step, error) {
	earlier := &plan.Step{Name: step.Name, Pipe: step.Pipe, Node: step.Node, Address: step.Address, Table: step.Table, Code: key}
	s.states[earlier] = &state{fingerprint: key, key: key, lineage: key}
	if key == "" || !s.Locate(ctx, earlier) {
		return nil, ctx.Err()
	}
	st, err := s.states[earlier], error(nil)
	st.binding.Do(func() { st.columns, err = s.storedColumns(ctx, st) })
	return earlier, err
}

func (s *Session) storedColumns(ctx context.Context, st *state) ([]tabular.Column, error) {
	return s.engine.Shape(ctx, duck.Statement{SQL: "DESCRIBE " + st.located})
}

// BindCondition checks a condition against a bound step's columns, and reads no row.
func (s *Session) BindCondition(ctx context.Context, step *plan.Step, condition diag.Text, values jinja.Bindings) error {
	var names, nulls []string
	for _, column := range s.Columns(step) {
		names, nulls = append(names, column.Name), append(nulls, "NULL::"+column.Type+" AS "+quote.Name(column.Name))
	}
	sql := condition.Format("DESCRIBE FROM (SELECT %s) AS %s WHERE (%s\n)", diag.Text{Value: strings.Join(nulls, ", ")}, diag.Text{Value: quote.Name(step.Alias())}, condition)
	_, err := s.engine.Shape(ctx, duck.Statement{SQL: sql.Value, Values: values.Bound()})
	failure, ok := errors.AsType[*duck.Error](err)
	if !ok {
		return err
	}
	problem := explain(diag.Bind, sql, condition, failure)
	if name := missingIn(problem.Message); name != "" {
		return firstMention(condition, name).Errorf(diag.Bind, "these rows have no column %q", name).Suggest(name, names)
	}
	return problem
}

// CopyChosen writes a selection of a stored step's rows, and counts them.
func (s *Session) CopyChosen(ctx context.Context, c Copy, selection duck.Statement) (int64, error) {
	write := s.write("("+selection.SQL+"\n)", c)
	rows, err := s.engine.Exec(ctx, duck.Statement{SQL: write.Before + write.Select + write.After, Values: selection.Values})
	return rows, explainOwn(err)
}
