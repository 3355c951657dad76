package materialize

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"penstock/internal/compute"
	"penstock/internal/diag"
	"penstock/internal/duck"
	"penstock/internal/plan"
	"penstock/internal/sqlast"
	"penstock/internal/sqltext"
	"penstock/internal/table"
)

// keepsake is a step's totals or its rows, kept so that an update can go on from them.
type keepsake struct {
	step   *plan.Step
	totals bool
}

func (k keepsake) name() string {
	if k.totals {
		return "totals of " + k.step.Table
	}
	return "rows of " + k.step.Table
}

// keepsakes lists what the next update needs: the totals of each group, and any draw that goes into growing rows.
func (f *flow) keepsakes() (all []keepsake) {
	for _, step := range above(f.output) {
		outcome := f.of(step).kind
		if outcome == folding {
			all = append(all, keepsake{step, true})
		}
		for _, input := range step.Inputs {
			if (outcome != growing && outcome != folding) || f.of(input).kind != fixed {
				continue
			}
			for _, other := range above(input) {
				if other.Pinned() {
					all = append(all, keepsake{other, false})
				}
			}
		}
	}
	return all
}

// keep writes a keepsake, and has the run take the step from that.
func (j *Job) keep(ctx context.Context, k keepsake, fusion *plan.Fusion, sql string) error {
	segment, err := j.write(ctx, "computing the totals", fusion, sql, true)
	if err == nil {
		_, err = j.resume(ctx, k, segment.Name())
	}
	return err
}

// resume gives a step's rows from a segment, which the next record is to keep.
func (j *Job) resume(ctx context.Context, k keepsake, segment string) (rows string, err error) {
	if rows, err = j.attach(ctx, segment); k.totals {
		rows = j.splits[k.step].Finish(rows)
	}
	if j.update.Totals[k.name()] = segment; k.step.Shortcut == "" {
		k.step.Shortcut, j.shortened = rows, append(j.shortened, k.step)
	}
	j.Covered = append(j.Covered, above(k.step.Inputs...)...)
	return rows, err
}

func (j *Job) attach(ctx context.Context, segment string) (string, error) {
	name, err := j.sink.To.Store.Attach(ctx, j.session.Engine(), segment)
	if _, damaged := errors.AsType[*duck.Error](err); damaged {
		err = diag.Span{}.Errorf(diag.Compute, "%v", err)
	}
	return "FROM " + name, err
}

func (j *Job) write(ctx context.Context, label string, fusion *plan.Fusion, sql string, small bool) (segment *table.Segment, err error) {
	whole := fusion.With(diag.Text{Value: "FROM (" + sql + "\n)"})
	fusion.Values = fusion.Values.UsedIn(whole.Value)
	err = j.session.Run(ctx, fusion, whole, compute.Work{Label: label + " of table " + j.sink.To.Name, Executed: j.Executed}, func(statement duck.Statement) (err error) {
		if segment, err = j.sink.To.Store.Write(ctx, j.session.Engine(), statement, small); err == nil {
			j.segments = append(j.segments, segment)
		}
		return err
	})
	return segment, err
}

// overInputs readies a statement for the step's totals.
func overInputs(fusion *plan.Fusion, step *plan.Step) *plan.Fusion {
	for _, input := range step.Inputs {
		fusion.Read(input)
	}
	maps.Copy(fusion.Values, step.Values)
	return fusion
}

type splitting struct {
	*sqlast.Split
	err error
}

// split divides a bound step that groups, once.
func (j *Job) split(ctx context.Context, step *plan.Step, query *sqlast.Query) (*sqlast.Split, error) {
	if _, tried := j.splits[step]; !tried {
		split, err := j.trySplit(ctx, step, query)
		j.splits[step] = splitting{split, err}
	}
	return j.splits[step].Split, j.splits[step].err
}

func (j *Job) trySplit(ctx context.Context, step *plan.Step, query *sqlast.Query) (*sqlast.Split, error) {
	var outputs []string
	inputs := map[string]bool{}
	for _, column := range j.session.Columns(step) {
		outputs = append(outputs, column.Name)
	}
	for _, input := range step.Inputs {
		for _, column := range j.session.Columns(input) {
			inputs[strings.ToLower(column.Name)] = true
		}
	}
	for _, other := range above(step) {
		if slices.ContainsFunc(sqltext.Code(other.SQL.Value), func(t sqltext.Token) bool { return t.Is("COLLATE") }) {
			return nil, sqlast.Unsplittable("its groups may depend on a collation")
		}
	}
	split, err := query.Split(ctx, j.session.Engine(), outputs, inputs)
	if err == nil {
		var same bool
		if same, err = j.session.GivesTheSame(ctx, step, split.Finish(split.Merge(split.Totals, split.Totals))); !same && err == nil {
			err = sqlast.Unsplittable("its aggregates cannot be kept as running totals")
		}
	}
	return split, err
}
