package present

import (
	"io/fs"

	"penstock/internal/diag"
	"penstock/internal/sample"
)

var sampleKind = kind[sample.Sample]{"view", viewsFile}

// View is a sample that has been saved under a name.
type View struct {
	Name   string        `json:"name"`
	Sample sample.Sample `json:"sample"`
}

// Views is the part of views.json that holds samples. The zero Views is empty.
type Views struct{ entries }

// ReadViews reads the file as it will be once the moves, by their definition's path, are saved.
func ReadViews(files fs.FS, moves map[string]Moves) (Views, error) {
	read, err := readEntries(files, viewsFile, moves)
	return Views{read}, err
}

// At lists an output's views by name. It leaves out those with any problem.
func (v Views) At(address string) []View {
	views := []View{}
	for _, written := range byName(v.at(address)) {
		if s, found := sampleKind.read(written); found == nil {
			views = append(views, View{written.key, s})
		}
	}
	return views
}

// Find looks a view up by name. The error for one that At leaves out tells what is wrong with it.
func (v Views) Find(address, name string) (View, error) {
	if written := last(named(v.at(address), name)); written != nil {
		s, found := sampleKind.read(written)
		return View{written.key, s}, v.file.place(found...).Err()
	}
	var names []string
	for _, view := range v.At(address) {
		names = append(names, view.Name)
	}
	return View{}, diag.Usagef("%s has no view named %q", address, name).
		Hintf("it has no views; save one in the editor, or write it in %s", viewsFile).Suggest(name, names)
}

// SetView works out the change that saves a view, or deletes it for nil.
func SetView(files fs.FS, address, name string, s *sample.Sample) ([]Change, error) {
	return sampleKind.set(files, address, name, s)
}
