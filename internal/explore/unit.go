package explore

import (
	"context"
	"io"
	"slices"

	"penstock/internal/compute"
	"penstock/internal/diag"
	"penstock/internal/digest"
	"penstock/internal/format/output"
	"penstock/internal/node"
	"penstock/internal/plan"
)

// Outcome is how a unit test ended.
type Outcome struct {
	// Name is its pipe's or its template's, and then its own.
	Name string `json:"name"`
	// Status is "passed", "failed" or, if it could not run, "error".
	Status   string    `json:"status"`
	Place    diag.Span `json:"place,omitzero"`
	Problems diag.List `json:"problems,omitempty"`
	Columns  []string  `json:"columns,omitempty"`
	// Diff is set if it failed.
	Diff []Row `json:"diff,omitempty"`
}

// The marks of a diff.
const (
	Same       = "same"
	Missing    = "missing"
	Unexpected = "unexpected"
)

// Row is a row of a diff. A nil cell is NULL.
type Row struct {
	Mark  string    `json:"mark"`
	Cells []*string `json:"cells"`
}

// UnitTest runs one unit test. The error is for a failure that is not the test's.
func UnitTest(ctx context.Context, session *compute.Session, test *plan.UnitTest, scratch func() string) (Outcome, error) {
	outcome := Outcome{Name: test.Owner, Status: "error", Place: test.Place.Span(), Problems: test.Problems.Sorted()}
	if test.Name != "" {
		outcome.Name += "." + test.Name
	}
	if len(test.Problems) > 0 {
		return outcome, nil
	}
	var sides [2][][]*string
	for i, goal := range []*plan.Step{test.Actual, test.Expected} {
		rows, err := Open(ctx, session, &plan.Plan{Steps: plan.Closure(goal), Goals: []*plan.Step{goal}})
		if err == nil {
			_, err = rows.Write(ctx, io.Discard, output.Cells(func(row []*string) error {
				sides[i] = append(sides[i], slices.Clone(row))
				return nil
			}), scratch())
		}
		if outcome.Problems = diag.In(err); err != nil && len(outcome.Problems) == 0 {
			return outcome, err
		}
		if len(outcome.Problems) > 0 {
			return outcome, nil
		}
	}
	if len(sides[0]) > node.MaxComparedRows {
		outcome.Problems = diag.List{test.Place.Errorf(diag.Test, "the node gives more than the limit of %s", diag.Count(node.MaxComparedRows, "row"))}
		return outcome, nil
	}
	outcome.Status = "passed"
	if rows := diff(sides[1], sides[0], test.Ordered); slices.ContainsFunc(rows, func(row Row) bool { return row.Mark != Same }) {
		outcome.Status, outcome.Diff = "failed", rows
		for _, column := range session.Columns(test.Actual) {
			outcome.Columns = append(outcome.Columns, column.Name)
		}
	}
	return outcome, nil
}

// diff pairs equal rows. When order counts, only rows in the same position can pair.
func diff(expected, actual [][]*string, ordered bool) []Row {
	identity := func(position int, cells []*string) string {
		if !ordered {
			position = 0
		}
		return digest.Of(position, cells)
	}
	unpaired := map[string]int{}
	for i, cells := range actual {
		unpaired[identity(i, cells)]++
	}
	var rows []Row
	for i, cells := range expected {
		mark := Missing
		if id := identity(i, cells); unpaired[id] > 0 {
			mark = Same
			unpaired[id]--
		}
		rows = append(rows, Row{mark, cells})
	}
	for i, cells := range actual {
		if id := identity(i, cells); unpaired[id] > 0 {
			unpaired[id]--
			rows = append(rows, Row{Unexpected, cells})
		}
	}
	return rows
}
