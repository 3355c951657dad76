// Package store is the state folder: a cache of results and facts, and the history of runs. Any
// number of processes may use one at the same time.
package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"sync/atomic"

	"penstock/internal/filelock"
)

// Store is one process's handle on a state folder.
type Store struct {
	Results *Results
	Facts   *Facts
	History *History

	dir     string
	scratch *os.File // locked for as long as this process lives
	names   atomic.Int64
}

// Prepare makes a state folder and keeps it out of git, unless it is there and has other uses.
func Prepare(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return fmt.Errorf("making the state folder: %w", err)
	}
	entries, err := os.ReadDir(dir)
	if err != nil || len(entries) > 0 {
		return err
	}
	return os.WriteFile(filepath.Join(dir, ".gitignore"), []byte("*\n"), 0o666)
}

// Open creates the folder if need be, and clears away what dead processes left.
func Open(ctx context.Context, dir string) (opened *Store, err error) {
	if err := Prepare(dir); err != nil {
		return nil, err
	}
	s := &Store{dir: dir}
	s.Results = &Results{dir: filepath.Join(s.CacheDir(), "results"), held: map[string]*os.File{}}
	for _, folder := range []string{s.Results.dir, s.scratchRoot()} {
		if err := os.MkdirAll(folder, 0o777); err != nil {
			return nil, fmt.Errorf("making the state folder: %w", err)
		}
	}
	defer func() {
		if err != nil {
			opened, err = nil, errors.Join(fmt.Errorf("opening the state folder %s: %w", dir, err), s.Close())
		}
	}()
	return s, s.exclusively(func() (err error) {
		if err := s.claimScratch(); err != nil {
			return err
		}
		if s.History, err = openHistory(ctx, s); err != nil {
			return err
		}
		s.Facts, err = openFacts(ctx, s.CacheDir())
		return err
	})
}

// Dir is the state folder.
func (s *Store) Dir() string { return s.dir }

// CacheDir holds everything that the engine reads or writes in the store.
func (s *Store) CacheDir() string { return filepath.Join(s.dir, "cache") }

func (s *Store) scratchRoot() string { return filepath.Join(s.CacheDir(), "tmp") }

// Scratch returns a new path that is removed when the store closes, or by the next process to open it.
func (s *Store) Scratch() string {
	return filepath.Join(s.scratch.Name(), strconv.FormatInt(s.names.Add(1), 10))
}

// SpillDir is where this process's engine spills.
func (s *Store) SpillDir() string { return filepath.Join(s.scratch.Name(), "spill") }

// Rest readies the store for another call: it saves the facts, and lets go of results and scratch files.
func (s *Store) Rest() error {
	entries, err := os.ReadDir(s.scratch.Name())
	errs := []error{err, s.Facts.Flush(), s.Results.release()}
	for _, entry := range entries {
		if path := filepath.Join(s.scratch.Name(), entry.Name()); path != s.SpillDir() {
			errs = append(errs, os.RemoveAll(path))
		}
	}
	return errors.Join(errs...)
}

// Intact is false once someone has deleted the cache, or a folder of it.
func (s *Store) Intact() bool {
	_, scratch := os.Stat(s.scratch.Name())
	_, results := os.Stat(s.Results.dir)
	return scratch == nil && results == nil
}

// exclusively runs work while no other process does. It is for steps that are short.
func (s *Store) exclusively(work func() error) error {
	folder, err := filelock.Open(s.dir, filelock.Exclusive)
	if err != nil {
		return err
	}
	return errors.Join(work(), folder.Close())
}

func (s *Store) claimScratch() error {
	entries, err := os.ReadDir(s.scratchRoot())
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if !s.alive(entry.Name()) {
			// What cannot be removed now only takes space, and is tried again next time.
			_ = os.RemoveAll(filepath.Join(s.scratchRoot(), entry.Name()))
		}
	}
	path := filepath.Join(s.scratchRoot(), rand.Text())
	if err := os.Mkdir(path, 0o777); err != nil {
		return err
	}
	s.scratch, err = filelock.Open(path, filelock.Exclusive)
	return err
}

// alive reports whether the process that owns this scratch folder still runs.
func (s *Store) alive(process string) bool {
	folder, err := filelock.Open(filepath.Join(s.scratchRoot(), process), filelock.Shared|filelock.NoWait)
	if err == nil {
		_ = folder.Close() // opened only to probe the lock
	}
	return errors.Is(err, filelock.ErrBusy)
}

// Close releases every result and removes the scratch files.
func (s *Store) Close() error {
	errs := []error{s.Results.release()}
	if s.Facts != nil {
		errs = append(errs, s.Facts.close())
	}
	if s.History != nil {
		errs = append(errs, s.History.db.Close())
	}
	if s.scratch != nil {
		errs = append(errs, os.RemoveAll(s.scratch.Name()), s.scratch.Close())
	}
	return errors.Join(errs...)
}
