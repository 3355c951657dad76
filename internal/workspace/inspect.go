package workspace

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/plan"
	"penstock/internal/project"
	"penstock/internal/source"
	"penstock/internal/tabular"
	"penstock/internal/yamldoc"
)

// ReadingSettings reads options given on the command line just as it would those in a source file.
func ReadingSettings(given map[string][]string) (source.Settings, error) {
	text := ""
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if values := given[key]; len(values) == 1 {
			text += yamlText(key) + ": " + yamlText(values[0]) + "\n"
		} else {
			text += yamlText(key) + ": " + yamlText(values) + "\n"
		}
	}
	root, problem := yamldoc.Parse("--option", []byte(text))
	if problem != nil {
		return source.Settings{}, problem
	}
	r := &yamldoc.Reader{}
	fields := r.Fields(root, append([]string{"format"}, project.OptionKeys...)...)
	settings := source.Settings{Format: r.Choice(fields["format"], source.Formats()...), Options: project.ReadOptions(r, fields)}
	if len(r.Problems) > 0 {
		r.Problems[0].Span = diag.Span{File: "--option"}
		return settings, r.Problems[0]
	}
	return settings, nil
}

// yamlText spells a value as JSON, which YAML reads the same, whatever the text holds.
func yamlText(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // text, numbers and lists of them always encode
	return strings.TrimSpace(text.String())
}

// Inspection is every decision about how a source is read.
type Inspection struct {
	Source *source.Source
	Table  *source.Table

	notes []Remark
}

// Inspect reads a source or a file, and tells how.
func (w *Workspace) Inspect(ctx context.Context, request plan.Request, target string, settings source.Settings, begin Begin) (Inspection, error) {
	if w.Project.Source(target) != nil {
		target = "source:" + target
	}
	notes := &remarks{begin: begin, all: []Remark{}}
	rows, err := w.Look(ctx, request, target, plan.View{Reading: settings}, notes)
	if err != nil {
		return Inspection{}, err
	}
	found := Inspection{notes: notes.all}
	if found.Source, found.Table = rows.Source(); found.Source == nil {
		return found, diag.Usagef("%q is not a file or a source", target).Hintf("`penstock show` prints a node's columns and rows")
	}
	return found, nil
}

// Pin writes a source file under which the inspected file reads as it did, with nothing left to
// guess. It returns the file's path within the project, and overwrites none.
func (w *Workspace) Pin(found Inspection) (string, error) {
	s := found.Source
	if w.Root == "" {
		return "", diag.Usagef("--pin writes into a project, and there is none here")
	}
	if len(s.Files) != 1 || s.Pattern != "" || s.Files[0].Hash != "" {
		return "", diag.Usagef("--pin takes one file of the project, not a pattern or a URL").Hintf("pin one file, then edit its `file:`")
	}
	relative, _ := filepath.Rel(w.Root, s.Files[0].Path) // both are absolute
	if _, problem := project.CheckPath(diag.Text{Value: relative}); problem != nil {
		return "", problem
	}
	name, _ := source.Name(relative)
	if other := w.Project.Source(name); (other != nil && other.Definition != relative) || w.Project.Readable(name) != nil {
		taken := diag.Usagef("the name %q is taken", name)
		if other != nil {
			taken.Hintf("edit %s, or remove it and pin again", other.Definition)
		}
		return "", taken
	}
	path := filepath.Join("sources", name+".yaml")
	if err := os.MkdirAll(filepath.Join(w.Root, "sources"), 0o777); err != nil {
		return "", err
	}
	file, err := os.OpenFile(filepath.Join(w.Root, path), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return "", diag.Usagef("%s exists already", path)
	} else if err != nil {
		return "", err
	}
	_, err = file.WriteString(definition(relative, s.Format, found.Table.Parts[0].Pinned))
	return path, errors.Join(err, file.Close())
}

func definition(path, format string, pinned tabular.Options) string {
	if strings.Contains(path, "{") {
		path = "{% raw %}" + path + "{% endraw %}"
	}
	text := "file: " + yamlText(path) + "\n"
	if format != "" {
		text += "format: " + format + "\n"
	}
	// The options' JSON names are their keys in a source file.
	var options map[string]json.RawMessage
	_ = json.Unmarshal([]byte(yamlText(pinned)), &options) // it was just encoded
	heading := "options:\n"
	for _, key := range project.OptionKeys {
		if value, set := options[key]; set {
			text, heading = text+fmt.Sprintf("%s  %s: %s\n", heading, key, value), ""
		}
	}
	heading = "columns:\n"
	for _, column := range pinned.Types {
		text, heading = text+fmt.Sprintf("%s  %s: %s\n", heading, yamlName(column.Name), yamlName(column.Type)), ""
	}
	return text
}

// yamlName leaves the quotes off a name that needs none.
func yamlName(name string) string {
	if plainName.MatchString(name) && !strings.EqualFold(name, "null") {
		return name
	}
	return yamlText(name)
}
