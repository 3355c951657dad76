package ingest

import (
	"bytes"
	"context"
	"io"
	"path/filepath"
	"sync"

	"golang.org/x/sync/semaphore"

	"penstock/internal/duck"
	"penstock/internal/format/json"
	"penstock/internal/source"
	"penstock/internal/table"
	"penstock/internal/workspace"
)

// A post is received whole before it waits for its turn, so a slow sender holds up no other.
const (
	// MaxBody bounds a post, also once it is decompressed.
	MaxBody = 256 << 20
	// A body of JSON up to shortBody is checked in memory. Any other goes to a file first.
	shortBody = 64 << 10
	// A short body can grow by as much as this, if all of it is quarantined.
	growth       = 128
	memoryBudget = 256 << 20

	maxPosts    = 2048
	maxReceived = 64 // bodies in files
	maxChecked  = 2  // of those, at a time
)

// Post is a body for a table.
type Post struct {
	Table string
	// Key is empty, or has passed CheckKey.
	Key  string
	Body io.Reader
	// Size is -1 if it is not known.
	Size int64
	// The Format is JSON or CSV, or empty if the body is to tell.
	source.Settings
}

// Service takes the posts to one server.
type Service struct {
	live      *workspace.Live
	pool      *workspace.Pool
	committer committer

	defining sync.Mutex
	targets  sync.Map // of *known, by name in lower case

	posts, memory, received, checked *semaphore.Weighted
}

// New opens nothing until the first post.
func New(live *workspace.Live) *Service {
	return &Service{live: live, pool: workspace.NewPool(live.Root), committer: committer{store: live.Tables.Append},
		posts: semaphore.NewWeighted(maxPosts), memory: semaphore.NewWeighted(memoryBudget),
		received: semaphore.NewWeighted(maxReceived), checked: semaphore.NewWeighted(maxChecked)}
}

// Close frees the engines.
func (s *Service) Close() error { return s.pool.Close() }

// Post returns once the rows are on the disk, and every reader sees them. After a *Refusal none is stored.
func (s *Service) Post(ctx context.Context, post Post) (Result, error) {
	if !s.posts.TryAcquire(1) {
		return Result{}, refuse(Busy, "try again, with more rows in each post", "the server is taking %d posts already", maxPosts)
	}
	defer s.posts.Release(1)
	target, err := s.target(ctx, post.Table)
	if err != nil {
		return Result{}, err
	}
	b, err := receive(post)
	if err != nil {
		return Result{}, err
	}
	in := &intake{target: target, store: s.live.Tables}
	var result Result
	if o := post.Options; b.rest == nil && b.format == jsonFormat && o.Encoding == "" && o.Records == "" && bytes.IndexByte(b.head, 0) < 0 {
		result, err = s.fromMemory(ctx, in, post, b)
	} else {
		result, err = s.fromFile(ctx, in, post, b)
	}
	return result, explain("", err)
}

func (s *Service) fromMemory(ctx context.Context, in *intake, post Post, b *body) (Result, error) {
	weight := int64(len(b.head)) * growth
	if err := s.memory.Acquire(ctx, weight); err != nil {
		return Result{}, err
	}
	defer s.memory.Release(weight)
	return s.commit(ctx, in, post, b, func() error {
		if err := json.CheckOptions(post.Options); err != nil {
			return err
		}
		return in.shape.JSON(bytes.NewReader(b.head), post.Options, in)
	})
}

func (s *Service) fromFile(ctx context.Context, in *intake, post Post, b *body) (result Result, err error) {
	if b.rest != nil {
		if err := s.received.Acquire(ctx, 1); err != nil {
			return result, err
		}
		defer s.received.Release(1)
	}
	in.engines = func(ctx context.Context, work func(*duck.Engine) error) error {
		return s.pool.UseEngine(ctx, s.live.Project(), work)
	}
	return in.inDraft(func() (Result, error) {
		path := filepath.Join(in.folder, "body")
		if err := b.save(path); err != nil {
			return result, err
		}
		turn, weight := s.checked, int64(1)
		if b.rest == nil {
			turn, weight = s.memory, maxPayload+int64(len(b.head))*growth
		}
		if err := turn.Acquire(ctx, weight); err != nil {
			return result, err
		}
		defer turn.Release(weight)
		post.Format = b.format
		return s.commit(ctx, in, post, b, func() error { return in.readFile(ctx, path, post.Settings, true) })
	})
}

func (s *Service) commit(ctx context.Context, in *intake, post Post, b *body, read func() error) (Result, error) {
	return in.commit(ctx, table.Batch{Key: post.Key, Digest: b.digest(), Cause: table.Events}, read,
		func(batch table.Batch) (table.Receipt, error) { return s.committer.commit(ctx, batch) })
}
