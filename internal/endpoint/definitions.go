package endpoint

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"penstock/internal/diag"
	"penstock/internal/fileid"
	"penstock/internal/project"
	"penstock/internal/source"
	"penstock/internal/yamldoc"
)

// listing is the state of every file that loading the project reads. Of those in data/, only the names count.
type listing map[string]fileid.ID

func listFiles(root string) listing {
	files := listing{project.File: fileid.At(filepath.Join(root, project.File))}
	// Loading the project reports what cannot be listed.
	for _, folder := range []string{"pipes", "templates", "sources", "tables"} {
		_ = fs.WalkDir(os.DirFS(root), folder, func(file string, entry fs.DirEntry, err error) error {
			if hidden := err == nil && strings.HasPrefix(entry.Name(), "."); hidden && entry.IsDir() {
				return fs.SkipDir
			} else if extension := strings.ToLower(filepath.Ext(file)); !hidden && (extension == ".yaml" || extension == ".yml") {
				files[file] = fileid.At(filepath.Join(root, file))
			}
			return nil
		})
	}
	entries, _ := os.ReadDir(filepath.Join(root, "data"))
	for _, entry := range entries {
		if _, isSource := source.NameInData(entry.Name()); isSource && !strings.HasPrefix(entry.Name(), ".") {
			files["data/"+entry.Name()] = fileid.ID{}
		}
	}
	return files
}

// definitions is the project as one save left it.
type definitions struct {
	root    string
	files   listing
	project *project.Project
	// texts holds each file's, in lower case.
	texts map[string]string
}

func readTexts(root string, files listing) map[string]string {
	texts := map[string]string{}
	for file, id := range files {
		if id.Size > 0 && id.Size <= yamldoc.MaxSize {
			text, _ := os.ReadFile(filepath.Join(root, file)) // the project has the problem
			texts[file] = strings.ToLower(string(text))
		}
	}
	return texts
}

// behind guesses generously at the files that define a pipe, by the names that their texts hold. Each request looks
// at these, so it sees a save at once. Any other change reaches the endpoint through the file watcher, a moment later.
func (d *definitions) behind(pipe *project.Pipe) (seen []fileid.Seen) {
	var files []string
	var add func(file string)
	add = func(file string) {
		if slices.Contains(files, file) {
			return
		}
		files = append(files, file)
		words := strings.FieldsFunc(d.texts[file], notInName)
		mentions := func(name string) bool {
			if name = strings.ToLower(name); strings.ContainsFunc(name, notInName) {
				return strings.Contains(d.texts[file], name)
			}
			return slices.Contains(words, name)
		}
		for _, other := range slices.Concat(d.project.Pipes, d.project.Templates) {
			if (other.Template && mentions(other.Name)) || slices.ContainsFunc(other.Aliases, func(alias diag.Text) bool { return mentions(alias.Value) }) {
				add(other.File)
			}
		}
		for _, t := range d.project.Tables {
			if mentions(t.Name) {
				add(t.Definition)
			}
		}
		for _, s := range d.project.Sources {
			if mentions(s.Name) && strings.HasPrefix(s.Definition, "data/") {
				add("sources/" + s.Name + ".yaml") // where its options would be saved
			} else if mentions(s.Name) {
				add(s.Definition)
			}
		}
	}
	add(pipe.File)
	add(project.File)
	for _, file := range files {
		seen = append(seen, fileid.Seen{Path: filepath.Join(d.root, file), ID: d.files[file]})
	}
	return seen
}

func notInName(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

var publishLine = regexp.MustCompile(`(?m)^[\s-]*["']?publish\b`)

// mayPublish reports whether a pipe that is not known to be published could be so, but for a mistake.
func (d *definitions) mayPublish(pipe *project.Pipe) bool {
	return len(pipe.Nodes) == 0 || publishLine.MatchString(d.texts[pipe.File]) ||
		slices.ContainsFunc(pipe.Problems, func(problem *diag.Diagnostic) bool { return problem.Hint == `did you mean "publish"?` })
}
