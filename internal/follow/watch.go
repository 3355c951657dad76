package follow

import (
	"context"
	"slices"
	"strings"
	"time"

	"penstock/internal/plan"
	"penstock/internal/project"
	"penstock/internal/run"
	"penstock/internal/source"
	"penstock/internal/table"
	"penstock/internal/workspace"
)

const (
	// pace is the least time from the start of one update to that of the next, which leaves the cores to requests.
	pace = 250 * time.Millisecond
	// recheck is how long a table goes without an update at most. That retries a failure, and finds a file that no watcher saw.
	recheck = 30 * time.Second
)

// watch is what a table's writers read when they last ran.
type watch struct {
	table table.Spec
	busy  bool
	// The rest belongs to the update while it is busy.
	project                  *project.Project
	date, stamp              string
	sources                  []*source.Source
	notBefore, notLongerThan time.Time
}

func today(p *project.Project) string { return time.Now().In(p.Zone).Format(time.DateOnly) }

// due may say yes in vain, since an update that finds nothing to do costs little.
func (w *watch) due(ctx context.Context, p *project.Project, tables *table.Store) bool {
	moved := func(spec table.Spec, since string) bool {
		stamp, err := tables.Stamp(ctx, spec)
		return err == nil && stamp != since
	}
	// The table's own stamp shows a rollback or a drop.
	return w.project != p || w.date != today(p) || time.Now().After(w.notLongerThan) || moved(w.table, w.stamp) ||
		slices.ContainsFunc(w.sources, func(s *source.Source) bool {
			return s.Kept != nil && s.Kept.Snapshot != nil && moved(s.Kept.Spec, s.Kept.Snapshot.Stamp)
		})
}

func (f *follower) update(ctx context.Context, w *watch, p *project.Project) {
	began := time.Now()
	w.project, w.date, w.sources = p, today(p), nil
	w.stamp, _ = f.Tables.Stamp(ctx, w.table) // the run meets the same error
	var report *run.Report
	// The definitions are read anew, or a run that is ahead of the file watcher would be undone for a moment.
	err := f.pool.Use(ctx, nil, func(ws *workspace.Workspace) (err error) {
		var planned *plan.Plan
		if report, planned, err = ws.Follow(ctx, f.Environment, w.table.Name); planned != nil {
			w.sources = planned.Sources()
		}
		return err
	})
	if ctx.Err() != nil {
		return
	}
	failure, worked := "", err != nil
	if err != nil {
		failure = "table " + w.table.Name + " is not being updated: " + err.Error()
	} else {
		worked = f.tell(report)
	}
	f.sayOnce("table "+w.table.Name, true, failure)
	took := time.Since(began)
	if w.notLongerThan = time.Now().Add(max(recheck, 10*took)); worked {
		w.notBefore = began.Add(max(pace, min(2*took, took+pace)))
	} else {
		w.notBefore = time.Now().Add(took)
	}
}

// tell passes on the rebuilds and the failures, and reports whether the run did anything.
func (f *follower) tell(report *run.Report) (worked bool) {
	for _, node := range report.Nodes {
		worked = worked || !node.Reused
		switch {
		case node.Table == "":
		case node.Status != run.Finished:
			f.sayOnce(node.Name, true, "table "+node.Table+" keeps its old rows: "+node.Error+node.Note)
		case strings.HasPrefix(node.Note, "rebuilt"):
			f.sayOnce(node.Name, false, "table "+node.Table+": "+strings.TrimSuffix(node.Name, ".to")+" was "+node.Note)
		case !node.Reused:
			f.sayOnce(node.Name, false, "")
		}
	}
	if worked {
		f.news.Store(true)
	}
	return worked
}
