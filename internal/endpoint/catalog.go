package endpoint

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"penstock/internal/diag"
	"penstock/internal/project"
	"penstock/internal/tabular"
	"penstock/internal/workspace"
)

// version is an endpoint as one save defined it.
type version struct {
	id, name string
	project  *project.Project
	pipe     *project.Pipe
	// columns and broken are set when it is checked. The columns are nil if they could not be found.
	columns []tabular.Column
	broken  bool

	// shaping tells, for each param, whether its value has been seen to decide a plan.
	shaping []atomic.Bool
	// volatile is set once an answer was, and reported is when the console was last told of a failure.
	volatile atomic.Bool
	reported atomic.Int64
	queries  atomic.Int64
}

// catalog knows the endpoints of the project as it is saved.
type catalog struct {
	current atomic.Pointer[edition]

	mu       sync.Mutex
	listed   time.Time
	versions int
	closed   bool
}

// edition is the endpoints after one save, by their names in lower case.
type edition struct {
	*definitions
	// settings holds the problems of penstock.yaml. While it has any, the project is the last one that loaded.
	settings diag.List
	entries  map[string]*entry
}

func (c *catalog) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closed = true
}

// spawn starts work that outlasts a request, unless the service is closing.
func (s *Service) spawn(work func()) bool {
	s.catalog.mu.Lock()
	defer s.catalog.mu.Unlock()
	if !s.catalog.closed {
		s.background.Go(work)
	}
	return !s.catalog.closed
}

// Refresh is for a change to any of the project's files. It checks every endpoint, so that each has a last good
// version before anything asks for it.
func (s *Service) Refresh() {
	s.refresh(time.Now())
	s.retryBroken()
	for _, e := range s.catalog.current.Load().sorted() {
		if s.settled(s.life, e) != nil {
			return
		}
	}
}

func (ed *edition) sorted() []*entry {
	return slices.SortedFunc(maps.Values(ed.entries), func(a, b *entry) int { return strings.Compare(a.saved.name, b.saved.name) })
}

// refresh gives an edition that was current at some moment after since.
func (s *Service) refresh(since time.Time) *edition {
	c := &s.catalog
	c.mu.Lock()
	defer c.mu.Unlock()
	old := c.current.Load()
	if c.listed.After(since) {
		return old
	}
	c.listed = time.Now()
	files := listFiles(s.live.Root)
	if old != nil && maps.Equal(files, old.files) {
		return old
	}
	for _, id := range files {
		id.Settle()
	}
	next := &edition{definitions: &definitions{root: s.live.Root, files: files, texts: readTexts(s.live.Root, files)}, entries: map[string]*entry{}}
	var err error
	if next.project, err = (workspace.Drafts{}).Load(s.live.Root); err != nil {
		if next.settings, next.project = diag.In(err), s.live.Project(); old != nil {
			next.project = old.project
		}
	}
	c.enter(next, old)
	c.current.Store(next)
	return next
}

func (c *catalog) enter(next, old *edition) {
	var before map[string]*entry
	if old != nil {
		before = old.entries
	}
	add := func(name string, pipe *project.Pipe) {
		if key := strings.ToLower(name); next.entries[key] == nil {
			next.entries[key] = newEntry(next, c.newVersion(name, next.project, pipe), before[key])
		}
	}
	for _, pipe := range next.project.Pipes {
		if pipe.Published.Value != "" {
			add(pipe.Published.Value, pipe)
		}
	}
	// A file that no longer gives its endpoint's name may only be broken, which checking it will tell.
	for _, e := range before {
		if pipe := next.project.DefinedIn(e.saved.pipe.File); pipe != nil && !e.isGone() && next.mayPublish(pipe) {
			add(e.saved.name, pipe)
		}
	}
}

func (c *catalog) newVersion(name string, p *project.Project, pipe *project.Pipe) *version {
	c.versions++
	return &version{id: strconv.Itoa(c.versions) + " ", name: name, project: p, pipe: pipe, shaping: make([]atomic.Bool, len(pipe.Params))}
}

// retryBroken has broken endpoints checked again, since a change to the data may have mended them.
func (s *Service) retryBroken() {
	c := &s.catalog
	c.mu.Lock()
	defer c.mu.Unlock()
	next := *c.current.Load()
	next.entries = maps.Clone(next.entries)
	for key, e := range next.entries {
		if e.isSettled() && len(e.problems) > 0 {
			next.entries[key] = newEntry(&next, c.newVersion(e.saved.name, e.saved.project, e.saved.pipe), e)
		}
	}
	c.current.Store(&next)
}
