package workspace

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"penstock/internal/compute"
	"penstock/internal/diag"
	"penstock/internal/plan"
	"penstock/internal/project"
	"penstock/internal/run"
	"penstock/internal/secret"
	"penstock/internal/table"
	"penstock/internal/tabular"
)

// TableInfo is how a kept table stands.
type TableInfo struct {
	Name string `json:"name"`
	// Definition is empty for a table that has stored rows, but that no file defines any more.
	Definition  string           `json:"definition"`
	Description string           `json:"description,omitempty"`
	Columns     []tabular.Column `json:"columns"`
	Key         []string         `json:"key,omitempty"`
	Retention   string           `json:"retention,omitempty"`
	// Rows is nil if a problem keeps them from being counted.
	Rows        *int64 `json:"rows"`
	Quarantined int64  `json:"quarantined"`
	// Version is 0, and Changed left out, if it has never been written.
	Version  int64        `json:"version"`
	Changed  time.Time    `json:"changed,omitzero"`
	Writers  []WriterInfo `json:"writers"`
	Problems diag.List    `json:"problems,omitempty"`
}

// WriterInfo is how a pipe's rows in a table stand.
type WriterInfo struct {
	table.Writer
	Rows    *int64 `json:"rows"`
	Current bool   `json:"current"`
	// Cause says why it is not current.
	Cause string `json:"cause,omitempty"`
}

// TableNames lists the tables that are defined, other than quarantines, then any others that still have rows.
func (w *Workspace) TableNames(ctx context.Context, environment string) (names []string, err error) {
	tables, err := w.Tables(ctx, environment)
	if err != nil {
		return nil, err
	}
	for _, t := range w.Project.Tables {
		if t.Of == nil {
			names = append(names, t.Name)
		}
	}
	stored, err := tables.Names(ctx)
	return append(names, slices.DeleteFunc(stored, func(name string) bool { return w.Project.Table(name) != nil })...), err
}

// StoredTable finds a table that is defined or, failing that, still has rows. The latter has only a name.
func (w *Workspace) StoredTable(ctx context.Context, environment, name string) (*project.Table, *table.Store, error) {
	tables, err := w.Tables(ctx, environment)
	if err != nil {
		return nil, nil, err
	}
	t, unknown := TableNamed(w.Project, name)
	if unknown == nil {
		return t, tables, nil
	}
	stored, err := tables.Names(ctx)
	if i := slices.IndexFunc(stored, func(other string) bool { return strings.EqualFold(other, name) }); i >= 0 {
		return &project.Table{Name: stored[i]}, tables, nil
	}
	return nil, nil, cmp.Or(err, unknown)
}

// DescribeTable computes no pipe. It reads the table only if a key or a retention may hide some rows.
func (w *Workspace) DescribeTable(ctx context.Context, request plan.Request, name string) (TableInfo, error) {
	t, tables, err := w.StoredTable(ctx, request.Environment, name)
	if err != nil {
		return TableInfo{}, err
	}
	info := TableInfo{Name: t.Name, Definition: t.Definition, Description: t.Description, Columns: []tabular.Column{}}
	// The writers come first, since their session must be the one to confine the engine.
	if info.Writers, err = w.describeWriters(ctx, request, t, tables); err != nil {
		return info, err
	}
	versions, err := tables.Versions(ctx, t.Name)
	if len(versions) > 0 {
		info.Version, info.Changed = versions[0].Number, versions[0].At
	}
	quarantine, unread := tables.Written(ctx, table.QuarantineOf(t.Name).Name)
	if len(quarantine) > 0 {
		info.Quarantined = quarantine[0].Rows
	}
	if err = errors.Join(err, unread); err == nil {
		err = w.describeRows(ctx, t, tables, &info)
	}
	if info.Problems = diag.In(err); info.Problems != nil {
		err = nil
	}
	return info, err
}

func (w *Workspace) describeRows(ctx context.Context, t *project.Table, tables *table.Store, info *TableInfo) error {
	spec, err := plan.TableSpec(ctx, w.engine, t)
	if err != nil {
		return err
	}
	if info.Key = spec.Key; spec.Retention.Keep > 0 {
		info.Retention = t.Retention.Written + " by " + spec.Retention.Column.Name
	}
	engine, err := w.TableEngine(ctx)
	if err != nil {
		return err
	}
	snap, err := tables.Snapshot(ctx, spec)
	if err != nil {
		return err
	}
	defer snap.Close(ctx, engine) //nolint:errcheck // at worst some memory stays in use
	reader, err := snap.Reader(engine)
	if err != nil {
		return err
	}
	rows, err := reader.Count(ctx)
	info.Columns, info.Rows = append(info.Columns, tabular.Shown(reader.Shown)...), &rows
	return err
}

func (w *Workspace) describeWriters(ctx context.Context, request plan.Request, t *project.Table, tables *table.Store) ([]WriterInfo, error) {
	offline := Looking(compute.Everything)
	offline.Downloads.Offline = true
	p, err := w.session(ctx, request, func(c *plan.Compiler) (*plan.Plan, error) { return c.Writers(ctx, t) }, offline, unwatched{})
	if err != nil {
		return nil, err
	}
	statuses, err := run.Statuses(ctx, p.session, w.Store, p.Plan, p.compiler.Environment)
	secrets, writers := secret.Among(w.Project, p.compiler.Variables()), make([]WriterInfo, len(p.Goals))
	for i := 0; i < len(writers) && err == nil; i++ {
		status := statuses[slices.IndexFunc(statuses, func(s run.Status) bool { return s.Name == p.Goals[i].Name })]
		writers[i] = WriterInfo{Rows: status.Rows, Current: status.Valid(), Cause: secrets.Cause(status.Cause)}
		writers[i].Writer, err = tables.Writer(ctx, t.Name, p.Goals[i].Pipe)
	}
	return writers, err
}
