package endpoint

import (
	"context"
	"time"

	"penstock/internal/access"
	"penstock/internal/diag"
	"penstock/internal/project"
	"penstock/internal/tabular"
)

// Description tells of the version of an endpoint that is being served.
type Description struct {
	Name, Pipe, File, Description string
	Params                        []project.Declaration
	// Columns is nil where they depend on the data for a required param, or the endpoint is broken.
	Columns []tabular.Column
	// Problems are those of the saved version. LastGood means that an earlier one is served instead.
	Problems diag.List
	LastGood bool
}

func (e *entry) describe(grant *access.Grant) Description {
	v := e.serving
	return Description{Name: v.name, Pipe: v.pipe.Name, File: v.pipe.File, Description: v.pipe.Description,
		Params: v.open(grant), Columns: v.columns, Problems: e.problems, LastGood: v != e.saved}
}

// Describe waits until the endpoint has been checked. A name that is not served gives a *Refusal.
func (s *Service) Describe(ctx context.Context, name string) (Description, error) {
	e, err := s.find(ctx, name, access.Owner(), time.Now())
	if err != nil {
		return Description{}, err
	}
	return e.describe(access.Owner()), nil
}

// List describes the endpoints that a caller may read, without the params that it may not choose.
func (s *Service) List(ctx context.Context, grant *access.Grant) (all []Description, err error) {
	for _, e := range s.refresh(time.Now()).sorted() {
		if !grant.MayRead(e.saved.name) {
			continue
		}
		if err := s.settled(ctx, e); err != nil {
			return nil, err
		}
		if !e.isGone() && e.serving.admits(grant) == nil {
			all = append(all, e.describe(grant))
		}
	}
	return all, nil
}

// Names lists the endpoints without waiting for any to be checked.
func (s *Service) Names() (names []string) {
	for _, e := range s.refresh(time.Now()).sorted() {
		if !e.isGone() {
			names = append(names, e.saved.name)
		}
	}
	return names
}

// Project is the one that was last read.
func (s *Service) Project() *project.Project { return s.catalog.current.Load().project }
