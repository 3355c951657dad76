package source

import (
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"penstock/internal/diag"
	"penstock/internal/fileid"
	"penstock/internal/store"
)

// Watch lists the files and folders below root of which one must change for the source to have another version.
// It reports false if it has one already.
func (s *Source) Watch(root string) (seen []fileid.Seen, current bool) {
	if s.Pattern == "" {
		for _, file := range s.Files {
			if file.Hash == "" {
				file.ID.Settle()
				seen = append(seen, fileid.Seen{Path: file.Path, ID: file.ID})
			}
		}
		return seen, true
	}
	seen = s.folders(root)
	// With `files: latest`, any file that matches may become the newest.
	paths, err := s.glob(root)
	for _, path := range paths {
		seen = append(seen, fileid.See(inside(root, path)))
	}
	for _, one := range seen {
		one.Settle()
	}
	again, problem := Find(root, s.Pattern, s.Settings, diag.Span{})
	return seen, err == nil && problem == nil && again.Version() == s.Version()
}

// folders are those in which a new file could match the pattern.
func (s *Source) folders(root string) (seen []fileid.Seen) {
	base, pattern := doublestar.SplitPattern(literal.Replace(s.Pattern))
	top := inside(root, base) + "/" // the slash follows a link
	_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return nil //nolint:nilerr // matching the pattern reports it
		}
		if path != top && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		seen = append(seen, fileid.See(path))
		if below := strings.TrimPrefix(filepath.Clean(path), filepath.Clean(top)); !strings.Contains(pattern, "**") && strings.Count(below, "/") >= strings.Count(pattern, "/") {
			return fs.SkipDir
		}
		return nil
	})
	return seen
}

// Download is the copy of a URL that a source reads.
type Download struct{ fact, hash string }

// Download reports false for any source but a URL. The copy is the zero one until it has been fetched.
func (s *Source) Download() (d Download, remote bool) {
	if s.url != nil && len(s.Files) > 0 {
		d = Download{s.downloadFact(), s.Files[0].Hash}
	}
	return d, s.url != nil
}

// Latest reports whether no other copy has been downloaded since.
func (d Download) Latest(cache *store.Store) bool {
	var last copied
	known := cache.Facts.Get(d.fact, &last)
	// Reading an old fact queues it to be written again, and until then it would hide a newer one.
	return cache.Facts.Flush() == nil && known && last.Hash == d.hash
}
