package folder

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"

	"penstock/internal/project"
)

const (
	// quiet is how long a burst of changes must pause to be over.
	quiet = 30 * time.Millisecond
	// patience is how long a change waits at most, while others keep coming.
	patience = 250 * time.Millisecond
	// maxChanges is where a list of paths is no more use than "everything".
	maxChanges = 10_000
)

// Watch calls changed with the sorted paths of each burst of changes, until ctx ends. With nil
// paths, anything may have changed. Changes made during a call are told by the next.
func (f *Folder) Watch(ctx context.Context, changed func(paths []string)) error {
	w, err := newWatcher(f.root, maxFolders)
	if err != nil {
		return err
	}
	return w.run(ctx, changed)
}

// burst is what has changed and has not been told.
type burst struct {
	paths      map[string]bool
	everything bool
	began      time.Time
}

func (b *burst) add(path string) {
	if b.paths == nil {
		b.paths = map[string]bool{}
	}
	if len(b.paths) < maxChanges {
		b.paths[path] = true
	} else {
		b.everything = true
	}
}

// take empties the burst.
func (b *burst) take() (paths []string) {
	if !b.everything {
		paths = slices.Sorted(maps.Keys(b.paths))
	}
	*b = burst{}
	return paths
}

// wait tells how much longer to wait for more.
func (b *burst) wait() time.Duration {
	if b.began.IsZero() {
		b.began = time.Now()
	}
	return min(quiet, patience-time.Since(b.began))
}

func (w *watcher) run(ctx context.Context, changed func([]string)) error {
	over := time.NewTimer(0)
	over.Stop()
	for {
		select {
		case <-ctx.Done():
			return w.events.Close()
		case <-over.C:
			if w.burst.everything || w.burst.paths[project.File] {
				w.findState()
			}
			changed(w.burst.take())
		case event := <-w.events.Events:
			if w.note(event) {
				over.Reset(w.burst.wait())
			}
		case err := <-w.events.Errors:
			// Whatever the error, events may be lost. After an overflow, new folders may be too.
			if errors.Is(err, fsnotify.ErrEventOverflow) {
				w.rescan()
			}
			w.burst.everything = true
			over.Reset(w.burst.wait())
		}
	}
}

// note adds an event to the burst, and reports whether it counts.
func (w *watcher) note(event fsnotify.Event) bool {
	path, err := filepath.Rel(w.root, event.Name)
	if path = filepath.ToSlash(path); err != nil || w.skips(path) {
		return false
	}
	w.burst.add(path)
	if event.Has(fsnotify.Remove|fsnotify.Rename) && w.folders[path] {
		w.forget(path)
		// The files of a folder that is moved get no events of their own.
		w.burst.everything = w.burst.everything || event.Has(fsnotify.Rename)
	}
	if event.Has(fsnotify.Create | fsnotify.Remove | fsnotify.Rename) {
		// A folder can be filled, or made again, before its event is read.
		w.descend(path, w.burst.add)
	}
	return true
}
