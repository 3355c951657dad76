package folder

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fsnotify/fsnotify"

	"penstock/internal/workspace"
)

// maxFolders leaves other programs most of the system's watches, which can be as few as 8,192.
const maxFolders = 2048

// loaded are the folders that are watched first, and also when they are links.
var loaded = []string{pipes, templates, sources, tables, data}

// watcher keeps a watch on each folder of the project, as folders come and go.
type watcher struct {
	root    string
	events  *fsnotify.Watcher
	folders map[string]bool
	limit   int
	// state is the state folder's path from the root, if it has been moved.
	state string
	burst burst
}

func newWatcher(root string, limit int) (*watcher, error) {
	root, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("watching %s: %w", root, err)
	}
	if err := events.Add(root); err != nil {
		return nil, errors.Join(fmt.Errorf("watching %s: %w", root, err), events.Close())
	}
	w := &watcher{root: root, events: events, folders: map[string]bool{}, limit: limit}
	w.state = w.stateFolder()
	w.rescan()
	return w, nil
}

// stateFolder stays where it was while the settings are broken.
func (w *watcher) stateFolder() string {
	_, p, err := workspace.Load(w.root)
	if err != nil {
		return w.state
	}
	relative, _ := filepath.Rel(w.root, workspace.StateDir(w.root, p)) // both are absolute
	return filepath.ToSlash(relative)
}

func (w *watcher) findState() {
	if state := w.stateFolder(); state != w.state {
		w.state = state
		w.rescan()
	}
}

func within(file, dir string) bool { return file == dir || strings.HasPrefix(file, dir+"/") }

func (w *watcher) skips(file string) bool {
	return isDotted(file) || slices.Contains(strings.Split(file, "/"), "node_modules") || within(file, w.state)
}

func (w *watcher) rescan() {
	for dir := range w.folders {
		w.drop(dir)
	}
	tops := slices.Clone(loaded)
	entries, _ := os.ReadDir(w.root) // a folder that cannot be listed has nothing to watch
	for _, entry := range entries {
		tops = append(tops, entry.Name())
	}
	for _, top := range tops {
		w.descend(top, func(string) {})
	}
}

// descend watches a folder and those below it, the nearest first, and names what they hold.
func (w *watcher) descend(top string, found func(string)) {
	stat := os.Lstat
	if slices.Contains(loaded, top) {
		stat = os.Stat
	}
	if info, err := stat(filepath.Join(w.root, top)); err != nil || !info.IsDir() || w.skips(top) {
		return
	}
	for queue := []string{top}; len(queue) > 0; queue = queue[1:] {
		dir := queue[0]
		full := len(w.folders) >= w.limit && !slices.Contains(loaded, dir)
		// The watch comes before the listing, so that no file falls between the two.
		if w.folders[dir] || full || w.events.Add(filepath.Join(w.root, dir)) != nil {
			continue
		}
		w.folders[dir] = true
		entries, _ := os.ReadDir(filepath.Join(w.root, dir)) // if it is gone, an event says so
		for _, entry := range entries {
			if file := dir + "/" + entry.Name(); !w.skips(file) {
				if found(file); entry.IsDir() {
					queue = append(queue, file)
				}
			}
		}
	}
}

// forget ends the watches at and below a path, which would follow a moved folder under its old name.
func (w *watcher) forget(top string) {
	for dir := range w.folders {
		if within(dir, top) {
			w.drop(dir)
		}
	}
}

func (w *watcher) drop(dir string) {
	_ = w.events.Remove(filepath.Join(w.root, dir)) // a deleted folder has lost its watch already
	delete(w.folders, dir)
}
