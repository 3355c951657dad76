package diag

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the candidate that name is most likely a misspelling of, or "".
func Nearest(name string, candidates []string) string {
	best, limit := "", max(2, len(name)/3)+1
	for _, candidate := range candidates {
		distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate))
		if len(name) >= 4 && strings.HasPrefix(strings.ToLower(candidate), strings.ToLower(name)) {
			distance = min(distance, 2) // an abbreviation
		}
		if distance < limit && distance < max(len(name), len(candidate)) {
			best, limit = candidate, distance
		}
	}
	return best
}

// Suggest hints at the nearest candidate or, failing that, lists the first few.
func (d *Diagnostic) Suggest(name string, candidates []string) *Diagnostic {
	const listed = 20
	switch nearest := Nearest(name, candidates); {
	case nearest != "":
		return d.Hintf("did you mean %q?", nearest)
	case len(candidates) > listed:
		return d.Hintf("choose from %s and %d more", strings.Join(candidates[:listed], ", "), len(candidates)-listed)
	case len(candidates) > 0:
		return d.Hintf("choose from %s", strings.Join(candidates, ", "))
	}
	return d
}
