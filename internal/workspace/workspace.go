// Package workspace opens a project with its store and engine, and offers what a user can do with it.
package workspace

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing/fstest"

	"penstock/internal/compute"
	"penstock/internal/diag"
	"penstock/internal/duck"
	"penstock/internal/project"
	"penstock/internal/source"
	"penstock/internal/store"
	"penstock/internal/table"
)

// Workspace serves one call, to whose files its engine is confined. A Pool makes it serve more.
type Workspace struct {
	// Root is the project's folder. It is empty for a look at a file outside any project.
	Root    string
	Project *project.Project
	Store   *store.Store
	// Files holds the definitions.
	Files fs.FS

	engine    *duck.Engine
	temporary string
	tables    map[string]*table.Store // by environment
	sessions  []*compute.Session
	// mayRead is set only in a pool.
	mayRead []string
}

var formats = project.Formats{Names: source.Formats(), SourceName: source.NameInData}

// NoProject is the error for a folder that is not in a project.
type NoProject struct{ *diag.Diagnostic }

func (n *NoProject) Unwrap() error { return n.Diagnostic }

// Find returns the folder of the project that holds dir.
func Find(dir string) (string, error) {
	start, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(start); err != nil || !info.IsDir() {
		return "", diag.Usagef("%s is not a folder", dir)
	}
	if definitionsApart() != "" {
		return start, nil
	}
	for root := start; ; root = filepath.Dir(root) {
		if _, err := os.Stat(filepath.Join(root, project.File)); !errors.Is(err, fs.ErrNotExist) {
			return root, err
		}
		if root == filepath.Dir(root) {
			return "", &NoProject{diag.Usagef("there is no %s in %s or above it", project.File, start).
				Hintf("make a project with `penstock init`, or name its folder with -C")}
		}
	}
}

// Load reads the definitions of the project that holds dir.
func Load(dir string) (root string, p *project.Project, err error) {
	if root, err = Find(dir); err != nil {
		return "", nil, err
	}
	p, err = project.Load(definitionsOf(root), formats)
	return root, p, err
}

// Open opens the project that holds dir.
func Open(ctx context.Context, dir string) (*Workspace, error) {
	root, p, err := Load(dir)
	if err != nil {
		return nil, err
	}
	w := &Workspace{Root: root, Project: p, Files: definitionsOf(root)}
	return w, w.start(ctx, StateDir(root, p))
}

// StateDir is where a project's cache and history lie.
func StateDir(root string, p *project.Project) string {
	state := filepath.Join(root, ".penstock")
	for _, moved := range []string{p.State, os.Getenv("PENSTOCK_STATE")} {
		if filepath.IsAbs(moved) {
			state = filepath.Clean(moved)
		} else if moved != "" {
			state = filepath.Join(root, moved)
		}
	}
	return state
}

// OpenEmpty opens a project with nothing in it, whose state is gone when it is closed.
func OpenEmpty(ctx context.Context) (*Workspace, error) {
	p, err := project.Load(fstest.MapFS{project.File: {Data: []byte("name: none")}}, formats)
	if err != nil {
		return nil, err
	}
	w := &Workspace{Project: p}
	if w.temporary, err = os.MkdirTemp("", "penstock-"); err != nil {
		return nil, err
	}
	return w, w.start(ctx, w.temporary)
}

// workers is how many statements run side by side. Each can use every core by itself, so more
// only helps with the fixed cost of small ones.
func workers() int { return min(runtime.GOMAXPROCS(0), 4) }

// start opens the store and the engine side by side, since either takes much of a small run's time.
func (w *Workspace) start(ctx context.Context, state string) error {
	opened := make(chan error)
	go func() {
		var err error
		w.Store, err = store.Open(ctx, state)
		opened <- err
	}()
	var err error
	w.engine, err = duck.Open(ctx, duck.Config{Timezone: w.Project.Zone.String(), MemoryLimit: w.Project.MemoryLimit, Connections: workers()})
	if err = errors.Join(err, <-opened); err != nil {
		return errors.Join(err, w.Close())
	}
	return nil
}

// Close trims the cache, sparing what this call used, and frees everything.
func (w *Workspace) Close() error {
	var errs []error
	for _, session := range w.sessions {
		session.LetGo()
	}
	for _, tables := range w.tables {
		errs = append(errs, tables.Close())
	}
	if w.engine != nil {
		errs = append(errs, w.engine.Close())
	}
	if w.Store != nil {
		errs = append(errs, w.Store.Results.Trim(w.Project.CacheSize), w.Store.Close())
	}
	if w.temporary != "" {
		errs = append(errs, os.RemoveAll(w.temporary))
	}
	return errors.Join(errs...)
}
