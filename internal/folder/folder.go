// Package folder is the project's files as the editor changes them. Paths are relative, with slashes.
package folder

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"unicode/utf8"

	"penstock/internal/diag"
	"penstock/internal/digest"
	"penstock/internal/filelock"
	"penstock/internal/yamldoc"
)

// Folder is a project's folder. Any number of goroutines and processes may use it at once.
type Folder struct{ root string }

// Open holds nothing open, so there is nothing to close.
func Open(root string) *Folder { return &Folder{root: root} }

// File is a text file as it was read or saved.
type File struct {
	Path string `json:"path"`
	Text string `json:"text"`
	// Version is a hash of the content, and is empty for a file that does not exist.
	Version string `json:"version"`
}

// Conflict is the error for a change that would overwrite what its author has not seen.
type Conflict struct {
	Current File `json:"current"`
}

func (c *Conflict) Error() string {
	return c.Current.Path + " was made, changed or removed by something else, so it was left alone"
}

// tree is the folder for the length of one call. Nothing done through it can leave the project.
type tree struct{ *os.Root }

func (f *Folder) reading(work func(tree) error) error {
	root, err := os.OpenRoot(f.root)
	if err != nil {
		return err
	}
	defer root.Close() //nolint:errcheck // nothing is written through the folder's own handle
	return work(tree{root})
}

// writing makes a check and the write that it permits one step, among all editors of the project.
func (f *Folder) writing(work func(tree) error) error {
	return f.reading(func(t tree) error {
		held, err := t.Open(".")
		if err != nil {
			return err
		}
		defer held.Close() //nolint:errcheck // opened only for its lock
		if err := filelock.Take(held, filelock.Exclusive); err != nil {
			return err
		}
		return work(t)
	})
}

func (t tree) read(path string, limit int64) (File, error) {
	target, err := t.resolve(path)
	if err != nil {
		return File{}, err
	}
	info, err := t.Stat(target)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return File{Path: path}, nil
	case err != nil:
		return File{}, err
	case !info.Mode().IsRegular():
		return File{}, diag.Usagef("%s is not a file", path)
	}
	opened, err := t.Open(target)
	if errors.Is(err, fs.ErrNotExist) {
		return File{Path: path}, nil
	} else if err != nil {
		return File{}, err
	}
	content, err := io.ReadAll(io.LimitReader(opened, limit+1))
	if err = errors.Join(err, opened.Close()); err != nil {
		return File{}, err
	}
	return textFile(path, string(content), limit)
}

func (t tree) readDefinition(path string) (File, error) { return t.read(path, yamldoc.MaxSize) }

// textFile refuses what is not UTF-8, since JSON would replace its bytes on the way to the browser.
func textFile(path, text string, limit int64) (File, error) {
	switch {
	case int64(len(text)) > limit:
		return File{}, diag.Usagef("%s is larger than the limit of %d MiB", path, limit>>20)
	case !utf8.ValidString(text):
		return File{}, diag.Usagef("%s is not UTF-8", path).Hintf("save it as UTF-8 in another editor")
	}
	return File{Path: path, Text: text, Version: digest.Of(text)}, nil
}

func (t tree) sync(dir string) error {
	opened, err := t.Open(filepath.FromSlash(dir))
	if err != nil {
		return err
	}
	return errors.Join(opened.Sync(), opened.Close())
}
