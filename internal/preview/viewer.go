package preview

import "context"

// Query is a SELECT over the catalogue.
type Query struct {
	SQL string `json:"sql"`
	// Attempt tells one press of Run from another. Only within one does a query that depends on chance or time keep its answer.
	Attempt string `json:"attempt,omitempty"`
}

// Written is the YAML of a pipe that is in no file.
type Written struct {
	Text string `json:"text"`
}

// PipeOf writes the target's view as a pipe.
func (s *Service) PipeOf(ctx context.Context, t Target) (Written, error) { return Written{}, nil }
