package compute

import (
	"context"
	"fmt"

	"penstock/internal/diag"
	"penstock/internal/digest"
	"penstock/internal/duck"
	"penstock/internal/node"
	"penstock/internal/plan"
	"penstock/internal/tabular"
)

// build writes the SQL of a step that has settings instead, now that its tables are bound.
func (s *Session) build(ctx context.Context, step *plan.Step) (diag.Text, error) {
	making := step.Making
	b := &node.Builder{Engine: builderEngine{s, ctx, step}, Name: step.Table, Tables: map[node.Port]node.Table{}, Place: making.Place, Today: making.Today}
	for port, table := range making.Tables {
		t := node.Table{Name: table.Table, Alias: table.Alias, Columns: s.Columns(table.Step), Sorted: table.Sorted}
		if last := len(t.Columns) - 1; table.WithFile {
			t.Columns, t.ByName = t.Columns[:last], t.Columns[last:]
		}
		b.Tables[port] = t
	}
	if making.Caution != "" {
		s.remark(step, true, making.Caution)
	}
	sql, err := b.Build(making.Select)
	making.Hoisting = b.Hoisting
	return sql, err
}

// builderEngine answers a node's questions about one step.
type builderEngine struct {
	*Session
	ctx  context.Context
	step *plan.Step
}

func (e builderEngine) Describe(sql diag.Text) ([]tabular.Column, error) {
	return e.describe(e.ctx, e.step, sql)
}

func (e builderEngine) Missing(column diag.Text, port node.Port) *diag.Diagnostic {
	table := e.step.Making.Tables[port]
	problem := e.missing(e.ctx, e.step, column.Errorf(diag.Bind, ""), column.Value, []*plan.Step{table.Step})
	if port != node.Input || e.step.Node == "" {
		problem.Message = fmt.Sprintf("column %q is not in %q", column.Value, table.Alias)
	}
	return problem
}

func (e builderEngine) Note(warning bool, message string) { e.remark(e.step, warning, message) }

func (e builderEngine) Texts(sql diag.Text) (texts []*string, err error) {
	err = e.engine.Query(e.ctx, duck.Statement{SQL: sql.Value}, func(row []any) error {
		if text, ok := row[0].(string); ok {
			texts = append(texts, &text)
		} else {
			texts = append(texts, nil)
		}
		return nil
	})
	return texts, e.explainBind(e.ctx, e.step, sql, sql, err)
}

// Survey holds the rows first, so that the step is then computed from the very same ones.
func (e builderEngine) Survey(sql diag.Text) (texts []*string, err error) {
	rows := e.step.Inputs[0]
	fact := "survey:" + digest.Of(e.Key(rows), sql.Value)
	if e.store.Facts.Get(fact, &texts) {
		return texts, nil
	}
	if err := e.hold(e.ctx, rows); err != nil {
		return nil, err
	}
	fusion := e.Fuse()
	fusion.Read(rows)
	if texts, err = e.Texts(fusion.With(sql)); err == nil && !e.policy.Fleeting {
		e.store.Facts.Put(fact, texts)
	}
	return texts, err
}
