package endpoint

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"penstock/internal/diag"
	"penstock/internal/fileid"
)

// entry is a name under which rows are served. Checking its saved version settles which version serves.
type entry struct {
	saved *version

	start   sync.Once
	done    chan struct{}
	edition *edition
	earlier *entry // the one that it took over from, until it is settled

	// serving is nil if the name turned out to be no longer published. It is a broken version if there is no good one.
	serving  *version
	problems diag.List
	warning  string
	files    []fileid.Seen
}

func newEntry(ed *edition, saved *version, earlier *entry) *entry {
	return &entry{saved: saved, edition: ed, earlier: earlier, done: make(chan struct{})}
}

func (e *entry) isSettled() bool {
	select {
	case <-e.done:
		return true
	default:
		return false
	}
}

func (e *entry) isGone() bool { return e.isSettled() && e.serving == nil }

// settled waits for the check, which goes on for others if ctx ends.
func (s *Service) settled(ctx context.Context, e *entry) error {
	e.start.Do(func() { s.spawn(func() { s.settle(e) }) })
	select {
	case <-e.done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-s.life.Done():
		return s.life.Err()
	}
}

func (s *Service) settle(e *entry) {
	saved, earlier := e.saved, e.earlier
	if e.problems = e.edition.settings; len(e.problems) == 0 {
		e.problems = s.check(s.life, saved)
	}
	saved.broken = len(e.problems) > 0
	if !saved.broken || (earlier != nil && s.settled(s.life, earlier) != nil) {
		earlier = nil
	}
	if s.life.Err() != nil {
		return
	}
	switch {
	case earlier != nil && earlier.serving != nil && !earlier.serving.broken:
		e.serving = earlier.serving
		e.warning = "the saved version is broken, so the last good one is served"
		if at := e.problems[0].String(); at != "" {
			e.warning += "; see " + at
		}
	case strings.EqualFold(saved.pipe.Published.Value, saved.name):
		e.serving = saved
	}
	if e.serving != nil && saved.broken && (earlier == nil || earlier.problems.Error() != e.problems.Error()) {
		s.report(e)
	}
	e.files, e.earlier, e.edition = e.edition.behind(saved.pipe), nil, nil
	close(e.done)
}

func (s *Service) report(e *entry) {
	if e.serving == e.saved {
		s.warn(fmt.Errorf("endpoint %s is broken: %w", e.saved.name, e.problems[:1]))
	} else {
		s.warn(fmt.Errorf("endpoint %s is broken, so its last good version is served: %w", e.saved.name, e.problems[:1]))
	}
}
