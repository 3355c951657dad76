package folder

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/source"
	"penstock/internal/workspace"
)

// MaxUpload is the size of the largest file that Upload takes.
const MaxUpload = 20 << 30

// Upload streams body into data/, all at once, and returns the file's path and its name as a source.
// The error is a *Conflict if the file exists, unless replace is set.
func (f *Folder) Upload(name string, body io.Reader, replace bool) (path, source string, err error) {
	if source, err = sourceName(name); err != nil {
		return "", "", err
	}
	path = data + "/" + name
	if err := f.upload(path, source, body, replace, MaxUpload); err != nil {
		return "", "", err
	}
	return path, source, nil
}

func sourceName(file string) (string, error) {
	name, known := source.NameInData(file)
	switch {
	case strings.ContainsAny(file, `/\`):
		return "", forbiddenf("%q is a path, not the name of a file", file).Hintf("an upload goes straight into data/")
	case !known:
		return "", diag.Usagef("%q is in no format that can be read; the formats are %s", file, strings.Join(source.Formats(), ", ")).
			Hintf("the end of a file's name tells its format, as in orders.csv or events.ndjson.gz")
	case strings.HasPrefix(file, "~$"):
		return "", diag.Usagef("%q is the lock file of an open document", file).Hintf("upload the document itself")
	}
	return name, checkPath(file)
}

// upload holds the lock only at its two ends, so that saves go on while a large file arrives.
func (f *Folder) upload(file, name string, body io.Reader, replace bool, limit int64) error {
	var s *staged
	if err := f.writing(func(t tree) error {
		target, err := t.admit(file, name, replace)
		if err == nil {
			s, err = t.stage(target)
		}
		return err
	}); err != nil {
		return err
	}
	defer s.Close() //nolint:errcheck // for when the lock cannot be had again; discard closes it otherwise
	size, failure := io.Copy(s.File, io.LimitReader(body, limit+1))
	switch {
	case failure != nil:
		failure = fmt.Errorf("uploading %s: %w", file, failure)
	case size > limit:
		failure = diag.Usagef("%s is larger than the limit of %d GiB", file, MaxUpload>>30).Hintf("copy it into data/ yourself")
	default:
		failure = s.Sync()
	}
	return f.writing(func(t tree) error {
		defer t.discard(s)
		if failure != nil {
			return failure
		}
		// The name may have been taken meanwhile.
		if _, err := t.admit(file, name, replace); err != nil {
			return err
		}
		return t.publish(s)
	})
}

// admit tells where an upload goes, or why it may not. A link is replaced itself, since its target
// may be another source's file.
func (t tree) admit(file, name string, replace bool) (string, error) {
	dir, err := t.resolve(data)
	if err != nil {
		return "", err
	}
	target := path.Join(dir, path.Base(file))
	info, err := t.Lstat(target)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = t.checkSourceName(file, name)
	case err != nil:
	case info.IsDir():
		err = diag.Usagef("%s is a folder", file).Hintf("rename the file, and upload it again")
	case !replace:
		err = &Conflict{File{Path: file}}
	}
	return target, err
}

func (t tree) checkSourceName(file, name string) error {
	_, p, err := workspace.Load(t.Name())
	if err != nil {
		return err
	}
	taken := ""
	if pipe := p.Readable(name); pipe != nil {
		taken = "the pipe in " + pipe.File
	} else if other := p.Source(name); other != nil && other.Location.Value != "" && path.Clean(other.Location.Value) != file {
		// A definition that names no file, or this one, is waiting for it.
		if taken = other.Definition; !other.Written {
			taken = other.Location.Value
		}
	}
	if taken == "" {
		return nil
	}
	return diag.Usagef("%s would be the source %q, and that name is taken by %s", path.Base(file), name, taken).
		Hintf("rename the file, and upload it again; names match in any letter case")
}
