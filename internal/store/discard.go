package store

import (
	"maps"
	"slices"
	"strings"
)

// KeepOnly drops the facts that have not been flushed, other than those whose keys start with one of the kinds.
func (f *Facts) KeepOnly(kinds ...string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	maps.DeleteFunc(f.pending, func(key string, _ []byte) bool {
		return !slices.ContainsFunc(kinds, func(kind string) bool { return strings.HasPrefix(key, kind) })
	})
}
