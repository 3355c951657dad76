package materialize

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"penstock/internal/compute"
	"penstock/internal/diag"
	"penstock/internal/plan"
	"penstock/internal/table"
)

// Commit makes the pipe's new rows visible, once every test above it has passed, and tells what it did.
// The error is a diagnostic if the rows may not go into the table.
func (j *Job) Commit(ctx context.Context, verdictOf func(*plan.Step, *plan.Check) compute.Verdict) (note string, err error) {
	to, u := j.sink.To, &j.update
	u.Columns, u.Replace = j.session.Columns(j.output), j.ReadsOutput()
	if _, err := to.ColumnsWith(table.Replacing(j.others, table.Written{Writer: to.Pipe, Columns: u.Columns})); err != nil {
		return "", j.placed(err)
	}
	var rows int64
	if u.Replace {
		if u.Rows, err = j.wholeOutput(ctx); err == nil {
			err = j.refuseEmptying(u.Rows.Rows)
		}
	} else {
		rows = *j.Rows
	}
	if err != nil {
		return "", err
	}
	if u.Rows != nil {
		rows += u.Rows.Rows
	}
	record, err := json.Marshal(j.record(verdictOf))
	if u.Record, u.Note = string(record), j.describe(); err == nil {
		err = to.Store.Commit(ctx, *u)
	}
	if err == nil {
		j.Rows, j.writer.Failure = &rows, ""
	}
	return u.Note, err
}

func (j *Job) placed(err error) error {
	for _, problem := range diag.In(err) {
		problem.Span = j.sink.Place.Span()
	}
	return err
}

// wholeOutput links the output's stored file if the run has just made one, and otherwise writes one.
func (j *Job) wholeOutput(ctx context.Context) (*table.Segment, error) {
	if path, rows := j.session.StoredFile(j.output); path != "" {
		// Linking fails if the cache is on another disk.
		if segment, err := j.sink.To.Store.Adopt(path, rows); err == nil {
			j.segments = append(j.segments, segment)
			return segment, nil
		}
	}
	fusion := j.session.Fuse()
	return j.write(ctx, "writing the rows", fusion, "FROM "+fusion.Read(j.output), !j.output.Large())
}

// refuseEmptying stops a file that came with no rows, as after a failed export upstream, from wiping the table.
func (j *Job) refuseEmptying(rows int64) error {
	if rows > 0 || j.Rows == nil || *j.Rows == 0 || j.sink.To.AllowEmpty {
		return nil
	}
	for _, step := range above(j.output) {
		if step.Source != nil && step.Source.Kept == nil && j.session.Table(step) != nil && j.session.Table(step).Rows == 0 {
			return j.sink.Place.Errorf(diag.Data, "%s has no rows, which would take all of the pipe's %s out of table %q", step.Source.Shown, diag.Count(*j.Rows, "row"), j.sink.To.Name).
				Hintf("if that is meant, write `to: {table: %s, allow_empty: true}`", j.sink.To.Name)
		}
	}
	return nil
}

func (j *Job) record(verdictOf func(*plan.Step, *plan.Check) compute.Verdict) record {
	now := record{Code: codeOf(j.output), Inputs: map[string]input{}, Verdicts: map[string]compute.Verdict{}}
	for _, step := range j.steps {
		if step.Source != nil {
			now.Inputs[step.Table] = inputOf(j.session, step)
		}
		for _, check := range step.Checks {
			now.Verdicts[checkCode(check)] = verdictOf(step, check)
		}
	}
	return now
}

func (j *Job) describe() (note string) {
	switch u := j.update; {
	case u.Cause == table.Rebuilt:
		note = "rebuilt, since " + u.Note
	case u.Replace:
		note = "updated from " + u.Note
	case u.Rows != nil:
		note = fmt.Sprintf("added %s from %s", diag.Count(u.Rows.Rows, "row"), u.Note)
	default:
		note = "its own rows are unchanged"
	}
	if len(j.retired) > 0 {
		note += "; took out the rows of " + strings.Join(j.retired, " and ") + ", which no longer writes to it"
	}
	return note
}
