package ingest

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"penstock/internal/workspace"
)

func newService(t testing.TB) *Service {
	root := t.TempDir()
	err := errors.Join(os.Mkdir(filepath.Join(root, "tables"), 0o777), os.WriteFile(filepath.Join(root, "penstock.yaml"), []byte("name: test"), 0o666),
		os.WriteFile(filepath.Join(root, "tables", "logs.yaml"), []byte("columns: {ts: TIMESTAMP, message: VARCHAR}"), 0o666))
	live, opening := workspace.NewLive(t.Context(), root, "")
	if err = errors.Join(err, opening); err != nil {
		t.Fatal(err)
	}
	s := New(live)
	t.Cleanup(func() {
		if err := errors.Join(s.Close(), live.Tables.Close()); err != nil {
			t.Error(err)
		}
	})
	return s
}

func TestStalledSendersHoldUpNoOtherUntilTheLimit(t *testing.T) {
	s := newService(t)
	post := func(body io.Reader) error {
		_, err := s.Post(t.Context(), Post{Table: "logs", Body: body, Size: 2})
		return err
	}
	ended := make(chan error)
	var senders []*io.PipeWriter
	stall := func() {
		body, sender := io.Pipe()
		go func() { ended <- post(body) }()
		if _, err := io.WriteString(sender, "{"); err != nil {
			t.Fatal(err)
		}
		senders = append(senders, sender)
	}
	for range maxPosts - 1 {
		stall()
	}
	if err := post(strings.NewReader("{}")); err != nil {
		t.Errorf("below the limit: %v", err)
	}
	stall()
	if refusal, ok := errors.AsType[*Refusal](post(strings.NewReader("{}"))); !ok || refusal.Ground != Busy {
		t.Errorf("at the limit: %v", refusal)
	}
	for _, sender := range senders {
		sender.CloseWithError(io.ErrUnexpectedEOF)
		if refusal, ok := errors.AsType[*Refusal](<-ended); !ok || refusal.Ground != Malformed {
			t.Fatalf("a body that was cut short: %v", refusal)
		}
	}
}

func BenchmarkSingleRows(b *testing.B) {
	const row = `{"ts":"2026-01-01T00:00:00Z","message":"served a request"}`
	for _, keyed := range []bool{false, true} {
		b.Run(fmt.Sprint("keyed=", keyed), func(b *testing.B) {
			s := newService(b)
			var sent atomic.Int64
			b.SetParallelism(32)
			b.RunParallel(func(pb *testing.PB) {
				for pb.Next() {
					post := Post{Table: "logs", Body: strings.NewReader(row), Size: int64(len(row))}
					if keyed {
						post.Key = fmt.Sprint(sent.Add(1))
					}
					if _, err := s.Post(b.Context(), post); err != nil {
						b.Error(err)
					}
				}
			})
		})
	}
}
