// Package endpoint answers requests for published pipes. An answer comes from the cache, from a prepared
// plan or, where neither is sure to be right, from the same work that `show` does.
package endpoint

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"penstock/internal/access"
	"penstock/internal/store"
	"penstock/internal/workspace"
)

// Service serves the endpoints of one project.
type Service struct {
	live *workspace.Live
	warn func(error)
	// life ends the work that outlasts a request.
	life       context.Context
	background sync.WaitGroup

	catalog  catalog
	gate     *gate
	pool     *workspace.Pool
	plans    plans
	answers  answers
	verdicts *recent[int64]
	// downloads is where a run records a new copy of a URL.
	downloads *store.Store

	hits, misses, planned, resident, general, streams atomic.Int64
}

// maxVerdicts bounds the tests whose counts are remembered.
const maxVerdicts = 10_000

// New reads the definitions. Once ctx has ended, the service must be closed. Warn is told of broken endpoints.
func New(ctx context.Context, live *workspace.Live, warn func(error)) (*Service, error) {
	downloads, err := store.Open(ctx, live.State)
	if err != nil {
		return nil, err
	}
	s := &Service{live: live, warn: warn, life: ctx, downloads: downloads, pool: workspace.NewPool(live.Root),
		// One more than the cores keeps them busy while a query is planned or its answer is encoded.
		gate: newGate(runtime.GOMAXPROCS(0) + 1), verdicts: newRecent[int64](maxVerdicts, nil)}
	s.plans.start()
	s.answers.start()
	s.refresh(time.Now())
	return s, nil
}

// Close frees the engines. Those that requests still use are freed when they end.
func (s *Service) Close() error {
	s.catalog.close()
	s.background.Wait()
	s.plans.close()
	return errors.Join(s.pool.Close(), s.downloads.Close())
}

// Request asks for the rows of an endpoint.
type Request struct {
	Name, Format string
	// Query is the query string, with no question mark.
	Query string
	Grant *access.Grant
}

// Reply is an answer, with how it came about. It must be closed.
type Reply struct {
	*Answer
	// Cache is hit, miss or bypass.
	Cache string
	// Warning is set while the last good version serves in place of a broken one.
	Warning string
}

// Answer gives the rows as they are at some moment after the call began. Its error is a *Refusal, unless ctx has ended.
// The reply's Warning is set even then.
func (s *Service) Answer(ctx context.Context, request Request) (Reply, error) {
	arrived := time.Now()
	e, err := s.find(ctx, request.Name, request.Grant, arrived)
	if err != nil {
		return Reply{}, err
	}
	reply := Reply{Cache: "hit", Warning: e.warning}
	c, err := e.serving.call(request, arrived)
	if err != nil {
		return reply, err
	}
	if reply.Answer = s.cached(ctx, c); reply.Answer != nil {
		s.hits.Add(1)
		return reply, nil
	}
	limited, cancel := context.WithTimeout(ctx, c.project.EndpointTimeout)
	defer cancel()
	answer, shared, err := s.collapse(limited, c)
	switch reply.Answer = answer; {
	case err != nil && ctx.Err() != nil:
		return reply, ctx.Err()
	case err != nil:
		return reply, s.refusal(c, request.Grant, err)
	case shared:
		s.hits.Add(1)
	case answer.volatile:
		reply.Cache = "bypass"
	default:
		reply.Cache = "miss"
		s.misses.Add(1)
	}
	return reply, nil
}

// Figures count the service's work.
type Figures struct {
	// Hits and Misses are of the response cache.
	Hits, Misses int64
	// Plans counts those that were prepared, and Unprepared the queries that none answered.
	Plans, Unprepared int64
	// Resident counts the files that were brought into memory.
	Resident int64
	// The rest are of this moment.
	CachedBytes, InFlight, Queued int64
}

// Figures costs next to nothing.
func (s *Service) Figures() Figures {
	return Figures{Hits: s.hits.Load(), Misses: s.misses.Load(), Plans: s.planned.Load(), Unprepared: s.general.Load(), Resident: s.resident.Load(),
		CachedBytes: s.answers.kept.total(), InFlight: int64(len(s.gate.slots)), Queued: s.gate.queued.Load()}
}
