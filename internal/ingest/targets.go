package ingest

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"penstock/internal/duck"
	"penstock/internal/fileid"
	"penstock/internal/project"
)

// known is a table as one version of its file defines it.
type known struct {
	project *project.Project
	path    string
	id      fileid.ID
	target  *target
	err     error
}

// target does not wait for the file watcher: a definition counts from the moment that it is saved.
func (s *Service) target(ctx context.Context, name string) (*target, error) {
	key := strings.ToLower(name)
	if k := s.remembered(key); k != nil && k.project == s.live.Project() {
		return k.target, k.err
	}
	s.defining.Lock()
	defer s.defining.Unlock()
	k := s.remembered(key)
	if k == nil {
		k = s.reload(name)
	} else if k.project == s.live.Project() {
		return k.target, k.err
	}
	k = &known{project: s.live.Project(), path: k.path, id: k.id}
	t, err := definitionOf(k.project, name)
	if k.err = err; err == nil {
		k.err = s.pool.UseEngine(ctx, k.project, func(engine *duck.Engine) (err error) {
			k.target, err = newTarget(ctx, engine, k.project, t)
			return err
		})
	}
	if k.path != "" && (k.err == nil || errors.As(k.err, new(*Refusal))) {
		s.targets.Store(key, k)
	}
	return k.target, k.err
}

// remembered is nil unless the project has been loaded since the table's file last changed.
func (s *Service) remembered(key string) *known {
	found, _ := s.targets.Load(key)
	if k, ok := found.(*known); ok {
		if id, err := fileid.Of(k.path); err == nil && id == k.id {
			return k
		}
	}
	return nil
}

// reload loads the project after it has identified the table's file. A name that neither has costs no load.
func (s *Service) reload(name string) *known {
	k := &known{}
	folder := filepath.Join(s.live.Root, "tables")
	// Whatever cannot be read here, the project tells of.
	_ = fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, _ error) error {
		if base := filepath.Base(path); path != "." && base[0] == '.' && entry.IsDir() {
			return fs.SkipDir
		} else if strings.EqualFold(base, name+".yaml") || strings.EqualFold(base, name+".yml") {
			k.path = filepath.Join(folder, path)
			return fs.SkipAll
		}
		return nil
	})
	var err error
	if k.id, err = fileid.Of(k.path); err == nil {
		k.id.Settle()
	}
	if t := s.live.Project().Table(name); err == nil || t != nil && len(t.Columns) > 0 {
		s.live.Reload()
	}
	return k
}
