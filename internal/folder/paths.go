package folder

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"unicode"

	"penstock/internal/diag"
	"penstock/internal/project"
)

// The folders that the loader reads.
const (
	pipes     = "pipes"
	templates = "templates"
	sources   = "sources"
	tables    = "tables"
	data      = "data"
)

// maxName is the longest name, in bytes, that common file systems take.
const maxName = 255

func forbiddenf(format string, args ...any) *diag.Diagnostic {
	return diag.Span{}.Errorf(diag.Forbidden, format, args...)
}

func section(file string) string {
	first, _, _ := strings.Cut(file, "/")
	return first
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

func isYAML(file string) bool {
	return slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(path.Ext(file)))
}

func isDotted(file string) bool { return strings.HasPrefix(file, ".") || strings.Contains(file, "/.") }

func checkPath(file string) error {
	switch {
	case !fs.ValidPath(file):
		return forbiddenf("%q is not a path inside the project", file).Hintf("write it as in pipes/sales.yaml")
	case strings.ContainsFunc(file, unicode.IsControl):
		return diag.Usagef("%q holds a control character", file)
	case isDotted(file):
		return forbiddenf("%q names a dot-file or a dot-folder", file).Hintf("those hold secrets and state, so the editor leaves them alone")
	case slices.ContainsFunc(strings.Split(file, "/"), func(name string) bool { return len(name) > maxName }):
		return diag.Usagef("a name cannot be longer than %d bytes", maxName)
	}
	return nil
}

func checkDefinition(file string) error {
	defines := isYAML(file) && slices.Contains([]string{pipes, templates, sources, tables}, section(file))
	if defines && stem(file) == "" {
		return diag.Usagef("the name is empty")
	}
	if err := checkPath(file); err != nil || defines || file == project.File {
		return err
	}
	return forbiddenf("%q is not a definition", file).
		Hintf("the editor changes %s, and the YAML files in pipes/, templates/, sources/ and tables/", project.File)
}

// checkName is only for a new file, so that one with a bad name can still be opened and removed.
func checkName(file string) error {
	switch name := stem(file); {
	case strings.TrimSpace(name) == "":
		return diag.Usagef("the name is empty")
	case section(file) != sources && strings.ContainsAny(name, ".:"):
		return diag.Usagef("the name %q cannot hold a dot or a colon", name).Hintf("those part a pipe from its node, as in sales.paid")
	}
	return nil
}

// resolve follows links to the place where a file is, or would be. The root still guards each use
// of that place; this lets a write go to a link's target, and tells why a link is refused.
func (t tree) resolve(file string) (string, error) {
	root, err := filepath.Abs(t.Name())
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if err != nil {
		return "", err
	}
	existing, rest := filepath.Join(root, file), ""
	for _, err = os.Lstat(existing); errors.Is(err, fs.ErrNotExist); _, err = os.Lstat(existing) {
		existing, rest = filepath.Dir(existing), filepath.Join(filepath.Base(existing), rest)
	}
	if errors.Is(err, syscall.ENOTDIR) {
		return "", diag.Usagef("%s lies in something that is not a folder", file)
	} else if err != nil {
		return "", err
	}
	if existing, err = filepath.EvalSymlinks(existing); err != nil {
		return "", diag.Usagef("%s is behind a link that leads nowhere", file).Hintf("mend or remove the link")
	}
	target, err := filepath.Rel(root, filepath.Join(existing, rest))
	switch target = filepath.ToSlash(target); {
	case err != nil || !filepath.IsLocal(target):
		return "", forbiddenf("%s is behind a link that leads out of the project", file)
	case isDotted(target) || isYAML(file) != isYAML(target):
		return "", forbiddenf("%s is a link to %s, which the editor may not change", file, target)
	}
	return target, nil
}

// namesake finds another definition that the loader would give the same name, or returns "".
func (t tree) namesake(file string) (found string, err error) {
	if file == project.File {
		return "", nil
	}
	// The walk is the loader's own, which follows a link to the folder itself.
	err = fs.WalkDir(os.DirFS(t.Name()), section(file), func(other string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return err
		case isDotted(other) && entry.IsDir():
			return fs.SkipDir
		case other != file && !isDotted(other) && !entry.IsDir() && isYAML(other) && strings.EqualFold(stem(other), stem(file)):
			found = other
			return fs.SkipAll
		}
		return nil
	})
	return found, err
}
