package workspace

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing/fstest"

	"penstock/internal/project"
)

// Drafts holds the unsaved text of definitions, by path.
type Drafts map[string]string

// Over gives the files below root as they would be if the drafts were saved.
func (d Drafts) Over(root string) fs.FS {
	files := overlay{below: os.DirFS(root), above: fstest.MapFS{}}
	for path, text := range d {
		files.above[path] = &fstest.MapFile{Data: []byte(text)}
	}
	delete(files.above, project.File) // its settings move and evict the cache, which looking must not
	return files
}

// Load reads the project at root with the drafts in it.
func (d Drafts) Load(root string) (*project.Project, error) {
	return project.Load(d.Over(root), formats)
}

// Differ reports whether saving the drafts would change a file below root.
func (d Drafts) Differ(root string) bool {
	for path, text := range d {
		if saved, err := fs.ReadFile(os.DirFS(root), path); err != nil || string(saved) != text {
			return true
		}
	}
	return false
}

type overlay struct {
	below fs.FS
	above fstest.MapFS
}

func (o overlay) Open(path string) (fs.File, error) {
	if o.above[path] == nil {
		if file, err := o.below.Open(path); !errors.Is(err, fs.ErrNotExist) {
			return file, err
		}
	}
	return o.above.Open(path)
}

func (o overlay) ReadDir(path string) ([]fs.DirEntry, error) {
	saved, err := fs.ReadDir(o.below, path)
	drafted, _ := o.above.ReadDir(path) // most folders hold no draft
	if len(drafted) == 0 {
		return saved, err
	}
	entries := slices.Concat(drafted, saved)
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return slices.CompactFunc(entries, func(a, b fs.DirEntry) bool { return a.Name() == b.Name() }), nil
}
