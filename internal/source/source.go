// Package source reads a file, a pattern or a URL as a table, and remembers what it learnt about
// each version of them.
package source

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"penstock/internal/diag"
	"penstock/internal/digest"
	"penstock/internal/fileid"
	"penstock/internal/tabular"
)

// maxFiles bounds one pattern.
const maxFiles = 100_000

// Settings say how a source is read.
type Settings struct {
	// Format is empty when the file's name is to tell.
	Format string
	// Latest takes only the newest file of a pattern.
	Latest  bool
	Options tabular.Options
}

// Source is the files behind a table, each in one version.
type Source struct {
	// Shown is how messages name it.
	Shown string
	// Files is empty for a URL until it has been fetched.
	Files []File
	// Pattern is empty for one file.
	Pattern string
	Settings
	// Kept is set for a table that Penstock keeps, which has no files.
	Kept *Kept

	format *format
	url    *url.URL
	notes  []Note
}

// File is one version of a file.
type File struct {
	// Path is absolute.
	Path, Shown string
	ID          fileid.ID
	// Hash identifies a download instead of ID.
	Hash string
}

// Find identifies the file at a path below root or, if there is none, the files that match it.
// Problems are shown at the given place.
func Find(root, path string, settings Settings, at diag.Span) (*Source, *diag.Diagnostic) {
	s := &Source{Shown: path, Settings: settings, format: formatNamed(settings.Format)}
	paths := []string{path}
	if _, err := os.Lstat(inside(root, path)); err != nil && strings.ContainsAny(path, "*?") {
		s.Pattern = path
		if paths, err = s.glob(root); err != nil {
			return nil, at.Errorf(diag.File, "%v", err)
		}
	}
	for _, path := range paths {
		id, err := fileid.Of(inside(root, path))
		if errors.Is(err, fs.ErrNotExist) {
			return nil, at.Errorf(diag.File, "the file %q does not exist", path)
		} else if err != nil {
			return nil, at.Errorf(diag.File, "%q cannot be read: %v", path, errors.Unwrap(err))
		}
		s.Files = append(s.Files, File{Path: inside(root, path), Shown: path, ID: id})
	}
	if s.Latest && s.Pattern != "" {
		s.keepLatest()
	}
	return s, s.chooseFormat(at)
}

func inside(root, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(root, path)
}

// Only * and ? are wild. Brackets and braces are common in the names of real files.
var literal = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`)

// Matches reports whether the source reads this path, or would if the file were there.
func (s *Source) Matches(path string) bool {
	matches, _ := doublestar.Match(literal.Replace(s.Pattern), path) // an escaped pattern is valid
	return s.Pattern != "" && matches
}

func (s *Source) glob(root string) ([]string, error) {
	base, pattern := doublestar.SplitPattern(literal.Replace(s.Pattern))
	var paths []string
	err := doublestar.GlobWalk(os.DirFS(inside(root, base)), pattern, func(path string, _ fs.DirEntry) error {
		// Office programs keep a lock file named ~$… beside an open document.
		if !strings.Contains("/"+path, "/.") && !strings.Contains("/"+path, "/~$") {
			paths = append(paths, filepath.Join(base, path))
		}
		if len(paths) > maxFiles {
			return fmt.Errorf("%q matches more than the limit of %d files", s.Pattern, maxFiles)
		}
		return nil
	}, doublestar.WithFilesOnly(), doublestar.WithNoFollow(), doublestar.WithFailOnIOErrors())
	if err == nil && len(paths) == 0 {
		err = fmt.Errorf("no file matches %q", s.Pattern)
	}
	slices.Sort(paths)
	return slices.Compact(paths), err
}

func (s *Source) keepLatest() {
	lastByName := s.Files[len(s.Files)-1]
	newest := slices.MaxFunc(s.Files, func(a, b File) int {
		return cmp.Or(cmp.Compare(a.ID.Modified, b.ID.Modified), cmp.Compare(a.Shown, b.Shown))
	})
	note := tabular.Note{Message: fmt.Sprintf("read as the last modified of the %d files that match %s", len(s.Files), s.Pattern)}
	if note.Warning = newest != lastByName; note.Warning {
		note.Message += ", though " + lastByName.Shown + " comes last by name"
	}
	s.Files, s.notes = []File{newest}, []Note{{newest.Shown, note}}
}

func (s *Source) chooseFormat(at diag.Span) *diag.Diagnostic {
	if s.format != nil {
		return nil
	}
	s.format = formatOf(s.Files[0].Shown)
	for _, file := range s.Files {
		if f := formatOf(file.Shown); f == nil {
			return unknownFormat(at, file.Shown)
		} else if f != s.format {
			return at.Errorf(diag.File, "%q matches files of two formats: %s and %s", s.Pattern, s.Files[0].Shown, file.Shown).
				Hintf("end the pattern with an extension")
		}
	}
	return nil
}

func unknownFormat(at diag.Span, shown string) *diag.Diagnostic {
	return at.Errorf(diag.File, "the format of %q is not known", shown).
		Hintf("in its source file, set `format:` to one of %s", strings.Join(Formats(), ", "))
}

// TakeNotes returns, once, what there is to say about which files were chosen.
func (s *Source) TakeNotes() (notes []Note) {
	notes, s.notes = s.notes, nil
	return notes
}

// Version hashes the files' versions and the way in which they are read.
func (s *Source) Version() string {
	if s.Kept != nil {
		return s.Kept.Snapshot.Stamp
	} else if len(s.Files) == 0 {
		return ""
	}
	parts := []any{s.Options, s.format.name, s.format.version}
	for _, file := range s.Files {
		if file.Hash != "" {
			parts = append(parts, file.Hash)
		} else {
			parts = append(parts, file.Shown, file.ID)
		}
	}
	return digest.Of(parts...)
}

// Text reports whether each scan parses the files whole, so that readers should share one.
func (s *Source) Text() bool { return s.format != nil && !s.format.columnar }

// Size guesses at the bytes of the rows.
func (s *Source) Size() (size int64) {
	const compression, cellBytes = 4, 8
	if s.Kept != nil {
		return cellBytes * s.Kept.Snapshot.Cells()
	}
	for _, file := range s.Files {
		if _, extension := split(file.Shown); s.format.columnar || s.format.name == "xlsx" || !strings.HasSuffix(strings.ToLower(file.Shown), extension) {
			size += compression * file.ID.Size
		} else {
			size += file.ID.Size
		}
	}
	return size
}

// Verify fails if a file has changed since it was found.
func (s *Source) Verify() error {
	for _, file := range s.Files {
		if id, err := fileid.Of(file.Path); file.Hash == "" && (err != nil || id != file.ID) {
			return diag.Span{File: file.Shown}.Errorf(diag.Data, "the file changed while it was being read").Hintf("try again once it is complete")
		}
	}
	return nil
}

// ReaderVersion changes when the same files would be read to other rows.
func (s *Source) ReaderVersion() int { return s.format.version }
