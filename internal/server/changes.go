package server

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/sse"
)

type topic int

const (
	filesChanged topic = iota
	cacheChanged
	jobsChanged
	tablesChanged
)

// Versions count the changes of each kind. A page asks again for whatever has a new version, so a
// message that it misses loses nothing.
type Versions struct {
	Files int `json:"files"`
	Cache int `json:"cache"`
	Jobs  int `json:"jobs"`
	// Tables counts the changes of the served environment's kept tables, at most about once a second.
	Tables int `json:"tables"`
}

type changes struct {
	mu     sync.Mutex
	counts [4]int
	// next is closed at the next change.
	next chan struct{}
}

// newChanges counts from the time, so that a page can tell a new server from one where nothing happened.
func newChanges() *changes {
	now := int(time.Now().UnixMilli())
	return &changes{counts: [4]int{now, now, now, now}, next: make(chan struct{})}
}

func (c *changes) announce(what topic) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.counts[what]++
	close(c.next)
	c.next = make(chan struct{})
}

func (c *changes) current() (Versions, <-chan struct{}) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return Versions{c.counts[filesChanged], c.counts[cacheChanged], c.counts[jobsChanged], c.counts[tablesChanged]}, c.next
}

func (c *changes) route(api huma.API) {
	operation := huma.Operation{Method: http.MethodGet, Path: "/api/changes", OperationID: "follow-changes", Summary: "Follow what changes"}
	sse.Register(api, operation, map[string]any{"message": Versions{}}, func(ctx context.Context, _ *struct{}, send sse.Sender) {
		for {
			versions, changed := c.current()
			if send.Data(versions) != nil {
				return
			}
			select {
			case <-changed:
			case <-ctx.Done():
				return
			}
		}
	})
}
