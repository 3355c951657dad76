package workspace

import (
	"context"

	"penstock/internal/compute"
	"penstock/internal/diag"
	"penstock/internal/duck"
	"penstock/internal/plan"
	"penstock/internal/project"
	"penstock/internal/store"
	"penstock/internal/table"
)

// OpenTables opens an environment's kept tables in a state folder that may be new.
func OpenTables(ctx context.Context, state, environment string) (*table.Store, error) {
	if err := store.Prepare(state); err != nil {
		return nil, err
	}
	return table.Open(ctx, state, environment)
}

// Tables opens an environment's kept tables, once. An empty name means the first.
func (w *Workspace) Tables(ctx context.Context, environment string) (_ *table.Store, err error) {
	env, problem := w.Project.Environment(environment)
	if problem != nil {
		return nil, problem
	}
	if w.tables == nil {
		w.tables = map[string]*table.Store{}
	}
	if w.tables[env.Name] == nil {
		opened, err := table.Open(context.WithoutCancel(ctx), w.Store.Dir(), env.Name)
		if err != nil {
			return nil, err
		}
		w.tables[env.Name] = opened
	}
	return w.tables[env.Name], nil
}

// TableNamed finds a table's definition, or suggests another name.
func TableNamed(p *project.Project, name string) (*project.Table, error) {
	if t := p.Table(name); t != nil {
		return t, nil
	}
	var names []string
	for _, t := range p.Tables {
		names = append(names, t.Name)
	}
	return nil, &plan.UnknownTarget{Diagnostic: diag.Usagef("no table is named %q", name).
		Hintf("define it in tables/%s.yaml, or fill it with a pipe's `to:`", name).Suggest(name, names)}
}

// TableSpec gives a table's definition with its types settled. It is the same in every environment.
func (w *Workspace) TableSpec(ctx context.Context, name string) (table.Spec, error) {
	t, err := TableNamed(w.Project, name)
	if err != nil {
		return table.Spec{}, err
	}
	return plan.TableSpec(ctx, w.engine, t)
}

// TableEngine is the engine, for a table.Store to read and write with. Unless a session has come first, it
// can then read no other file.
func (w *Workspace) TableEngine(ctx context.Context) (*duck.Engine, error) {
	return w.engine, compute.Confine(ctx, w.engine, w.Store, nil, w.mayRead)
}
