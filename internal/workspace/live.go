package workspace

import (
	"context"
	"sync"
	"sync/atomic"

	"penstock/internal/project"
	"penstock/internal/table"
)

// Live is a project that is being served, as it was last saved.
type Live struct {
	// Environment is the one that is served, and State the folder that held its tables at the start.
	Root, Environment, State string
	Tables                   *table.Store

	loading sync.Mutex
	moved   atomic.Bool
	current atomic.Pointer[project.Project]
}

// NewLive loads the project at root. An empty environment means the first.
func NewLive(ctx context.Context, root, environment string) (*Live, error) {
	p, err := Drafts{}.Load(root)
	if err != nil {
		return nil, err
	}
	env, problem := p.Environment(environment)
	if problem != nil {
		return nil, problem
	}
	l := &Live{Root: root, Environment: env.Name, State: StateDir(root, p)}
	l.current.Store(p)
	l.Tables, err = OpenTables(ctx, l.State, env.Name)
	return l, err
}

// Project costs nothing. It gives another value after each Reload.
func (l *Live) Project() *project.Project { return l.current.Load() }

// Reload reads the definitions again. While penstock.yaml is broken, the last good ones stay.
func (l *Live) Reload() *project.Project {
	l.loading.Lock()
	defer l.loading.Unlock()
	if p, err := (Drafts{}).Load(l.Root); err == nil {
		l.moved.Store(StateDir(l.Root, p) != l.State)
		l.current.Store(p)
	}
	return l.Project()
}

// Moved reports whether the settings now name another state folder, whose tables and tokens are not those being served.
func (l *Live) Moved() bool { return l.moved.Load() }
