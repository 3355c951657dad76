package workspace

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"penstock/internal/diag"
	"penstock/internal/duck"
	"penstock/internal/project"
)

const (
	// An idle engine keeps its memory, and the files of results that may have been evicted.
	idleLifetime = 10 * time.Minute
	maxIdle      = 2
	// maxRemembered and maxAttached bound what one engine gathers before a new one takes its place.
	maxRemembered = 20_000
	maxAttached   = 200
)

// Pool lends workspaces whose engines have served before. Such an engine need not start, and it
// remembers what it has parsed, bound and read.
type Pool struct {
	root string

	mu      sync.Mutex
	idle    []*lent
	mayRead []string
	closed  bool
}

type lent struct {
	*Workspace
	setUp  setUp
	expiry *time.Timer
}

// setUp is what an engine and a store are fixed to when they open.
type setUp struct {
	state, zone string
	memoryLimit uint64
}

// NewPool serves the project at root.
func NewPool(root string) *Pool { return &Pool{root: root} }

// Use calls work with the project as it is now, with the drafts in it. Work may be called again, if it
// turns out to read a file that the engine is not confined to.
func (p *Pool) Use(ctx context.Context, drafts Drafts, work func(*Workspace) error) error {
	current, err := drafts.Load(p.root)
	if err != nil {
		return err
	}
	return p.UseVersion(ctx, current, func(w *Workspace) error {
		w.Files = drafts.Over(p.root)
		return work(w)
	})
}

// UseVersion is Use for a project that has been loaded, and may since have changed on disk.
func (p *Pool) UseVersion(ctx context.Context, version *project.Project, work func(*Workspace) error) error {
	for fresh := false; ; fresh = true {
		w, err := p.take(ctx, version, fresh)
		if err != nil {
			return err
		}
		w.Project = version
		err = work(w.Workspace)
		if !p.Widen(err) {
			p.giveBack(context.WithoutCancel(ctx), w, err == nil || diag.In(err) != nil || ctx.Err() != nil)
			return err
		}
		p.giveBack(ctx, w, false)
	}
}

// Widen reports whether err is that of an engine confined to other files. Later engines may then read those too.
func (p *Pool) Widen(err error) bool {
	confined, ok := errors.AsType[*duck.Confined](err)
	if ok {
		files := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(confined.Files))), func(file string) bool {
			_, err := os.Lstat(file)
			return errors.Is(err, fs.ErrNotExist)
		})
		p.mu.Lock()
		defer p.mu.Unlock()
		p.mayRead = files
	}
	return ok
}

func setUpFor(root string, p *project.Project) setUp {
	return setUp{StateDir(root, p), p.Zone.String(), p.MemoryLimit}
}

func (p *Pool) take(ctx context.Context, current *project.Project, fresh bool) (*lent, error) {
	wanted := setUpFor(p.root, current)
	p.mu.Lock()
	for len(p.idle) > 0 && !fresh {
		w := p.idle[len(p.idle)-1]
		if p.idle = p.idle[:len(p.idle)-1]; !w.expiry.Stop() {
			continue // it is being closed
		}
		if w.setUp == wanted && w.Store.Intact() {
			p.mu.Unlock()
			return w, nil
		}
		w.expiry.Reset(0)
	}
	w := &lent{Workspace: &Workspace{Root: p.root, Project: current, mayRead: append([]string{}, p.mayRead...)}, setUp: wanted}
	p.mu.Unlock()
	for _, s := range current.Sources {
		path, problem := project.CheckPath(s.Location)
		if problem != nil || s.Remote {
			continue
		}
		w.mayRead = append(w.mayRead, filepath.Join(p.root, path))
		// A pattern's own folder is allowed whole, or each file that arrives would take a new engine.
		if folder, name := filepath.Split(path); folder != "" && strings.ContainsAny(name, "*?") && !strings.ContainsAny(folder, "*?{") {
			w.mayRead = append(w.mayRead, filepath.Join(p.root, folder)+"/")
		}
	}
	// A call that is cancelled is usually followed by one that needs the engine just as much.
	return w, w.start(context.WithoutCancel(ctx), wanted.state)
}

// Worn reports whether the engine has gathered so much that a new one should take its place.
func (w *Workspace) Worn() bool {
	remembered, attached := w.engine.Gathered()
	return remembered >= maxRemembered || attached >= maxAttached
}

// giveBack closes an engine that may be damaged. Errors here cost only a cache, so they are dropped.
func (p *Pool) giveBack(ctx context.Context, w *lent, sound bool) {
	for _, session := range w.sessions {
		sound = sound && session.End(ctx) == nil
	}
	w.sessions = nil
	sound = sound && !w.engine.Damaged() && w.Store.Rest() == nil && !w.Worn()
	p.mu.Lock()
	if sound = sound && !p.closed && len(p.idle) < maxIdle; sound {
		p.idle, w.expiry = append(p.idle, w), time.AfterFunc(idleLifetime, func() { _ = w.Close() })
	}
	p.mu.Unlock()
	if !sound {
		_ = w.Close()
	}
}

// Close frees the idle workspaces. Those in use are freed when their work ends.
func (p *Pool) Close() (err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, w := range p.idle {
		if w.expiry.Stop() {
			err = errors.Join(err, w.Close())
		}
	}
	p.idle, p.closed = nil, true
	return err
}
