// Package demo writes the example project that a new user sees first: a shop, with two years of orders.
package demo

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed shop
var definitions embed.FS

const projectFile = "penstock.yaml"

type file struct {
	name    string
	content []byte
}

// Showpiece is the pipe to open first.
const Showpiece = "margin"

// Write puts the project in dir, which must be new or empty. The files are the same each time.
// After a failure, all that it made is gone again.
func Write(dir string) error {
	dir = filepath.Clean(dir)
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot write the demo in %s: %w", dir, err)
	}
	if len(entries) > 0 {
		return fmt.Errorf("%s is not empty; name a new or empty folder for the demo", dir)
	}
	files, err := projectFiles()
	if err != nil {
		return err
	}
	var made trail
	for _, f := range files {
		if err := made.file(filepath.Join(dir, f.name), f.content); err != nil {
			return errors.Join(fmt.Errorf("cannot write the demo in %s: %w", dir, err), made.undo())
		}
	}
	return nil
}

// projectFiles ends with penstock.yaml, so that a folder is not a project until it is whole.
func projectFiles() ([]file, error) {
	files := generate()
	var last file
	err := fs.WalkDir(definitions, "shop", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		f := file{name: strings.TrimPrefix(path, "shop/")}
		if f.content, err = definitions.ReadFile(path); f.name == projectFile {
			last = f
		} else {
			files = append(files, f)
		}
		return err
	})
	return append(files, last), err
}

// trail lists the files and folders that were made, so that only those are taken back.
type trail []string

func (t *trail) file(path string, content []byte) error {
	if err := t.folder(filepath.Dir(path)); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	*t = append(*t, path)
	_, err = f.Write(content)
	return errors.Join(err, f.Close())
}

func (t *trail) folder(path string) error {
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) || path == filepath.Dir(path) {
		return err
	}
	if err := t.folder(filepath.Dir(path)); err != nil {
		return err
	}
	if err := os.Mkdir(path, 0o777); err != nil {
		return err
	}
	*t = append(*t, path)
	return nil
}

func (t *trail) undo() (err error) {
	for _, path := range slices.Backward(*t) {
		err = errors.Join(err, os.Remove(path))
	}
	return err
}
