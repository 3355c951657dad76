// Package present reads the JSON files that lie beside the definitions, and works out changes to them.
// They are also edited by hand and merged by git, so a change keeps all that it does not understand.
package present

import (
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"regexp"
	"strings"
	"unicode/utf8"

	"penstock/internal/diag"
)

const (
	viewsFile         = "views.json"
	documentationFile = "documentation.json"
	chartsFile        = "charts.json"
	layoutFile        = "layout.json"

	// outputs is the key above the addresses.
	outputs = "outputs"

	maxSize = 16 << 20
)

// Change is a file's new text.
type Change struct {
	Path, Text string
	// Empty means that the file has nothing left to say.
	Empty bool
}

type file struct {
	path, written string
	// text has no byte order mark, and its lines end in \n.
	text string
	root *value
	// told counts the calls of tell that found a fault.
	told int
}

// open takes an absent file for an empty one. With an error, the file has whatever text could be read.
func open(files fs.FS, path string) (*file, error) {
	f := &file{path: path, root: &value{text: "{}"}}
	whole := diag.Span{File: path}
	switch info, err := fs.Stat(files, path); {
	case errors.Is(err, fs.ErrNotExist):
		return f, nil
	case err != nil:
		return f, err
	case !info.Mode().IsRegular():
		return f, whole.Errorf(diag.File, "this is not a file")
	}
	opened, err := files.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return f, nil
	} else if err != nil {
		return f, err
	}
	content, err := io.ReadAll(io.LimitReader(opened, maxSize+1))
	if err = errors.Join(err, opened.Close()); err != nil {
		return f, err
	} else if len(content) > maxSize {
		return f, whole.Errorf(diag.File, "the file is larger than the limit of %d MiB", maxSize>>20)
	}
	f.written = string(content)
	f.text = strings.ReplaceAll(strings.TrimPrefix(f.written, "\ufeff"), "\r\n", "\n")
	return f, f.parse()
}

var conflictMarker = regexp.MustCompile(`(?m)^(<{7}|={7}|>{7})`)

func (f *file) parse() error {
	for at, r := range f.text {
		if r == utf8.RuneError && !strings.HasPrefix(f.text[at:], "\ufffd") {
			return f.span(at, "").Errorf(diag.File, "the file is not UTF-8").Hintf("save it as UTF-8")
		}
	}
	if strings.TrimSpace(f.text) == "" {
		return nil
	}
	if syntax, bad := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(f.text), new(json.RawMessage))); bad {
		if at := conflictMarker.FindStringIndex(f.text); at != nil {
			return f.span(at[0], f.text[at[0]:at[1]]).Errorf(diag.File, "the file holds a merge conflict").
				Hintf("keep the lines that you want, and remove the markers")
		}
		return f.span(int(syntax.Offset)-1, "").Errorf(diag.File, "invalid JSON: %v", syntax).Hintf("mend the file in a text editor")
	}
	f.root = parseValid(f.text)
	return f.wantObjects(f.root)
}

// span is the place of some text at an offset, as far as its line goes.
func (f *file) span(at int, text string) diag.Span {
	before := f.text[:at]
	column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
	span := diag.NewDocument(f.path, f.text).At(strings.Count(before, "\n")+1, column)
	text, _, _ = strings.Cut(text, "\n")
	span.Length = max(utf8.RuneCountInString(text), 1)
	return span
}

// wantObjects refuses values that have no room for members. A null can make way for them.
func (f *file) wantObjects(values ...*value) error {
	for _, v := range values {
		if !v.isObject() && !v.isNull() {
			return f.place(mismatch(v, anObject)).Err()
		}
	}
	return nil
}

// put sets the member that a path leads to, or drops it for nil.
func (f *file) put(v, member *value, path ...string) error {
	if err := f.wantObjects(v); err != nil {
		return err
	} else if len(path) == 1 {
		v.set(path[0], member)
		return nil
	}
	if member != nil && v.find(path[0]) == nil {
		v.set(path[0], newObject())
	}
	found := v.find(path[0])
	for i, inner := range found {
		var share *value
		if i == len(found)-1 {
			share = member
		}
		if err := f.put(inner, share, path[1:]...); err != nil {
			return err
		}
	}
	v.settle()
	return nil
}

// changes is empty if the file can stay as it is.
func (f *file) changes() ([]Change, error) {
	if !f.root.changed {
		return nil, nil
	}
	text := f.root.format("") + "\n"
	if strings.Contains(f.written, "\r\n") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if text == f.written {
		return nil, nil
	} else if len(text) > maxSize {
		return nil, diag.Usagef("%s would be larger than the limit of %d MiB", f.path, maxSize>>20).Hintf("remove what is no longer needed")
	}
	return []Change{{Path: f.path, Text: text, Empty: len(f.root.parts) == 0}}, nil
}

// edit works out the change of one member of a file.
func edit(files fs.FS, name string, member *value, path ...string) ([]Change, error) {
	f, err := open(files, name)
	if err == nil {
		err = f.put(f.root, member, path...)
	}
	if err != nil {
		return nil, err
	}
	return f.changes()
}
