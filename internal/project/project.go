// Package project loads a project's definitions into a snapshot. It loads despite errors, and keeps
// each problem with the definition that it spoils.
package project

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/yamldoc"
)

// File is the file that makes a folder a project.
const File = "penstock.yaml"

// Project is an immutable snapshot of the definitions.
type Project struct {
	Settings
	Sources   []*Source
	Tables    []*Table
	Pipes     []*Pipe
	Templates []*Pipe
	// Strays are problems that belong to no definition, and stop none.
	Strays diag.List

	pipes      map[string]*Pipe
	templates  map[string]*Pipe
	sources    map[string]*Source
	tables     map[string]*Table
	readable   map[string]*Pipe // by shared or published name
	overlooked map[string]string
}

// Load reads the project at the root of files. The error, a diag.List, is for a penstock.yaml that
// cannot be used.
func Load(files fs.FS, formats Formats) (*Project, error) {
	root, problem := parse(files, File)
	if problem != nil {
		return nil, diag.List{problem}
	}
	settings, problems := readSettings(root)
	if len(problems) > 0 {
		return nil, problems.Sorted()
	}
	p := &Project{Settings: settings, pipes: map[string]*Pipe{}, templates: map[string]*Pipe{},
		sources: map[string]*Source{}, tables: map[string]*Table{}, readable: map[string]*Pipe{}, overlooked: map[string]string{}}
	p.loadSources(files, formats)
	for _, file := range p.definitions(files, "pipes") {
		p.addPipe(loadPipe(files, file, settings.Zone))
	}
	p.loadTables(files)
	for _, file := range p.definitions(files, "templates") {
		p.addTemplate(loadTemplate(files, file, settings.Zone))
	}
	return p, nil
}

// Pipe finds a pipe by the name of its file.
func (p *Project) Pipe(name string) *Pipe { return p.pipes[strings.ToLower(name)] }

// DefinedIn finds the pipe or the template in a file.
func (p *Project) DefinedIn(file string) *Pipe {
	for _, pipe := range slices.Concat(p.Pipes, p.Templates) {
		if pipe.File == file {
			return pipe
		}
	}
	return nil
}

// Source finds a source.
func (p *Project) Source(name string) *Source { return p.sources[strings.ToLower(name)] }

// Readable finds a pipe by its shared or published name.
func (p *Project) Readable(name string) *Pipe { return p.readable[strings.ToLower(name)] }

// Overlooked finds a folder, or a file of no known format, that lies in data/ under this name.
func (p *Project) Overlooked(name string) string { return p.overlooked[strings.ToLower(name)] }

// Names lists what any SQL may read.
func (p *Project) Names() []string {
	var names []string
	for _, source := range p.Sources {
		names = append(names, source.Name)
	}
	for _, table := range p.Tables {
		names = append(names, table.Name)
	}
	for _, pipe := range p.Pipes {
		for _, name := range pipe.Aliases {
			names = append(names, name.Value)
		}
	}
	return names
}

func (p *Project) addPipe(pipe *Pipe) {
	p.Pipes = append(p.Pipes, pipe)
	if other := p.Pipe(pipe.Name); other != nil {
		clash(diag.Span{File: pipe.File}, pipe.Name, other.File, &pipe.Problems, &other.Problems)
		return
	}
	p.pipes[strings.ToLower(pipe.Name)] = pipe
	for _, name := range pipe.Aliases {
		if source := p.Source(name.Value); source != nil {
			clash(name.Span(), name.Value, source.Definition, &pipe.Problems, &source.Problems)
		} else if other := p.Readable(name.Value); other != nil && other != pipe {
			clash(name.Span(), name.Value, other.File, &pipe.Problems, &other.Problems)
		} else {
			p.readable[strings.ToLower(name.Value)] = pipe
		}
	}
}

// clash spoils both definitions, since nobody can tell which one a reader means.
func clash(at diag.Span, name, otherFile string, mine, theirs *diag.List) {
	problem := at.Errorf(diag.Name, "the name %q is also taken by %s", name, otherFile).
		Hintf("rename one of them; names match in any letter case")
	*mine, *theirs = append(*mine, problem), append(*theirs, problem)
}

// definitions lists the YAML files below a folder, in order.
func (p *Project) definitions(files fs.FS, folder string) []string {
	var found []string
	_ = fs.WalkDir(files, folder, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			p.unreadable(file, err)
		case strings.HasPrefix(entry.Name(), ".") && entry.IsDir():
			return fs.SkipDir
		case !strings.HasPrefix(entry.Name(), ".") && !entry.IsDir() && slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(path.Ext(file))):
			found = append(found, file)
		}
		return nil // the problem is recorded, and the walk goes on
	})
	return found
}

func stem(file string) string {
	return strings.TrimSuffix(path.Base(file), path.Ext(file))
}

func parse(files fs.FS, file string) (yamldoc.Value, *diag.Diagnostic) {
	content, err := readLimited(files, file, yamldoc.MaxSize+1)
	if err != nil {
		return yamldoc.Value{}, diag.Span{File: file}.Errorf(diag.File, "%v", err)
	}
	return yamldoc.Parse(file, content)
}
