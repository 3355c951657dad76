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
	// Location is its path, pattern or URL. It is a template only if a definition wrote it.
	Location        diag.Text
	Written, Remote bool
	// Format is empty unless it is stated, and Latest is `files: latest`.
	Format  string
	Latest  bool
	Options tabular.Options
	// Types holds the declared type of each of Options.Types, with its place.
	Types    []diag.Text
	Sample   Sample
	Problems diag.List
}

// Formats tells the loader which files can be read.
type Formats struct {
	// Names are what `format:` takes.
	Names []string
	// SourceName names the source that a file in data/ is, if it is one.
	SourceName func(file string) (string, bool)
}

func (p *Project) loadSources(files fs.FS, formats Formats) {
	entries, err := fs.ReadDir(files, "data")
	p.unreadable("data", err)
	var found []*Source
	inData := map[string][]*Source{}
	for _, entry := range entries {
		// Office programs keep a lock file named ~$… beside an open document.
		name, known := formats.SourceName(entry.Name())
		if known && !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && !strings.HasPrefix(entry.Name(), "~$") {
			file := "data/" + entry.Name()
			source := &Source{Name: name, Definition: file, Location: diag.Text{Value: file}, Sample: p.Sample}
			found, inData[strings.ToLower(name)] = append(found, source), append(inData[strings.ToLower(name)], source)
		} else {
			p.overlooked[strings.ToLower(stem(entry.Name()))] = "data/" + entry.Name()
		}
	}
	replaced := map[*Source]bool{}
	for _, file := range p.definitions(files, "sources") {
		source := p.loadSource(files, file, formats)
		namesakes := inData[strings.ToLower(source.Name)]
		if !source.Written && len(namesakes) > 0 {
			source.Location, replaced[namesakes[0]] = namesakes[0].Location, true
		} else if !source.Written && len(source.Problems) == 0 {
			source.Problems = diag.List{diag.Span{File: file}.Errorf(diag.YAML, "the source has no `file:` or `url:`, and data/ holds no file named %q", source.Name)}
		}
		// A definition that picks one of the data/ files of its name settles which is meant.
		for _, namesake := range namesakes {
			if source.Written && path.Clean(source.Location.Value) == namesake.Location.Value {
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

func (p *Project) loadSource(files fs.FS, file string, formats Formats) *Source {
	source := &Source{Name: stem(file), Definition: file}
	root, problem := parse(files, file)
	if problem != nil {
		source.Problems = diag.List{problem}
		return source
	}
	r := &yamldoc.Reader{}
	shape := SourceShape(formats.Names)
	fields := shape.Split(r, root)
	source.Sample = readSample(r, fields["sample"], p.Sample)
	source.Location, source.Remote = r.Text(fields["file"]), fields["url"].Given()
	if source.Remote && fields["file"].Given() {
		r.Errorf(fields["url"].Key, "a source has \"file\" or \"url\", not both")
	} else if source.Remote {
		source.Location = r.Text(fields["url"])
	}
	source.Written = source.Location.Value != ""
	source.Format, source.Latest = r.Choice(fields["format"], formats.Names...), r.Choice(fields["files"], shape.Field("files").Choices...) == "latest"
	source.Options = ReadOptions(r, optionsShape.Split(r, fields["options"]))
	for _, column := range r.Entries(fields["columns"]) {
		declared := r.Text(column)
		source.Types = append(source.Types, declared)
		source.Options.Types = append(source.Options.Types, tabular.Column{Name: column.Key.Value, Type: declared.Value})
	}
	source.Problems = r.Problems
	return source
}

// ReadOptions reads the fields named by OptionKeys.
func ReadOptions(r *yamldoc.Reader, fields yamldoc.Fields) tabular.Options {
	options := tabular.Options{
		Delimiter:  r.Text(fields["delimiter"]).Value,
		HeaderRow:  r.Count(fields["header_row"]),
		Decimal:    r.Choice(fields["decimal"], optionsShape.Field("decimal").Choices...),
		DateFormat: r.Text(fields["date_format"]).Value,
		Sheet:      r.Text(fields["sheet"]).Value,
		Range:      r.Text(fields["range"]).Value,
		Records:    r.Text(fields["records"]).Value,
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
