// Package compute carries a plan out on the engine and the store: it names each step's result,
// binds SQL, runs fused statements and stores results. What to compute is its callers' choice.
package compute

import (
	"context"
	"errors"
	"slices"
	"sync"

	"penstock/internal/diag"
	"penstock/internal/duck"
	"penstock/internal/plan"
	"penstock/internal/source"
	"penstock/internal/store"
	"penstock/internal/table"
	"penstock/internal/tabular"
)

// Monitor is told what a session does. Its methods are called from several goroutines.
type Monitor interface {
	// Begin announces work that may take long. Progress is called only with a real share.
	Begin(label string) (progress func(share float64), end func())
	// Note passes on something that the user should know about a step.
	Note(step *plan.Step, warning bool, message string)
}

// Reuse says how much of earlier work a session accepts.
type Reuse int

// The levels of reuse.
const (
	// Everything is for looking: a volatile node keeps the rows that its last run gave it.
	Everything Reuse = iota
	// Stable is for a run, which computes volatile nodes again.
	Stable
	// Nothing is for a forced run.
	Nothing
)

// Session computes the steps of one plan. Goroutines may work on steps that share only sources.
type Session struct {
	engine  *duck.Engine
	store   *store.Store
	monitor Monitor
	policy  Policy
	states  map[*plan.Step]*state
	sources map[*source.Source]*opened
	said    sync.Map
	sampled bool // some source is
	// spelt holds the steps above a table's writer, which needs their SQL even if they are stored.
	spelt     map[*plan.Step]bool
	snapshots []*table.Snapshot
	// filled holds the tables and files that rows were put in, which no later session may find.
	filled sync.Map
}

type state struct {
	// fingerprint hashes the step's code and its inputs' keys. The key is the same, but for a
	// pinned step, where it also names one draw of the possible answers.
	fingerprint, key string
	// lineage is the key without the draws of looks.
	lineage string
	// drawn means that the key is new, and no earlier result can exist.
	drawn bool
	// tentative means that it is, or follows from, an answer that a look drew and no run has.
	tentative bool
	// unread means that it is a test, whose rows no step reads or holds.
	unread bool

	shape   duck.Object // an empty table with its columns
	file    string      // a SELECT of a source's own files
	located string      // a SELECT of its rows, once they are at hand
	home    duck.Object // the table or the attached file that they are in
	draft   *draft      // set if they were computed straight into a result file
	drafted string      // the finished file, until it is stored
	stored  string      // the file that this session has stored them in
	sought  bool        // the cache has been asked for it
	held    int64       // the rows that were put in its home

	binding  sync.Once
	columns  []tabular.Column
	remarks  []remark
	problems diag.List
	failure  error
}

// Policy is what a session reuses.
type Policy struct {
	Reuse     Reuse
	Downloads source.Downloads
	// Tentative lets a pinned step that no run has stored keep the answer of an earlier look.
	Tentative bool
	// Fleeting reads the cache, and adds no rows to it.
	Fleeting bool
	// Rebind binds even the steps that are stored, which gives each its SQL.
	Rebind bool
	// Traceless keeps its results out of the cache, for work that is repeated every second.
	Traceless bool
	// Staged leaves all but the plan's first stage to Extend.
	Staged bool
	// MayRead lists files beyond the plan's that later sessions on the engine may need.
	MayRead []string
}

// Start fetches the plan's URLs, names the result of each step, and confines the engine to the plan's files.
// The session must be ended.
func Start(ctx context.Context, engine *duck.Engine, cache *store.Store, p *plan.Plan, policy Policy, monitor Monitor) (*Session, error) {
	s := &Session{engine: engine, store: cache, monitor: monitor, policy: policy,
		states: map[*plan.Step]*state{}, sources: map[*source.Source]*opened{}, spelt: map[*plan.Step]bool{}}
	var files []string
	for _, step := range slices.Backward(p.Steps) {
		if step.Source != nil || (!s.spelt[step] && step.To == nil) {
			continue
		}
		for _, need := range step.Needs() {
			s.spelt[need] = true
		}
		for _, check := range step.Checks {
			s.spelt[check.Query] = true
		}
	}
	for _, step := range p.Steps {
		if step.Source == nil {
			continue
		}
		if err := s.fetch(ctx, step, policy.Downloads); err != nil {
			return nil, err
		}
		s.note(step, step.Source.TakeNotes())
		for _, file := range step.Source.Files {
			files = append(files, file.Path)
		}
	}
	if err := engine.Ensure(ctx, duck.Object{Name: "work"}, duck.Statement{SQL: "CREATE SCHEMA IF NOT EXISTS work"}); err != nil {
		return nil, err
	}
	if err := Confine(ctx, engine, cache, files, policy.MayRead); err != nil {
		return nil, err
	}
	steps := p.Steps
	if policy.Staged {
		steps = p.Stages()[0]
	}
	if err := s.Extend(ctx, steps); err != nil {
		return nil, errors.Join(err, s.End(context.WithoutCancel(ctx)))
	}
	return s, nil
}

// Confine limits an engine to the cache, the kept tables and some files.
func Confine(ctx context.Context, engine *duck.Engine, cache *store.Store, files, spare []string) error {
	return engine.Confine(ctx, []string{cache.CacheDir(), table.Folder(cache.Dir())}, cache.SpillDir(), files, spare...)
}

// Extend takes in the steps of a stage, with the kept tables that they read as those are now.
func (s *Session) Extend(ctx context.Context, steps []*plan.Step) error {
	for _, step := range steps {
		if step.Source == nil {
			continue
		}
		if err := s.snapshot(ctx, step.Source); err != nil {
			return err
		}
		if step.Sample.Partial() && s.sources[step.Source].unfetched == nil {
			s.settleSample(ctx, step)
		}
	}
	for _, step := range steps {
		step.Estimate()
		s.warnOfSamples(step)
		s.name(step)
		if s.states[step].unread = false; step.Source != nil {
			s.states[step].problems = s.sources[step.Source].unfetched
		}
		for _, check := range step.Checks {
			for _, query := range append([]*plan.Step{check.Query}, check.Screens...) {
				s.name(query)
				s.states[query].unread = true
			}
		}
	}
	return nil
}
