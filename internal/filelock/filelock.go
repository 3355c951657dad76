// Package filelock has processes take turns with a file or a folder. A lock lasts until its file is
// closed, or the process dies.
package filelock

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// The kinds of lock. NoWait may be added to either, and fails with ErrBusy.
const (
	Shared    = unix.LOCK_SH
	Exclusive = unix.LOCK_EX
	NoWait    = unix.LOCK_NB
)

// ErrBusy means that another holds the lock.
const ErrBusy = unix.EWOULDBLOCK

// Take locks an open file.
func Take(file *os.File, how int) error {
	for {
		if err := unix.Flock(int(file.Fd()), how); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}

// Open opens a file or a folder, and locks it.
func Open(path string, how int) (*os.File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	if err := Take(file, how); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// OpenLinked is Open for a file that may be removed or replaced while we wait.
func OpenLinked(path string, how int) (*os.File, error) {
	file, err := Open(path, how)
	if err != nil {
		return nil, err
	}
	locked, err := file.Stat()
	if current, statErr := os.Stat(path); err != nil || statErr != nil || !os.SameFile(locked, current) {
		return nil, errors.Join(fs.ErrNotExist, file.Close())
	}
	return file, nil
}
