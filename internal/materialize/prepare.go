package materialize

import (
	"cmp"
	"context"
	"strings"

	"penstock/internal/compute"
	"penstock/internal/diag"
	"penstock/internal/plan"
	"penstock/internal/source"
	"penstock/internal/table"
)

// Prepare readies a job that has a Cause and whose sink is sound. Each step that groups is given a shortcut from its
// totals. A fault in the data is left for the run to meet, since only that can tell which node has it.
func (j *Job) Prepare(ctx context.Context) error {
	err := j.prepare(ctx)
	if problems := diag.In(err); problems != nil {
		for _, step := range j.shortened {
			step.Shortcut = ""
		}
		j.Covered, j.adds, j.Verdicts = nil, false, map[*plan.Check]compute.Verdict{}
		j.start(table.Rebuilt, cmp.Or(j.mustRebuild, "going on from the new rows failed: "+problems[0].Message))
		return nil
	}
	return err
}

func (j *Job) start(cause table.Cause, note string) {
	j.update = table.Update{Spec: j.sink.To.Spec, Cause: cause, Retired: j.retired,
		Writer: table.Writer{Pipe: j.sink.To.Pipe, Note: note, Totals: map[string]string{}}}
}

func (j *Job) prepare(ctx context.Context) error {
	for _, step := range j.steps {
		if step.Source != nil && canGrow(step.Source) {
			if sound, err := j.session.Bind(ctx, step); !sound {
				return cmp.Or(err, j.session.Problems(step).Err(), error(diag.Usagef("%s cannot be read", step.Name)))
			}
		}
	}
	reason := j.mustRebuild
	if reason == "" {
		f, added, err := j.changes(ctx)
		if err != nil {
			return err
		}
		if reason = f.obstacle(); reason == "" {
			j.start(table.Updated, strings.Join(added, " and "))
			return f.advance()
		}
	}
	j.start(table.Rebuilt, reason)
	return j.rebuild(ctx)
}

// changes follows what has really happened to the sources.
func (j *Job) changes(ctx context.Context) (f *flow, added []string, err error) {
	sources := map[*source.Source]fate{}
	for _, step := range j.steps {
		if step.Source == nil {
			continue
		}
		switch change, err := changeOf(ctx, j.session, step, j.last.Inputs[step.Table]); {
		case err != nil:
			return nil, nil, err
		case change.otherwise != "":
			sources[step.Source] = fate{kind: broken, why: change.otherwise}
		case change.added != "" && sources[step.Source].kind == fixed:
			sources[step.Source], added = fate{kind: growing}, append(added, change.added)
		}
	}
	f, err = j.follow(ctx, sources)
	return f, added, err
}

// obstacle is empty if the table can go on from its record.
func (f *flow) obstacle() string {
	if why := f.of(f.output).why; why != "" {
		return why
	}
	for _, k := range f.keepsakes() {
		if f.writer.Totals[k.name()] == "" {
			return "nothing was kept of " + k.step.Name + " to go on from"
		}
	}
	return ""
}

// rebuild keeps what a later update will need, for any one source that may grow.
func (j *Job) rebuild(ctx context.Context) (err error) {
	steps, wanted := above(j.output), map[keepsake]bool{}
	for _, step := range steps {
		if step.Source == nil || !canGrow(step.Source) {
			continue
		}
		f, err := j.follow(ctx, map[*source.Source]fate{step.Source: {kind: growing}})
		if err != nil {
			return err
		}
		for _, k := range f.keepsakes() {
			wanted[k] = wanted[k] || f.of(j.output).kind != broken
		}
	}
	for _, step := range steps {
		if totals := (keepsake{step, true}); err == nil && wanted[totals] {
			err = j.keep(ctx, totals, overInputs(j.session.Fuse(), step), j.splits[step].Totals)
		}
		if rows, fusion := (keepsake{step, false}), j.session.Fuse(); err == nil && wanted[rows] {
			err = j.keep(ctx, rows, fusion, "FROM "+fusion.Read(step))
		}
	}
	return err
}
