package preview

import (
	"maps"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/workspace"
)

// checkOffer refuses a text that shares, publishes or materializes a pipe in a way that cannot work: under
// a name that is taken, say. The faults that the pipe had before are no reason.
func (s *Service) checkOffer(drafts workspace.Drafts, file, text string) error {
	before, err := s.problemsOf(drafts, file)
	if err != nil {
		return err
	}
	offered := maps.Clone(drafts)
	offered[file] = text
	after, err := s.problemsOf(offered, file)
	for _, problem := range after {
		if slices.ContainsFunc(before, func(old *diag.Diagnostic) bool { return old.Message == problem.Message }) {
			continue
		}
		// It loses its place, which may be in a text that the user has not seen. A clash must then name the other file.
		message := strings.Replace(problem.Message, "taken by "+file, "taken by "+problem.File, 1)
		return &diag.Diagnostic{Code: problem.Code, Message: message, Hint: problem.Hint}
	}
	return err
}

// problemsOf gives those that loading finds in a pipe and in its table.
func (s *Service) problemsOf(drafts workspace.Drafts, file string) (diag.List, error) {
	p, err := drafts.Load(s.root)
	if err != nil {
		return nil, err
	}
	pipe := p.DefinedIn(file)
	if pipe == nil {
		return nil, diag.Usagef("%s is not a pipe", file)
	} else if pipe.To == nil {
		return pipe.Problems, nil
	}
	return slices.Concat(pipe.Problems, p.Table(pipe.To.Table.Value).Problems), nil
}
