package store

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"penstock/internal/disk"
	"penstock/internal/fileid"
)

// Publish replaces destination with a finished scratch file, all at once, and identifies the new file.
func (s *Store) Publish(scratch, destination string) (id fileid.ID, err error) {
	if err := errors.Join(seal(scratch, destination), os.MkdirAll(filepath.Dir(destination), 0o777)); err != nil {
		return id, err
	}
	// The lock ties the ID to this file, when another process publishes to the same path.
	err = s.exclusively(func() (err error) {
		if err = os.Rename(scratch, destination); errors.Is(err, unix.EXDEV) {
			err = moveAcrossDevices(scratch, destination)
		}
		if err == nil {
			id, err = fileid.Of(destination)
		}
		return err
	})
	if err != nil {
		return id, err
	}
	return id, disk.Sync(filepath.Dir(destination))
}

// Tidy removes what a killed Publish left beside destination.
func (s *Store) Tidy(destination string) error {
	if _, err := os.Lstat(partial(destination)); err != nil {
		return nil //nolint:nilerr // there is nothing to tidy
	}
	return s.exclusively(func() error { return os.RemoveAll(partial(destination)) })
}

func partial(destination string) string {
	return filepath.Join(filepath.Dir(destination), "."+filepath.Base(destination)+".partial")
}

// seal makes the file durable, with the permissions of the one that it replaces.
func seal(path, replaces string) error {
	if old, err := os.Stat(replaces); err == nil && old.Mode().IsRegular() {
		if err := os.Chmod(path, old.Mode().Perm()); err != nil {
			return err
		}
	}
	// The file system's clock is coarse. After a precise time, even an instant edit shows as a change.
	return errors.Join(os.Chtimes(path, time.Time{}, time.Now()), disk.Sync(path))
}

// moveAcrossDevices serves a state folder that is on another disk than the project.
func moveAcrossDevices(scratch, destination string) error {
	staged := partial(destination)
	err := copyFile(scratch, staged)
	if err == nil {
		err = seal(staged, destination)
	}
	if err == nil {
		err = os.Rename(staged, destination)
	}
	return errors.Join(err, os.RemoveAll(staged), os.Remove(scratch))
}

func copyFile(from, to string) (err error) {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, source.Close()) }()
	if err := os.Remove(to); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
