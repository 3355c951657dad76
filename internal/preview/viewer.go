package preview

import (
	"context"
	"errors"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/explore"
	"penstock/internal/plan"
	"penstock/internal/project"
	"penstock/internal/tabular"
	"penstock/internal/view"
	"penstock/internal/workspace"
)

// viewFile is where a view's pipe is taken to be. It is outside pipes/, so no definition can have that path.
const viewFile = "the view.yaml"

// Written is the YAML of a pipe that is in no file.
type Written struct {
	Text string `json:"text"`
}

// PipeOf writes the target's view as a pipe, once that is known to bind.
func (s *Service) PipeOf(ctx context.Context, t Target) (written Written, err error) {
	if t.View == nil {
		return written, diag.Usagef("there is no view to write as a pipe")
	}
	err = s.quickly(ctx, t, false, func(ctx context.Context, sc *scene) error {
		written.Text = sc.written.Text
		_, _, err := sc.open(ctx, t)
		return err
	})
	return written, err
}

func unfiltered(v view.View) view.View {
	return view.View{Source: v.Source, Params: v.Params, Fields: v.Fields}
}

// planView first binds the source and the fields, since what a filter's value means depends on its column's type.
func (sc *scene) planView(ctx context.Context, t Target) (*plan.Plan, error) {
	shown := *t.View
	shown.Chart = nil // a fault in it is no reason to hold the rows back
	var columns []tabular.Column
	err := shown.Check()
	if err == nil && shown.NeedsColumns() {
		columns, err = sc.columnsOf(ctx, t.Subject, unfiltered(shown))
	}
	if err != nil {
		return nil, err
	}
	return sc.compileView(ctx, sc.compiler, shown, columns)
}

func (sc *scene) compileView(ctx context.Context, compiler *plan.Compiler, v view.View, columns []tabular.Column) (_ *plan.Plan, err error) {
	var declared []project.Declaration
	if source := sc.Project.Readable(v.Source); source != nil {
		declared = source.Params
	}
	if sc.written, err = v.Pipe(columns, declared...); err != nil {
		return nil, err
	}
	return compiler.Output(ctx, sc.Project.Loose(viewFile, sc.written.Text))
}

func (sc *scene) columnsOf(ctx context.Context, subject Subject, v view.View) ([]tabular.Column, error) {
	compiler, err := sc.Compiler(subject.request(false))
	if err != nil {
		return nil, err
	}
	p, err := sc.compileView(ctx, compiler, v, nil)
	if err != nil {
		return nil, err
	}
	policy := workspace.Browsing()
	policy.Fleeting = true
	session, err := sc.Session(ctx, p, policy, &watcher{})
	if err != nil {
		return nil, err
	}
	rows, err := explore.Open(ctx, session, p)
	if err != nil {
		return nil, err
	}
	return rows.Columns, nil
}

// blameView tells which setting of the view a problem is due to. One in a definition is the source's.
func (sc *scene) blameView(err error) error {
	problems := diag.In(err)
	if _, blamed := errors.AsType[*view.Fault](err); blamed || len(problems) == 0 || problems[0].File == "" {
		return err
	}
	for _, problem := range problems {
		if problem.File != viewFile {
			return &view.Fault{Setting: "source", Diagnostic: problem}
		}
	}
	problems[0].Message = strings.TrimPrefix(problems[0].Message, problems[0].Node+" failed: ")
	return sc.written.Explain(problems[0])
}
