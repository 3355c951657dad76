package project

import (
	"io/fs"
	"path"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/tabular"
	"penstock/internal/yamldoc"
)

// Source is a file in data/, or a definition in sources/.
type Source struct {
	Name string
	// Definition is the file that brings the source into being.
	Definition string
	// File is its path. It is a template only if a definition wrote it.
	File    diag.Text
	Written bool
	Options tabular.Options
	// Types holds the declared type of each of Options.Types, with its place.
	Types    []diag.Text
	Problems diag.List
}

func (p *Project) loadSources(files fs.FS, sourceName func(string) (string, bool)) {
	entries, err := fs.ReadDir(files, "data")
	p.unreadable("data", err)
	var found []*Source
	inData := map[string][]*Source{}
	for _, entry := range entries {
		// Office programs keep a lock file named ~$… beside an open document.
		name, known := sourceName(entry.Name())
		if known && !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && !strings.HasPrefix(entry.Name(), "~$") {
			file := "data/" + entry.Name()
			source := &Source{Name: name, Definition: file, File: diag.Text{Value: file}}
			found, inData[strings.ToLower(name)] = append(found, source), append(inData[strings.ToLower(name)], source)
		}
	}
	replaced := map[*Source]bool{}
	for _, file := range p.definitions(files, "sources") {
		source := loadSource(files, file)
		namesakes := inData[strings.ToLower(source.Name)]
		if !source.Written && len(namesakes) > 0 {
			source.File, replaced[namesakes[0]] = namesakes[0].File, true
		} else if !source.Written && len(source.Problems) == 0 {
			source.Problems = diag.List{diag.Span{File: file}.Errorf(diag.YAML, "the source has no `file:`, and data/ holds no file named %q", source.Name)}
		}
		// A definition that picks one of the data/ files of its name settles which is meant.
		for _, namesake := range namesakes {
			if source.Written && path.Clean(source.File.Value) == namesake.File.Value {
				for _, other := range namesakes {
					replaced[other] = true
				}
			}
		}
		p.addSource(source)
	}
	for _, source := range found {
		if !replaced[source] {
			p.addSource(source)
		}
	}
}

func (p *Project) addSource(source *Source) {
	if other := p.Source(source.Name); other != nil {
		clash(diag.Span{File: source.Definition}, source.Name, other.Definition, &source.Problems, &other.Problems)
		other.Problems = append(other.Problems, source.Problems...)
		return
	}
	p.Sources = append(p.Sources, source)
	p.sources[strings.ToLower(source.Name)] = source
}

func loadSource(files fs.FS, file string) *Source {
	source := &Source{Name: stem(file), Definition: file}
	root, problem := parse(files, file)
	if problem != nil {
		source.Problems = diag.List{problem}
		return source
	}
	r := &yamldoc.Reader{}
	fields := r.Fields(root, "description", "file", "options", "columns")
	source.File, source.Written = r.Text(fields["file"]), fields["file"].Given()
	source.Options = readOptions(r, fields["options"])
	for _, column := range r.Entries(fields["columns"]) {
		declared := r.Text(column)
		source.Types = append(source.Types, declared)
		source.Options.Types = append(source.Options.Types, tabular.Column{Name: column.Key.Value, Type: declared.Value})
	}
	source.Problems = r.Problems
	return source
}

func readOptions(r *yamldoc.Reader, v yamldoc.Value) tabular.Options {
	fields := r.Fields(v, "delimiter", "header", "header_row", "decimal", "date_format", "encoding", "nulls")
	options := tabular.Options{
		Delimiter:  r.Text(fields["delimiter"]).Value,
		HeaderRow:  r.Count(fields["header_row"]),
		Decimal:    r.Choice(fields["decimal"], ".", ","),
		DateFormat: r.Text(fields["date_format"]).Value,
		Encoding:   r.Text(fields["encoding"]).Value,
	}
	if fields["header"].Given() {
		options.Header = new(r.Bool(fields["header"]))
	}
	if fields["nulls"].Given() {
		options.Nulls = append([]string{}, r.Spellings(fields["nulls"])...)
	}
	return options
}
