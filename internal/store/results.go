package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"penstock/internal/filelock"
)

// ResultLifetime is how long a result stays when nothing uses it.
const ResultLifetime = 24 * time.Hour

// Results are immutable files named by key. A process that uses one keeps a shared lock on it, and
// only a process that wins the exclusive lock may remove it. A file's modification time is its last use.
type Results struct {
	dir  string
	mu   sync.Mutex
	held map[string]*os.File
}

// Hold returns the path of a result, which then stays until the store is closed.
func (r *Results) Hold(key string) (path string, ok bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	path = filepath.Join(r.dir, key)
	if r.held[key] != nil {
		return path, true
	}
	file, err := filelock.OpenLinked(path, filelock.Shared)
	if err != nil {
		return "", false
	}
	r.held[key] = file
	// This fails on another user's file, which then merely expires sooner.
	_ = os.Chtimes(path, time.Time{}, time.Now())
	return path, true
}

// Edition tells apart the files that a held result has had. They hold the same rows, but perhaps in another order.
func (r *Results) Edition(key string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	// A DuckDB file starts with the checksum of a header that holds a random id. An inode would soon be used again.
	var checksum [8]byte
	if _, err := r.held[key].ReadAt(checksum[:], 0); err != nil {
		return ""
	}
	return fmt.Sprintf(".%x", checksum)
}

// Has reports whether a result is there now. It does not count as a use.
func (r *Results) Has(key string) bool {
	_, err := os.Stat(filepath.Join(r.dir, key))
	return err == nil
}

// Put moves a finished scratch file into the cache, and holds it.
func (r *Results) Put(key, scratch string) (path string, err error) {
	file, err := filelock.Open(scratch, filelock.Shared)
	if err != nil {
		return "", err
	}
	path = filepath.Join(r.dir, key)
	if err := os.Rename(scratch, path); err != nil {
		return "", errors.Join(err, file.Close())
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if old := r.held[key]; old != nil {
		err = old.Close()
	}
	r.held[key] = file
	return path, err
}

// Drop removes a damaged result.
func (r *Results) Drop(key string) error { return os.Remove(filepath.Join(r.dir, key)) }

// Trim removes expired results, then the least recently used until the rest fit in budget bytes.
// Results in use stay, whatever their age or size.
func (r *Results) Trim(budget uint64) error {
	entries, err := os.ReadDir(r.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) { // the cache may be deleted at any time
		return err
	}
	var files []fs.FileInfo
	var total uint64
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files, total = append(files, info), total+uint64(info.Size())
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	for _, info := range files {
		if total <= budget && time.Since(info.ModTime()) < ResultLifetime {
			break
		}
		if gone, err := r.Evict(info.Name()); err != nil {
			return err
		} else if gone {
			total -= uint64(info.Size())
		}
	}
	return nil
}

func (r *Results) release() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	var errs []error
	for _, file := range r.held {
		errs = append(errs, file.Close())
	}
	clear(r.held)
	return errors.Join(errs...)
}
