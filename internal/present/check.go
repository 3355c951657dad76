package present

import (
	"io/fs"
	"reflect"
	"slices"

	"penstock/internal/diag"
)

// shape is that of a file whose addresses each hold an Entry.
type shape[Entry any] struct {
	Outputs map[string]Entry `json:"outputs"`
}

// viewsShape is that of views.json. Each view is left to its kind.
type viewsShape struct {
	Outputs map[string]map[string]any `json:"outputs"`
	Folders map[string]map[string]any `json:"folders"`
}

// addressed are the files that hold entries by address.
var addressed = map[string]struct {
	faults func(*file) []fault
	// depth is how many levels of an entry hold things that stand on their own.
	depth int
}{
	viewsFile:         {viewsFaults, 1},
	documentationFile: {documentationFaults, 2},
	chartsFile:        {chartsFaults, 1},
}

func viewsFaults(f *file) []fault {
	s := shelvesOf(f)
	return slices.Concat(faults(f.root, reflect.TypeFor[viewsShape]()), sampleKind.faultsIn(f.root.members(outputs)), s.faults())
}

func documentationFaults(f *file) []fault {
	return faults(f.root, reflect.TypeFor[shape[Documentation]]())
}

func chartsFaults(f *file) []fault {
	return append(faults(f.root, reflect.TypeFor[shape[map[string]any]]()), chartKind.faultsIn(f.root.members(outputs))...)
}

// Check finds the problems of the files that hold entries by address. An address may name nothing.
func Check(files fs.FS) (problems diag.List) {
	for path, each := range addressed {
		switch f, err := open(files, path); {
		case err == nil:
			problems = append(problems, f.place(each.faults(f)...)...)
		case diag.In(err) != nil:
			problems = append(problems, diag.In(err)...)
		default:
			problems = append(problems, diag.Span{File: path}.Errorf(diag.File, "%v", err))
		}
	}
	return problems.Sorted()
}
