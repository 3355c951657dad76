package run

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"penstock/internal/compute"
	"penstock/internal/diag"
	"penstock/internal/materialize"
	"penstock/internal/plan"
)

// turns are the run's on the tables that it writes. Each ends when the table's last writer has settled.
type turns struct {
	mu      sync.Mutex
	ends    map[string]func()
	writers map[string]int
}

// take goes by the order of names, so that two runs never wait for each other.
func (t *turns) take(ctx context.Context, p *plan.Plan, begin func(string) (func(float64), func())) (err error) {
	t.ends, t.writers = map[string]func(){}, map[string]int{}
	tables := map[string]*plan.Destination{}
	for _, step := range p.Steps {
		if step.To != nil && step.Compiled() {
			name := strings.ToLower(step.To.Name)
			tables[name], t.writers[name] = step.To, t.writers[name]+1
		}
	}
	for _, name := range slices.Sorted(maps.Keys(tables)) {
		waiting := make(chan func(), 1)
		slow := time.AfterFunc(noticeable, func() {
			_, end := begin("waiting for another run to write " + tables[name].Name)
			waiting <- end
		})
		end, err := tables[name].Store.Turn(ctx, name)
		if !slow.Stop() {
			(<-waiting)()
		}
		if err != nil {
			return err
		}
		t.ends[name] = end
	}
	return nil
}

func (t *turns) settled(table string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	name := strings.ToLower(table)
	if t.writers[name]--; t.writers[name] == 0 {
		t.ends[name]()
		delete(t.ends, name)
	}
}

func (t *turns) endAll() {
	for _, end := range t.ends {
		end()
	}
	clear(t.ends)
}

// cover takes in what a table's job knows. A pinned step still needs a draw, unless nothing of the run is kept.
func (all tasks) cover(job *materialize.Job, pinnedToo bool) {
	for _, step := range job.Covered {
		if t := all[step]; !t.known && (pinnedToo || !step.Pinned()) {
			t.known, t.covered = true, job.Cause != ""
		}
	}
	for _, step := range job.Steps() {
		t := all[step]
		t.pending = slices.DeleteFunc(t.pending, func(check *plan.Check) bool {
			verdict, known := job.Verdicts[check]
			if known {
				t.verdicts[check] = verdict
			}
			return known
		})
	}
}

// prepareTables has each table that is out of date take in its new rows, where that is all that it needs.
func (r *runner) prepareTables(ctx context.Context, steps []*plan.Step) error {
	for _, step := range steps {
		t := r.tasks[step]
		if t.job == nil || r.tasks.stopped(t) {
			continue
		}
		if !t.known {
			t.job.Executed = func(fusion *plan.Fusion, sql diag.Text) { r.statement([]string{t.Name}, fusion.Values, sql.Value) }
			if err := t.job.Prepare(ctx); err != nil {
				return err
			}
		}
		r.tasks.cover(t.job, r.following)
		for check, verdict := range t.job.Verdicts {
			r.session.Remember(check, verdict)
		}
	}
	return nil
}

func (r *runner) writeTable(ctx context.Context, t *task) (err error) {
	if !t.computes {
		return nil
	}
	if t.note, err = t.job.Commit(ctx, func(step *plan.Step, check *plan.Check) compute.Verdict { return r.tasks[step].verdicts[check] }); err == nil {
		t.result.Rows = t.job.Rows
	}
	return err
}

// closeTable leaves word with the table of why a settled writer did not write it.
func (r *runner) closeTable(ctx context.Context, t *task) error {
	if t.job == nil {
		return nil
	}
	defer r.turns.settled(t.To.Name)
	failure := summarise(t.problems)
	if t.blocker != nil {
		failure = t.blocker.Name + ": " + summarise(t.blocker.problems)
	}
	return t.job.Fail(ctx, r.mask.Text(failure))
}

// finishTables frees what the jobs and the session hold, and tidies the tables that have changed.
func (r *runner) finishTables(ctx context.Context) (err error) {
	var written []*plan.Destination
	for _, t := range r.tasks {
		if t.job != nil {
			t.job.Close()
		}
		if t.note != "" {
			written = append(written, t.To)
		}
	}
	if r.following {
		return r.session.End(context.WithoutCancel(ctx)) // the server tidies in the background
	}
	r.session.LetGo()
	r.turns.endAll()
	for _, to := range written {
		if err := errors.Join(to.Store.Tidy(ctx, r.session.Engine(), to.Spec, false), to.Store.Sweep(ctx)); err != nil && ctx.Err() == nil {
			r.log("warning", nil, "table "+to.Name+" could not be compacted: "+err.Error())
		}
	}
	return nil
}
