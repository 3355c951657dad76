package preview

import (
	"context"
	"os"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/journal"
	"penstock/internal/plan"
	"penstock/internal/run"
	"penstock/internal/secret"
	"penstock/internal/store"
)

// Outcome is what runs have made of a node.
type Outcome struct {
	// Ending is nil if no run has come to it.
	Ending *Ending `json:"ending,omitempty"`
	Tests  []Test  `json:"tests"`
	// File is nil unless the node is an export that is valid.
	File *Exported `json:"file,omitempty"`
}

// Ending is how a node's latest run ended for it.
type Ending struct {
	journal.Ending
	Current *bool `json:"current,omitempty" doc:"Whether the node, its inputs and its tests are still as in that run, if that is known."`
	// Problems are its own, or those of the node that blocked it.
	Problems []Problem `json:"problems"`
}

// Test is a node's test, or one inside a component.
type Test struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	Node     string `json:"node" doc:"The one whose rows it tests."`
	Severity string `json:"severity" enum:"error,warning"`
	BuiltIn  bool   `json:"built_in,omitempty"`
	Unit     string `json:"unit,omitempty" doc:"What it counts, if not rows."`
	SQL      string `json:"sql"`
	// Failures is nil unless it has run on the present rows.
	Failures *int64 `json:"failures,omitempty"`
	journal.Past
	Where Problem `json:"where" doc:"Its place in the definition."`
}

// Exported is the file that an export has written.
type Exported struct {
	Name  string     `json:"name"`
	Bytes int64      `json:"bytes"`
	Run   *store.Run `json:"run,omitempty"`
}

type nodeTest struct {
	*plan.Check
	id    string
	owner *plan.Step
}

func testsOf(step *plan.Step) (tests []nodeTest) {
	for _, owner := range plan.Closure(step) {
		inner, inside := strings.CutPrefix(owner.Name, step.Name+".")
		for _, check := range owner.Checks {
			switch {
			case check.Message:
			case owner == step:
				tests = append(tests, nodeTest{check, check.Name, owner})
			case inside:
				tests = append(tests, nodeTest{check, inner + ": " + check.Name, owner})
			}
		}
	}
	return tests
}

func (sc *scene) journal(step *plan.Step) journal.Journal {
	return journal.Journal{History: sc.Store.History, Environment: sc.compiler.Environment, Node: step.Name}
}

// Outcome tells how a node's last run ended, how its tests stand, and what it has written.
func (s *Service) Outcome(ctx context.Context, t Target) (outcome Outcome, err error) {
	err = s.quickly(ctx, t, false, func(ctx context.Context, sc *scene) error {
		latest, err := sc.journal(sc.node).Latest(ctx)
		if err != nil {
			return err
		}
		if latest != nil {
			outcome.Ending = sc.ending(*latest)
		}
		if outcome.Tests, err = sc.tests(ctx); err != nil {
			return err
		}
		outcome.File, err = sc.exported(ctx)
		return err
	})
	return outcome, err
}

func (sc *scene) placer() placer {
	if sc.canvas == nil {
		return placer{}
	}
	return newPlacer(sc.Workspace, sc.canvas)
}

func (sc *scene) ending(latest journal.Ending) *Ending {
	ending, failed := &Ending{Ending: latest, Problems: []Problem{}}, latest.Node
	if latest.Version != "" {
		ending.Current = new(slices.ContainsFunc([]*scene{sc, sc.full}, func(each *scene) bool {
			return each != nil && run.VersionOf(each.session, each.node) == latest.Version
		}))
	}
	if latest.Cause != nil {
		failed = *latest.Cause
	}
	if len(failed.Problems) > 0 {
		ending.Problems = sc.placer().place(failed.Problems)
	}
	return ending
}

func (sc *scene) tests(ctx context.Context) ([]Test, error) {
	tests, pasts, listed := []Test{}, map[*plan.Step]map[string]journal.Past{}, testsOf(sc.node)
	if len(listed) == 0 {
		return tests, nil
	}
	placer, secrets := sc.placer(), secret.Among(sc.Project, sc.compiler.Variables())
	for _, each := range listed {
		if pasts[each.owner] == nil {
			past, err := sc.journal(each.owner).Tests(ctx)
			if err != nil {
				return nil, err
			}
			pasts[each.owner] = past
		}
		test := Test{ID: each.id, Name: each.Name, Node: each.owner.Node, Severity: "error", BuiltIn: each.Query.Owner != nil, Unit: each.Unit, Past: pasts[each.owner][each.Name]}
		if test.Runs = append([]journal.Verdict{}, test.Runs...); each.Warning {
			test.Severity = "warning"
		}
		if verdict, ok := sc.session.Verdict(each.Check); ok {
			test.Failures = &verdict.Count
		}
		// A kind's own test is of interest only once it has found something.
		if test.BuiltIn && !slices.ContainsFunc(test.Runs, func(v journal.Verdict) bool { return v.Failures > 0 }) {
			continue
		}
		test.SQL, test.Where = secrets.Bindings(each.Query.Values).Inline(each.AsWritten()), placer.placeOne(each.Place.Errorf(diag.Test, "%s", each.Name))
		tests = append(tests, test)
	}
	return tests, nil
}

// exported needs no copy of the file, since an export is valid only while its file is the one that it wrote.
func (sc *scene) exported(ctx context.Context) (*Exported, error) {
	export := sc.node.Export
	if export == nil {
		return nil, nil
	}
	info, missing := os.Stat(export.Path)
	if valid, err := sc.valid(ctx, sc.node); err != nil || !valid || missing != nil {
		return nil, err
	}
	credited, err := sc.runOf(ctx, sc.session.Key(sc.node))
	return &Exported{Name: export.Shown, Bytes: info.Size(), Run: credited}, err
}
