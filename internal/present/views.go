package present

import (
	"encoding/json"
	"io/fs"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"penstock/internal/diag"
	"penstock/internal/sample"
)

// maxViewName is in characters.
const maxViewName = 200

// View is a sample that has been saved under a name.
type View struct {
	Name   string        `json:"name"`
	Sample sample.Sample `json:"sample"`
}

// Views is views.json. The zero Views is empty.
type Views struct{ entries }

// ReadViews reads the file as it will be once the moves, by their definition's path, are saved.
func ReadViews(files fs.FS, moves map[string]Moves) (Views, error) {
	read, err := readEntries(files, viewsFile, moves)
	return Views{read}, err
}

// At lists an output's views by name. It leaves out those with any problem, since a view with a
// misspelt key would show other rows than its name promises.
func (v Views) At(address string) []View {
	views := []View{}
	for _, written := range slices.SortedFunc(slices.Values(latest(v.at(address))), byKey) {
		if viewFaults(written) == nil {
			views = append(views, viewOf(written))
		}
	}
	return views
}

// Find looks a view up by name. The error for one that At leaves out tells what is wrong with it.
func (v Views) Find(address, name string) (View, error) {
	if found := named(latest(v.at(address)), name); found != nil {
		if err := v.file.place(viewFaults(found[0])...).Err(); err != nil {
			return View{}, err
		}
		return viewOf(found[0]), nil
	}
	var names []string
	for _, view := range v.At(address) {
		names = append(names, view.Name)
	}
	return View{}, diag.Usagef("%s has no view named %q", address, name).
		Hintf("it has no views; save one in the editor, or write it in %s", viewsFile).Suggest(name, names)
}

func viewOf(written *value) View {
	view := View{Name: written.key}
	_ = json.Unmarshal([]byte(written.text), &view.Sample) // its types have been checked
	return view
}

func viewFaults(written *value) []fault { return faults(written, reflect.TypeFor[sample.Sample]()) }

// sampleFaults is for a view whose keys and types are right.
func sampleFaults(written *value) []fault {
	view := viewOf(written)
	err := checkViewName(view.Name)
	if err == nil {
		err = view.Sample.Check()
	}
	if err == nil {
		return nil
	}
	problem := diag.Usagef("%v", err)
	if told := diag.In(err); told != nil {
		problem = diag.Usagef("%s", told[0].Message).Hintf("%s", told[0].Hint)
	}
	problem.Message = "view " + written.keyText + ": " + problem.Message
	return []fault{{written.keyAt, written.keyText, problem}}
}

func checkViewName(name string) error {
	switch {
	case strings.TrimSpace(name) == "":
		return diag.Usagef("a view needs a name")
	case strings.ContainsFunc(name, unicode.IsControl):
		return diag.Usagef("a view's name cannot hold a line break or another control character")
	}
	return checkText("a view's name", name, maxViewName)
}

// SetView works out the change that saves a view, or deletes it for nil.
func SetView(files fs.FS, address, name string, s *sample.Sample) ([]Change, error) {
	if err := checkAddress(address); err != nil {
		return nil, err
	}
	var member *value
	if s != nil {
		if err := checkViewName(name); err != nil {
			return nil, err
		} else if err := s.Check(); err != nil {
			return nil, err
		}
		member = newValue(s)
	}
	return edit(files, viewsFile, member, outputs, address, name)
}
