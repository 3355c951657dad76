package project

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"penstock/internal/diag"
)

func readLimited(files fs.FS, file string, limit int64) ([]byte, error) {
	opened, err := files.Open(file)
	if err != nil {
		return nil, err
	}
	content, err := io.ReadAll(io.LimitReader(opened, limit))
	return content, errors.Join(err, opened.Close())
}

// unreadable records a folder that cannot be listed. A missing one is simply empty.
func (p *Project) unreadable(folder string, err error) {
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		p.Strays = append(p.Strays, diag.Span{File: folder}.Errorf(diag.File, "%v", err))
	}
}

// CheckPath cleans the path of a source or an export, and refuses one that is out of bounds.
func CheckPath(written diag.Text) (string, *diag.Diagnostic) {
	cleaned := path.Clean(written.Value)
	if strings.Contains(written.Value, "://") || !filepath.IsLocal(cleaned) || strings.HasPrefix(cleaned, "~") {
		return "", written.Errorf(diag.Forbidden, "%q is outside the project", diag.Masked(written.Value)).
			Hintf("paths are relative to the project folder, and stay inside it")
	}
	if slices.ContainsFunc(strings.Split(cleaned, "/"), func(part string) bool { return strings.HasPrefix(part, ".") }) {
		return "", written.Errorf(diag.Forbidden, "%q names a dot-file or a dot-folder", written.Value).
			Hintf("those hold secrets and state, so no source or export may use them")
	}
	return cleaned, nil
}

// Reserved reports whether a cleaned path lies among the project's sources or definitions.
func Reserved(cleaned string) bool {
	first, _, _ := strings.Cut(strings.ToLower(cleaned), "/")
	return slices.Contains([]string{"data", "sources", "tables", "pipes", "templates", "workflows",
		File, "views.json", "charts.json", "documentation.json", "layout.json"}, first)
}
