// Package follow keeps a served project's tables current and compact, in the background.
package follow

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"penstock/internal/project"
	"penstock/internal/table"
	"penstock/internal/workspace"
)

const (
	// glance is how often it looks for what other processes have done. Its own commits wake it at once.
	glance = 100 * time.Millisecond
	// atOnce tables are brought up to date side by side, so that one long rebuild holds up no other.
	atOnce = 3
)

// Config sets a follower up.
type Config struct {
	*workspace.Live
	// Changed is called when a table or a writer's standing has changed, at most once a second.
	Changed func()
	// Say is told of each rebuild and each failure, unless it is the same as the one before.
	Say func(warning bool, message string)
}

type follower struct {
	Config
	pool   *workspace.Pool
	tables map[string]*watch
	// done takes back each watch whose update has ended.
	done    chan *watch
	running int
	said    sync.Map
	news    atomic.Bool
}

// Run follows until ctx ends.
func Run(ctx context.Context, config Config) {
	f := &follower{Config: config, pool: workspace.NewPool(config.Root), tables: map[string]*watch{}, done: make(chan *watch)}
	defer f.pool.Close() //nolint:errcheck // only a cache is left
	var tidying sync.WaitGroup
	defer tidying.Wait()
	tidying.Go(func() { f.keepTidy(ctx) })
	ticker := time.NewTicker(glance)
	defer ticker.Stop()
	for ctx.Err() == nil {
		committed := f.Tables.Committed()
		if f.startDue(ctx) {
			committed = nil // under steady events it would wake for each
		}
		select {
		case w := <-f.done:
			w.busy, f.running = false, f.running-1
		case <-committed:
		case <-ticker.C:
		case <-ctx.Done():
		}
	}
	for ; f.running > 0; f.running-- {
		<-f.done
	}
}

// startDue starts on the tables whose input has changed. It reports whether there is no point in
// looking again before the next glance.
func (f *follower) startDue(ctx context.Context) (resting bool) {
	p, now := f.Project(), time.Now()
	maps.DeleteFunc(f.tables, func(name string, w *watch) bool { return !w.busy && p.Table(name) == nil })
	resting = true
	// The one that has waited longest goes first.
	for _, w := range f.watches(p) {
		if w.busy || f.running == atOnce || f.Moved() || now.Before(w.notBefore) {
			continue
		}
		if !w.due(ctx, p, f.Tables) {
			resting = false
			continue
		}
		w.busy, f.running = true, f.running+1
		go func() {
			f.update(ctx, w, p)
			f.done <- w
		}()
	}
	return resting
}

func (f *follower) watches(p *project.Project) (idle []*watch) {
	for _, t := range p.Tables {
		name := strings.ToLower(t.Name)
		if len(t.Writers) > 0 && f.tables[name] == nil {
			f.tables[name] = &watch{table: table.Spec{Name: t.Name}}
		}
		if w := f.tables[name]; len(t.Writers) > 0 && !w.busy {
			idle = append(idle, w)
		}
	}
	slices.SortStableFunc(idle, func(a, b *watch) int { return a.notBefore.Compare(b.notBefore) })
	return idle
}

// sayOnce keeps a pipe that is rebuilt, or fails, at every event from filling the console.
func (f *follower) sayOnce(subject string, warning bool, message string) {
	if last, _ := f.said.Swap(subject, message); last != message && message != "" {
		f.Say(warning, message)
	}
}
