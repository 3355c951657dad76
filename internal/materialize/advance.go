package materialize

import (
	"cmp"
	"slices"

	"penstock/internal/compute"
	"penstock/internal/plan"
)

// advance brings the totals up to date, and tests and writes the rows that the new input gives.
func (f *flow) advance() error {
	instead, err := f.newInput()
	if err != nil {
		return err
	}
	// A stored step has all of its rows, or another draw of them, so only sources are taken from the session.
	fuse := func() *plan.Fusion {
		return plan.Fuse(func(step *plan.Step) string { return cmp.Or(instead[step], f.session.SourceSQL(step)) })
	}
	for _, step := range above(f.output) {
		if err := f.carryOn(step, instead, fuse()); err != nil {
			return err
		}
	}
	if err := f.test(fuse()); err != nil {
		return err
	}
	switch f.of(f.output).kind {
	case growing:
		fusion := fuse()
		f.update.Rows, err = f.write(f.ctx, "computing the new rows", fusion, "FROM "+fusion.Read(f.output), f.fewNewRows)
		fallthrough
	case fixed:
		f.adds, f.Covered = true, above(f.output)
	case folding, derived, broken:
	}
	return err
}

// newInput narrows each growing source to its new rows.
func (f *flow) newInput() (instead map[*plan.Step]string, err error) {
	const few = 200_000
	instead, f.fewNewRows = map[*plan.Step]string{}, true
	for _, step := range f.steps {
		if step.Source == nil || f.of(step).kind != growing {
			continue
		}
		if sound, err := f.session.Bind(f.ctx, step); !sound {
			return nil, cmp.Or(err, f.session.Problems(step).Err())
		}
		var rows int64
		if instead[step], rows, err = newRows(f.ctx, f.session, step, f.last.Inputs[step.Table]); err != nil {
			return nil, err
		}
		f.fewNewRows = f.fewNewRows && rows <= few
	}
	return instead, nil
}

// carryOn takes over what was kept of a step, and adds the new rows to it if it folds.
func (f *flow) carryOn(step *plan.Step, instead map[*plan.Step]string, fusion *plan.Fusion) error {
	totals, outcome := keepsake{step, true}, f.of(step).kind
	if outcome == folding {
		earlier, err := f.attach(f.ctx, f.writer.Totals[totals.name()])
		if err != nil {
			return err
		}
		return f.keep(f.ctx, totals, overInputs(fusion, step), f.splits[step].Merge(earlier, f.splits[step].Totals))
	}
	for _, k := range []keepsake{{step, false}, totals} {
		segment := f.writer.Totals[k.name()]
		if outcome != fixed || segment == "" || (k.totals && !f.splitsAgain(step)) {
			continue
		}
		rows, err := f.resume(f.ctx, k, segment)
		if instead[step] = cmp.Or(instead[step], rows); err != nil {
			return err
		}
	}
	return nil
}

// splitsAgain is for a step that folds when another source grows.
func (f *flow) splitsAgain(step *plan.Step) bool {
	query := f.parse(step)
	if query == nil {
		return false
	}
	_, err := f.split(f.ctx, step, query)
	return err == nil
}

// test adds the new rows' failures to the earlier ones, for each test that goes row by row.
// Any other whose input has changed is left to the run, over all the rows.
func (f *flow) test(fusion *plan.Fusion) error {
	var checks []*plan.Check
	earlier := map[*plan.Check]compute.Verdict{}
	f.eachCheck(func(check *plan.Check, verdict compute.Verdict) {
		changes := func(step *plan.Step) bool { return step.Volatile || f.sources[step.Source].kind != fixed }
		if !slices.ContainsFunc(above(check.Query), changes) {
			f.Verdicts[check] = verdict
		} else if !check.Message && f.of(check.Query).kind == growing {
			checks, earlier[check] = append(checks, check), verdict
		}
	})
	if f.failure != nil || len(checks) == 0 {
		return f.failure
	}
	verdicts, err := f.session.Judge(f.ctx, fusion, checks, f.Executed)
	for check, verdict := range verdicts {
		f.Verdicts[check] = compute.Verdict{Count: earlier[check].Count + verdict.Count}
	}
	return err
}
