package endpoint

import (
	"context"
	"sync"
	"time"

	"penstock/internal/fileid"
	"penstock/internal/plan"
	"penstock/internal/source"
	"penstock/internal/table"
)

// witness tells whether the inputs of a plan are still the ones that it was made from.
type witness struct {
	files     []fileid.Seen
	tables    []stamped
	downloads []source.Download

	mu sync.Mutex
	// current is a moment at which they were, or after which they were seen to be.
	current time.Time
	changed bool
}

type stamped struct {
	spec  table.Spec
	stamp string
}

// watch is for a plan whose session has started, and whose compilation began at that moment.
func (s *Service) watch(p *plan.Plan, began time.Time) *witness {
	w, seen := &witness{current: began}, map[*source.Source]bool{}
	for _, step := range p.Steps {
		from := step.Source
		if from == nil || seen[from] {
			continue
		}
		seen[from] = true
		if download, remote := from.Download(); remote {
			w.downloads = append(w.downloads, download)
		} else if from.Kept != nil {
			w.tables = append(w.tables, stamped{from.Kept.Spec, from.Kept.Snapshot.Stamp})
		} else {
			files, current := from.Watch(s.live.Root)
			w.files, w.changed = append(w.files, files...), w.changed || !current
		}
	}
	return w
}

// vouches reports whether the inputs were current at some moment after a request arrived. Requests that wait
// here while another looks share the next look.
func (s *Service) vouches(ctx context.Context, w *witness, arrived time.Time) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.current.After(arrived) {
		return true
	}
	began := time.Now()
	if w.changed = w.changed || !s.unchanged(ctx, w); !w.changed {
		w.current = began
	}
	return !w.changed
}

func (s *Service) unchanged(ctx context.Context, w *witness) bool {
	for _, t := range w.tables {
		if stamp, err := s.live.Tables.Stamp(ctx, t.spec); err != nil || stamp != t.stamp {
			return false
		}
	}
	for _, download := range w.downloads {
		if !download.Latest(s.downloads) {
			return false
		}
	}
	return fileid.Unchanged(w.files)
}

// size guesses at its bytes.
func (w *witness) size() int64 { return 200 * int64(len(w.files)+len(w.tables)+len(w.downloads)) }
