package endpoint

import (
	"context"
	"errors"
	"time"

	"penstock/internal/compute"
	"penstock/internal/diag"
	"penstock/internal/plan"
)

// maxColumnarCopy bounds the guessed size of a Parquet file that is copied. Its copy is scanned in half
// the time, but a larger one would hold requests up for too long after each change.
const maxColumnarCopy = 128 << 20

// errCold says that a source must first be downloaded or copied.
var errCold = errors.New("a source has not been read yet")

func worthCopying(step *plan.Step) bool {
	from := step.Source
	return from != nil && from.Kept == nil && (from.Text() || (from.Pattern == "" && from.Size() <= maxColumnarCopy))
}

func (n needs) cold(session *compute.Session) bool {
	for _, step := range n.steps {
		if step.Source == nil {
			continue
		}
		if _, remote := step.Source.Download(); (remote && len(step.Source.Files) == 0) || (worthCopying(step) && !session.Kept(step).Stored) {
			return true
		}
	}
	return false
}

// awaitCopies holds no slot while it waits. The work goes on if the request ends, or a file that takes longer
// to read than a request may wait would never be served.
func (s *Service) awaitCopies(ctx context.Context, c *call) error {
	copied := s.plans.copying.DoChan(c.shape(), func() (any, error) {
		done := make(chan error, 1)
		if !s.spawn(func() { done <- s.makeCopies(s.life, c) }) {
			return nil, context.Canceled
		}
		return nil, <-done
	})
	select {
	case result := <-copied:
		return result.Err
	case <-ctx.Done():
		return stillReading(c.name)
	}
}

// makeCopies leaves it to the query to say what is wrong, unless that is a source. Such a fault is remembered
// until the source changes, since finding it may take a pass over the whole file.
func (s *Service) makeCopies(ctx context.Context, c *call) error {
	if err := s.gate.await(ctx); err != nil {
		return err
	}
	defer s.gate.leave()
	var inputs *witness
	err := s.apart(ctx, c, func(a alone) error {
		for _, step := range a.plan.Steps {
			if step.Source == nil || step.Source.Kept != nil {
				continue
			}
			if sound, err := a.Bind(ctx, step); err != nil {
				return err
			} else if !sound {
				inputs = a.inputs
				return a.Problems(step).Err()
			}
			if worthCopying(step) && !a.ReadCopy(ctx, step) {
				if err := a.Keep(ctx, step); err != nil {
					return err
				}
			}
		}
		return a.Workspace.Store.Results.Trim(c.project.CacheSize)
	})
	// A download that failed is never vouched for, so the next request tries it again.
	if inputs == nil || diag.In(err) == nil || (len(inputs.downloads) == 0 && !s.vouches(ctx, inputs, time.Now())) {
		return ctx.Err()
	}
	faulty := &prepared{inputs: inputs, failure: err}
	faulty.start(func() {})
	s.plans.keep(c.shape(), faulty)
	return err
}
