package materialize

import (
	"context"
	"maps"
	"slices"

	"penstock/internal/compute"
	"penstock/internal/diag"
	"penstock/internal/digest"
	"penstock/internal/plan"
	"penstock/internal/source"
	"penstock/internal/table"
)

// layout is part of each record. Raise it when totals come to have other columns, and each table is rebuilt once.
const layout = 1

// record is what a pipe's rows were made from. Nothing in the cache is needed to go on from it.
type record struct {
	Code   string           `json:"code"`
	Inputs map[string]input `json:"inputs"`
	// Verdicts are by the code of each test.
	Verdicts map[string]compute.Verdict `json:"verdicts"`
}

// input is how far a source or a table had come.
type input struct {
	Version string `json:"version"`
	// Reading hashes its columns, and the settings that they were read with.
	Reading string `json:"reading,omitempty"`
	// A table has a Position, and a pattern has a hash of each of its Files.
	Position *table.Position   `json:"position,omitempty"`
	Files    map[string]string `json:"files,omitempty"`
}

// above lists what a step is made from, and the step, each after its inputs.
func above(goals ...*plan.Step) (steps []*plan.Step) {
	seen := map[*plan.Step]bool{}
	var visit func(*plan.Step)
	visit = func(step *plan.Step) {
		if !seen[step] {
			seen[step] = true
			for _, input := range step.Inputs {
				visit(input)
			}
			steps = append(steps, step)
		}
	}
	for _, goal := range goals {
		visit(goal)
	}
	return steps
}

// codeOf hashes all that decides a step's rows, other than the data.
func codeOf(goal *plan.Step) string {
	parts := []any{layout}
	for _, step := range above(goal) {
		// A table's own definition is among its Reading, which gives a better reason for a rebuild.
		if step.Source != nil {
			parts = append(parts, step.Name)
		} else {
			parts = append(parts, step.Code)
		}
	}
	return digest.Of(parts...)
}

func versionOf(step *plan.Step) string { return digest.Of(step.Code, step.Source.Version()) }

// canGrow reports whether a source's new rows can be told from the rest.
func canGrow(s *source.Source) bool { return s.Kept != nil || (s.Pattern != "" && !s.Latest) }

// inputOf describes a source as it is now. One that can grow must have been bound.
func inputOf(session *compute.Session, step *plan.Step) input {
	now := input{Version: versionOf(step)}
	read := session.Table(step)
	if !canGrow(step.Source) || read == nil {
		return now
	}
	if now.Reading = digest.Of(step.Code, step.Source.Settings, read.Columns); read.Reader != nil {
		now.Position = new(read.Reader.Position())
		return now
	}
	now.Files = map[string]string{}
	for i, file := range step.Source.Files {
		// A new file can change how the others are read, as by settling that days come first.
		part := read.Parts[i]
		now.Files[file.Shown] = digest.Of(file.ID, part.Projection, part.Function, part.Arguments, step.Source.ReaderVersion())
	}
	return now
}

// change is what has become of a source since the record.
type change struct {
	// added words its new rows, such as "2 new files of orders". If it did not merely grow, otherwise says what happened.
	added, otherwise string
}

func changeOf(ctx context.Context, session *compute.Session, step *plan.Step, then input) (change, error) {
	now := inputOf(session, step)
	switch {
	case now.Version == then.Version:
		return change{}, nil
	case !canGrow(step.Source) || then.Reading == "":
		return change{otherwise: step.Source.Shown + " changed"}, nil
	case now.Reading != then.Reading:
		return change{otherwise: "the columns or the settings of " + step.Name + " changed"}, nil
	case now.Position != nil:
		reader := session.Table(step).Reader
		rows, otherwise := reader.Added(*then.Position)
		if otherwise != "" {
			return change{otherwise: otherwise}, nil
		}
		replaces, err := reader.Replaces(ctx, *then.Position)
		if replaces {
			return change{otherwise: "rows of " + step.Name + " were replaced by their key"}, nil
		}
		return change{added: diag.Count(rows, "new row") + " of " + step.Name}, err
	}
	for _, file := range slices.Sorted(maps.Keys(then.Files)) {
		if now.Files[file] == "" {
			return change{otherwise: file + " is gone"}, nil
		} else if now.Files[file] != then.Files[file] {
			return change{otherwise: file + " changed, or the way it is read"}, nil
		}
	}
	return change{added: diag.Count(len(now.Files)-len(then.Files), "new file") + " of " + step.Name}, nil
}

// newRows selects what a source that has only grown has gained, which may be nothing.
func newRows(ctx context.Context, session *compute.Session, step *plan.Step, then input) (sql string, rows int64, err error) {
	read := session.Table(step)
	if read.Reader != nil {
		rows, _ = read.Reader.Added(*then.Position)
		sql, err = read.Reader.Select(ctx, *then.Position)
		return sql, rows, err
	}
	read = read.Only(func(part source.Part) bool { return then.Files != nil && then.Files[part.Shown] == "" })
	return read.Select(step.WithFile), read.Rows, nil
}
