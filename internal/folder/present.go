package folder

import (
	"io/fs"
	"os"

	"golang.org/x/sys/unix"

	"penstock/internal/chart"
	"penstock/internal/diag"
	"penstock/internal/present"
	"penstock/internal/sample"
	"penstock/internal/view"
)

// Point is the place of a node on the canvas.
type Point = present.Point

func hasCanvas(file string) bool { return section(file) == pipes || section(file) == templates }

// Layout returns the positions of a definition's nodes. The map is empty if it has none.
func (f *Folder) Layout(path string) (positions map[string]Point, err error) {
	if err := checkDefinition(path); err != nil {
		return nil, err
	} else if !hasCanvas(path) {
		return map[string]Point{}, nil
	}
	err = f.reading(func(t tree) error {
		positions, err = present.ReadLayout(linked{t}, path)
		return err
	})
	return positions, err
}

// SaveLayout replaces the positions of one pipe or template, and keeps all else in the file.
func (f *Folder) SaveLayout(path string, positions map[string]Point) error {
	if err := checkDefinition(path); err != nil {
		return err
	} else if !hasCanvas(path) {
		return diag.Usagef("%s has no canvas", path).Hintf("only pipes and templates do")
	}
	return f.change(func(files fs.FS) ([]present.Change, error) { return present.SetLayout(files, path, positions) })
}

// SaveView saves a sample of an output, in the place of any with that name in any letter case. A nil one deletes.
func (f *Folder) SaveView(address, name string, s *sample.Sample) error {
	return f.change(func(files fs.FS) ([]present.Change, error) { return present.SetView(files, address, name, s) })
}

// SaveChart saves a chart of an output, in the place of any with that name in any letter case. A nil one deletes.
func (f *Folder) SaveChart(address, name string, c *chart.Chart) error {
	return f.change(func(files fs.FS) ([]present.Change, error) { return present.SetChart(files, address, name, c) })
}

// Shelve saves a view of the Viewer, in the place of any that is there and has the same source. A nil one deletes.
func (f *Folder) Shelve(shelf present.Shelf, v *view.View) error {
	return f.change(func(files fs.FS) ([]present.Change, error) { return present.SetSaved(files, shelf, v) })
}

// Reshelve moves a view of the Viewer to a place that is free.
func (f *Folder) Reshelve(from, to present.Shelf) error {
	return f.change(func(files fs.FS) ([]present.Change, error) { return present.MoveSaved(files, from, to) })
}

// Describe saves the description of a column or, for "", of the output itself. Blank text deletes.
func (f *Folder) Describe(address, column, text string) error {
	return f.change(func(files fs.FS) ([]present.Change, error) {
		return present.SetDescription(files, address, column, text)
	})
}

// CopyEntries gives a definition the views, charts and descriptions of another, whose unsaved moves they follow.
func (f *Folder) CopyEntries(from, to string, moves present.Moves) error {
	return f.change(func(files fs.FS) ([]present.Change, error) { return present.Copy(files, from, to, moves) })
}

// change reads and writes under one lock, so that two editors never undo each other.
func (f *Folder) change(workOut func(fs.FS) ([]present.Change, error)) error {
	return f.writing(func(t tree) error {
		changes, err := workOut(linked{t})
		if err != nil {
			return err
		}
		return t.write(changes)
	})
}

// linked reads the files that a write would replace.
type linked struct{ tree tree }

func (l linked) Open(file string) (fs.File, error) {
	target, err := l.tree.resolve(file)
	if err != nil {
		return nil, err
	}
	return l.tree.OpenFile(target, os.O_RDONLY|unix.O_NONBLOCK, 0) // or a named pipe would hold the lock for ever
}
