// Package preview answers the editor about a pipe, saved or not: its graph, its problems, and each node's rows, tests and log.
// It also fills the step cache. It writes no definition and no destination.
package preview

import (
	"context"
	"errors"
	"sync"
	"time"

	"penstock/internal/diag"
	"penstock/internal/plan"
	"penstock/internal/present"
	"penstock/internal/sample"
	"penstock/internal/workspace"
)

const (
	// Timeout stops a preview, a check or the storing of a node.
	Timeout = 120 * time.Second
	// ReadTimeout stops a sample or the statistics of a stored result.
	ReadTimeout = 30 * time.Second
)

// Subject is what the editor has open.
type Subject struct {
	Environment string                   `json:"environment,omitempty"`
	Params      map[string][]string      `json:"params,omitempty"`
	Drafts      workspace.Drafts         `json:"drafts,omitempty" doc:"Unsaved text, by path."`
	Pipe        string                   `json:"pipe,omitempty"`
	Within      string                   `json:"within,omitempty" doc:"The path of an opened component, such as tidy.typed."`
	Moves       map[string]present.Moves `json:"moves,omitempty" doc:"The nodes that the drafts rename or delete, by path."`
}

// Service serves one project.
type Service struct {
	root string
	// Checks and previews bind different statements, so each kind of work keeps engines of its own.
	drafts, checks, looks *workspace.Pool
	keeper                *keeper
	timeout, readTimeout  time.Duration
	orders                sample.Orders

	mu     sync.Mutex
	panels map[string]*panel
}

// New starts a service. Cached is called whenever the step cache has learnt something.
func New(root string, cached func()) *Service {
	return &Service{
		root: root, drafts: workspace.NewPool(root), checks: workspace.NewPool(root), looks: workspace.NewPool(root),
		keeper: startKeeper(root, cached), timeout: Timeout, readTimeout: ReadTimeout, panels: map[string]*panel{},
	}
}

// Warm starts the engines ahead of the first request. An invalid project is reported by that request.
func (s *Service) Warm(ctx context.Context) {
	for _, pool := range []*workspace.Pool{s.checks, s.drafts, s.looks} {
		_ = pool.Use(ctx, nil, func(*workspace.Workspace) error { return nil })
	}
}

// Close stops the background work and frees the engines.
func (s *Service) Close() error {
	return errors.Join(s.keeper.stop(), s.drafts.Close(), s.checks.Close(), s.looks.Close())
}

func (subject Subject) request(sampled bool) plan.Request {
	return plan.Request{Environment: subject.Environment, Params: subject.Params, Sampled: sampled, Drafting: true}
}

// limited runs work until the timeout, which it reports as a problem.
func (s *Service) limited(ctx context.Context, what string, work func(context.Context) error) error {
	slow := diag.Span{}.Errorf(diag.Compute, "%s was stopped after %g seconds", what, s.timeout.Seconds()).
		Hintf("give a large source a `sample:`, or filter earlier; a run has no time limit")
	return within(ctx, s.timeout, slow, work)
}

func within(ctx context.Context, limit time.Duration, slow error, work func(context.Context) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, slow)
	defer cancel()
	err := work(ctx)
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}
