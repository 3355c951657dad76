package follow

import (
	"context"
	"errors"
	"strings"
	"time"

	"penstock/internal/diag"
	"penstock/internal/duck"
	"penstock/internal/plan"
	"penstock/internal/project"
	"penstock/internal/table"
)

const (
	// A table is quiet once it has had no commit for so long.
	quietAfter = 3 * time.Second
	// Rows and versions also age while nothing is written.
	ageEvery = 10 * time.Minute
)

// tidied is when a table was last seen to change, and last tidied.
type tidied struct {
	stamp       string
	changed, at time.Time
}

// keepTidy looks at each table once a second.
func (f *follower) keepTidy(ctx context.Context) {
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	tables := map[string]*tidied{}
	var swept, expired time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		due := f.untidy(ctx, tables)
		if f.news.Swap(false) {
			f.Changed()
		}
		var errs []error
		for t, quiet := range due {
			errs = append(errs, f.tidy(ctx, t, quiet))
		}
		if len(due) > 0 || time.Since(swept) > time.Minute {
			swept, errs = time.Now(), append(errs, f.Tables.Sweep(ctx))
		}
		if len(due) > 0 && time.Since(expired) > time.Hour {
			expired, errs = time.Now(), append(errs, f.Tables.Expire(ctx))
		}
		if err := errors.Join(errs...); err != nil && ctx.Err() == nil {
			f.sayOnce("tidying", true, "the tables could not be compacted: "+err.Error())
		}
	}
}

// untidy picks the tables that have work, and tells of each whether it is quiet.
func (f *follower) untidy(ctx context.Context, tables map[string]*tidied) map[*project.Table]bool {
	due, now := map[*project.Table]bool{}, time.Now()
	for _, t := range f.Project().Tables {
		name := strings.ToLower(t.Name)
		if tables[name] == nil {
			tables[name] = &tidied{}
		}
		last := tables[name]
		stamp, err := f.Tables.Stamp(ctx, table.Spec{Name: t.Name})
		if err == nil && stamp != last.stamp {
			last.stamp, last.changed = stamp, now
			f.news.Store(true)
		}
		quietSince := last.changed.Add(quietAfter)
		quiet := now.After(quietSince)
		if stamp != "" && (last.changed.After(last.at) || (quiet && last.at.Before(quietSince)) || now.Sub(last.at) > ageEvery) {
			due[t], last.at = quiet, now
		}
	}
	return due
}

// tidy leaves a table whose definition is at fault alone. Whatever reads it says why.
func (f *follower) tidy(ctx context.Context, t *project.Table, quiet bool) error {
	err := f.pool.UseEngine(ctx, f.Project(), func(engine *duck.Engine) error {
		spec, err := plan.TableSpec(ctx, engine, t)
		if err != nil {
			return err
		}
		return f.Tables.Tidy(ctx, engine, spec, quiet)
	})
	if diag.In(err) != nil {
		err = nil
	}
	return err
}
