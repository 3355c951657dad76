// Package materialize keeps a table equal to a pipe's output, and reads only the new rows where that gives the same.
package materialize

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"penstock/internal/compute"
	"penstock/internal/diag"
	"penstock/internal/digest"
	"penstock/internal/plan"
	"penstock/internal/table"
)

// Job is one pipe's part in a run. Assess tells whether there is work, Prepare does what it can from new rows, the
// run computes and tests the rest, and Commit makes it visible.
type Job struct {
	// Cause says why the table is out of date, and is empty if it is not.
	Cause string
	// Verdicts are known without going over all the rows.
	Verdicts map[*plan.Check]compute.Verdict
	// Covered are the steps that need not be computed for the table, as their rows are accounted for.
	Covered []*plan.Step
	// Rows counts the pipe's rows in the table. It is nil if it has never written.
	Rows *int64
	// Executed, when set, is given each statement before it runs.
	Executed func(*plan.Fusion, diag.Text)

	session      *compute.Session
	sink, output *plan.Step
	// steps are all that the rows and their tests are made from.
	steps   []*plan.Step
	writer  table.Writer
	last    record
	others  []table.Written
	retired []string
	// mustRebuild is a cause that is not in the data.
	mustRebuild string
	splits      map[*plan.Step]splitting

	update    table.Update
	adds      bool // the update's rows are ready
	shortened []*plan.Step
	segments  []*table.Segment
}

// Options say what counts as out of date.
type Options struct {
	// Force rebuilds in any case, and Volatile whenever a node is.
	Force, Volatile bool
}

// Assess compares the sink's input with what its rows were made from. It binds nothing.
func Assess(ctx context.Context, session *compute.Session, sink *plan.Step, options Options) (j *Job, err error) {
	j = &Job{session: session, sink: sink, output: sink.Inputs[0], steps: tested(sink),
		Verdicts: map[*plan.Check]compute.Verdict{}, splits: map[*plan.Step]splitting{}}
	if err := j.load(ctx); err != nil {
		return nil, err
	}
	volatile := slices.IndexFunc(above(j.output), func(step *plan.Step) bool { return step.Volatile })
	switch {
	case j.Rows == nil:
		j.mustRebuild = "it had not been built yet"
	case j.last.Code == "":
		j.mustRebuild = "its rows were rolled back"
	case j.last.Code != codeOf(j.output):
		j.mustRebuild = "the pipe or one of its values changed"
	case options.Force:
		j.mustRebuild = "that was forced"
	case options.Volatile && volatile >= 0:
		j.mustRebuild = above(j.output)[volatile].Name + " is volatile"
	}
	j.Cause = j.mustRebuild
	for _, step := range j.steps {
		if j.Cause == "" && step.Source != nil && versionOf(step) != j.last.Inputs[step.Table].Version {
			j.Cause = step.Source.Shown + " changed"
		}
	}
	if j.Cause == "" && len(j.retired) > 0 {
		j.Cause = "pipe " + j.retired[0] + " no longer writes to it"
	}
	if j.Cause == "" {
		j.Covered = above(j.output)
		j.eachCheck(func(check *plan.Check, verdict compute.Verdict) {
			if !options.Volatile || !slices.ContainsFunc(above(check.Query), func(step *plan.Step) bool { return step.Volatile }) {
				j.Verdicts[check] = verdict
			}
		})
	}
	return j, nil
}

// tested lists the steps that a sink waits for, with those that their tests read. It stops at a table.
func tested(sink *plan.Step) (steps []*plan.Step) {
	seen := map[*plan.Step]bool{sink: true}
	for queue := sink.Needs(); len(queue) > 0; queue = queue[1:] {
		if step := queue[0]; !seen[step] {
			if seen[step], steps = true, append(steps, step); step.Source == nil {
				queue = append(queue, step.Needs()...)
			}
		}
	}
	return steps
}

func (j *Job) load(ctx context.Context) (err error) {
	to := j.sink.To
	if j.writer, err = to.Store.Writer(ctx, to.Name, to.Pipe); err != nil {
		return err
	}
	_ = json.Unmarshal([]byte(j.writer.Record), &j.last) // without a record, the table is rebuilt
	written, err := to.Store.Written(ctx, to.Name)
	for _, other := range written {
		named := func(pipe string) bool { return strings.EqualFold(pipe, other.Writer) }
		switch {
		case named(to.Pipe):
			j.Rows = &other.Rows
		case other.Writer == "" || slices.ContainsFunc(to.Writers, named) || slices.ContainsFunc(to.Unreadable, named):
			j.others = append(j.others, other)
		default:
			j.retired = append(j.retired, other.Writer)
		}
	}
	return err
}

func checkCode(check *plan.Check) string { return digest.Of(codeOf(check.Query), check.Message) }

// eachCheck visits the checks that have a verdict in the record.
func (j *Job) eachCheck(visit func(*plan.Check, compute.Verdict)) {
	for _, step := range j.steps {
		for _, check := range step.Checks {
			if verdict, ok := j.last.Verdicts[checkCode(check)]; ok {
				visit(check, verdict)
			}
		}
	}
}

// Steps lists all that the rows and their tests are made from.
func (j *Job) Steps() []*plan.Step { return j.steps }

// ReadsOutput reports whether Commit needs all of the output's rows.
func (j *Job) ReadsOutput() bool { return j.Cause != "" && !j.adds }

// Fail records why the table was left as it was or, with no text, that nothing is wrong any more.
func (j *Job) Fail(ctx context.Context, failure string) error {
	if failure == j.writer.Failure {
		return nil
	}
	return j.sink.To.Store.Fail(ctx, j.sink.To.Name, j.sink.To.Pipe, failure)
}

// Close lets go of the files that the job has made.
func (j *Job) Close() {
	for _, segment := range j.segments {
		segment.Release()
	}
	j.segments = nil
}
