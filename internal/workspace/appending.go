package workspace

import (
	"context"

	"penstock/internal/compute"
	"penstock/internal/duck"
	"penstock/internal/project"
)

// AppendEngine is TableEngine for one that must also read a file.
func (w *Workspace) AppendEngine(ctx context.Context, file string) (*duck.Engine, error) {
	return w.engine, compute.Confine(ctx, w.engine, w.Store, []string{file}, nil)
}

// UseEngine lends an engine for kept tables. It loads no definition, so it works while those are broken.
func (p *Pool) UseEngine(ctx context.Context, current *project.Project, work func(*duck.Engine) error) error {
	return p.UseVersion(ctx, current, func(w *Workspace) error {
		engine, err := w.TableEngine(ctx)
		if err != nil {
			return err
		}
		return work(engine)
	})
}
