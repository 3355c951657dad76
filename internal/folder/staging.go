package folder

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path"

	"penstock/internal/filelock"
	"penstock/internal/present"
)

// staging holds unfinished files. It lies beside their destination, so that a rename never crosses
// disks. Its dot hides it from the loader and the watcher, and a file in it hides it from git.
const staging = ".penstock-partial"

const ignoreFile = ".gitignore"

// staged is an unfinished file. It is locked while it is open, which tells it from one that a
// killed process left. Staging, publishing and discarding all need the folder's lock.
type staged struct {
	*os.File
	path, destination string
}

func (t tree) stage(destination string) (*staged, error) {
	dir := path.Join(path.Dir(destination), staging)
	t.sweep(dir)
	if err := t.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	s := &staged{path: path.Join(dir, rand.Text()), destination: destination}
	err := t.WriteFile(path.Join(dir, ignoreFile), []byte("*\n"), 0o666)
	if err == nil {
		s.File, err = t.OpenFile(s.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	}
	if err == nil {
		err = filelock.Take(s.File, filelock.Exclusive)
	}
	if err != nil {
		t.discard(s)
		return nil, err
	}
	return s, nil
}

// publish names a file that has been synced, with the permissions of the one that it replaces.
func (t tree) publish(s *staged) error {
	if old, err := t.Stat(s.destination); err == nil {
		if err := s.Chmod(old.Mode().Perm()); err != nil {
			return err
		}
	}
	if err := t.Rename(s.path, s.destination); err != nil {
		return err
	}
	return t.sync(path.Dir(s.destination))
}

// discard ends every staged file, published or not. What it cannot remove, the next sweep will.
func (t tree) discard(s *staged) {
	_ = s.Close() // if its content matters, Sync has reported on it
	_ = t.Remove(s.path)
	t.sweep(path.Dir(s.path))
}

// sweep removes the staged files that nobody is writing, and then the folder if it is unused.
func (t tree) sweep(dir string) {
	entries, _ := fs.ReadDir(t.FS(), dir) // there is seldom such a folder
	used := false
	for _, entry := range entries {
		if file := path.Join(dir, entry.Name()); entry.Name() != ignoreFile && (t.locked(file) || t.Remove(file) != nil) {
			used = true
		}
	}
	if !used {
		_ = t.RemoveAll(dir) // nothing sees it, and the next sweep tries again
	}
}

func (t tree) locked(file string) bool {
	opened, err := t.Open(file)
	if err != nil {
		return false
	}
	defer opened.Close() //nolint:errcheck // opened only to probe the lock
	return errors.Is(filelock.Take(opened, filelock.Shared|filelock.NoWait), filelock.ErrBusy)
}

// write replaces files, or links' targets, each all at once. It names none until it has staged them
// all, so that a failure such as a full disk changes nothing.
func (t tree) write(changes []present.Change) error {
	var steps []func() error
	for _, change := range changes {
		target, err := t.resolve(change.Path)
		if err != nil {
			return err
		}
		// A link stays a link, and so needs its target.
		if change.Empty && target == change.Path {
			steps = append(steps, func() error { return t.erase(target) })
			continue
		}
		s, err := t.stage(target)
		if err != nil {
			return err
		}
		defer t.discard(s)
		_, err = s.WriteString(change.Text)
		if err = errors.Join(err, s.Sync()); err != nil {
			return err
		}
		steps = append(steps, func() error { return t.publish(s) })
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}
