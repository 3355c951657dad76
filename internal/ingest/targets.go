package ingest

import (
	"context"
	"errors"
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

func (k *known) unchanged() bool {
	id, err := fileid.Of(k.path)
	return err == nil && id == k.id
}

// target does not wait for the file watcher: a definition counts from the moment that it is saved.
func (s *Service) target(ctx context.Context, name string) (*target, error) {
	key := strings.ToLower(name)
	current := func() *known {
		k, _ := s.targets.Load(key)
		if k, _ := k.(*known); k != nil && k.project == s.live.Project() && k.unchanged() {
			return k
		}
		return nil
	}
	k := current()
	if k == nil {
		s.defining.Lock()
		defer s.defining.Unlock()
		if k = current(); k == nil {
			if k = s.define(ctx, name); k.path != "" && (k.err == nil || errors.As(k.err, new(*Refusal))) {
				s.targets.Store(key, k)
			}
		}
	}
	return k.target, k.err
}

func (s *Service) define(ctx context.Context, name string) *known {
	k := &known{project: s.live.Project()}
	// A project is known to hold a file's version only if it was loaded while the file had that one.
	if before, _ := s.targets.Load(strings.ToLower(name)); before != nil && before.(*known).unchanged() && before.(*known).err == nil {
		k.path, k.id = before.(*known).path, before.(*known).id
	}
	for path, tries := s.pathOf(k.project, name), 0; tries < 3 && (tries == 0 && k.path == "" || path != k.path); tries++ {
		k.path = path
		if k.id, _ = fileid.Of(path); k.id != (fileid.ID{}) { // without an ID it never counts as unchanged
			k.id.Settle()
		}
		k.project = s.live.Reload()
		path = s.pathOf(k.project, name)
	}
	t, err := definitionOf(k.project, name)
	if k.err = err; err == nil {
		k.err = s.pool.UseEngine(ctx, k.project, func(engine *duck.Engine) (err error) {
			k.target, err = newTarget(ctx, engine, k.project, t)
			return err
		})
	}
	return k
}

func (s *Service) pathOf(p *project.Project, name string) string {
	if t := p.Table(name); t != nil {
		return filepath.Join(s.live.Root, t.Definition)
	}
	return ""
}
