package endpoint

import (
	"context"
	"errors"
	"strings"
	"time"

	"penstock/internal/access"
	"penstock/internal/fileid"
)

// find gives a settled entry, as it was saved at some moment after the request arrived.
func (s *Service) find(ctx context.Context, name string, grant *access.Grant, arrived time.Time) (*entry, error) {
	if !grant.MayRead(name) {
		return nil, refuse(Forbidden, "the token may not read an endpoint named %.100q", name).suggest(clip(name), grant.Read)
	}
	ed := s.catalog.current.Load()
	e := ed.entries[strings.ToLower(name)]
	// What mends a broken endpoint may lie in any file.
	if e == nil || !e.isSettled() || len(e.problems) > 0 || !fileid.Unchanged(e.files) {
		ed = s.refresh(arrived)
		e = ed.entries[strings.ToLower(name)]
	}
	if e != nil && !e.isSettled() {
		limited, cancel := context.WithTimeout(ctx, patience(ed.project))
		defer cancel()
		if err := s.settled(limited, e); errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
			return nil, stillReading(name)
		} else if err != nil {
			return nil, err
		}
	}
	if e != nil && !e.isGone() {
		return e, nil
	}
	return nil, ed.unknown(name, grant)
}

func stillReading(name string) *Refusal {
	return refuse(Unavailable, "the sources of endpoint %q are still being read", name).hint("try again in a moment")
}

func (ed *edition) unknown(name string, grant *access.Grant) *Refusal {
	refusal := refuse(Unknown, "no endpoint is named %.100q", name)
	if pipe := ed.project.Pipe(name); pipe != nil && grant.IsOwner() {
		switch {
		case pipe.Published.Value != "":
			return refusal.hint("pipe %q is published as %q", pipe.Name, pipe.Published.Value)
		case len(pipe.Problems) > 0:
			return refusal.hint("%v", pipe.Problems[0])
		}
		return refusal.hint("add `publish: %s` to %s", pipe.Name, pipe.File)
	}
	var names []string
	for _, e := range ed.sorted() {
		if grant.MayRead(e.saved.name) && !e.isGone() {
			names = append(names, e.saved.name)
		}
	}
	return refusal.suggest(clip(name), names)
}
