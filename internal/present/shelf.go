package present

import (
	"io/fs"
	"slices"
	"strconv"
	"strings"
)

const (
	// folders is the key above the Viewer's views, in views.json.
	folders = "folders"
	// maxFolder is the longest path of a folder, in characters.
	maxFolder = 500
)

// Shelf is where a view of the Viewer is saved. The folder is a path with slashes, or empty.
type Shelf struct {
	Folder string `json:"folder"`
	Name   string `json:"name"`
}

func (s Shelf) tidy() Shelf { return Shelf{tidyFolder(s.Folder), strings.TrimSpace(s.Name)} }

// where ends a sentence about a view.
func (s Shelf) where() string {
	if s.Folder == "" {
		return "at the top level"
	}
	return "in folder " + strconv.Quote(s.Folder)
}

// tidyFolder drops stray slashes, and the blanks around each part.
func tidyFolder(folder string) string {
	parts := strings.Split(folder, "/")
	for i, part := range parts {
		parts[i] = strings.TrimSpace(part)
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "/")
}

func checkFolder(folder string) error { return checkLine("a folder's path", folder, maxFolder) }

// shelves is the part of views.json that holds the Viewer's views.
type shelves struct{ *file }

// shelvesOf makes keys that were typed by hand match in their tidy form. They are still written as they were.
func shelvesOf(f *file) shelves {
	for _, folder := range f.root.members(folders) {
		folder.key = tidyFolder(folder.key)
		for _, written := range folder.members() {
			written.key = strings.TrimSpace(written.key)
		}
	}
	return shelves{f}
}

func openShelves(files fs.FS) (shelves, error) {
	f, err := open(files, viewsFile)
	if err == nil {
		err = f.wantObjects(f.root.find(folders)...)
	}
	return shelvesOf(f), err
}

// at is nil for a place that is free.
func (s shelves) at(shelf Shelf) *value {
	return last(named(s.root.members(folders, shelf.Folder), shelf.Name))
}

// set fills a place, or empties it for nil.
func (s shelves) set(shelf Shelf, member *value) error {
	return s.put(s.root, member, folders, shelf.Folder, shelf.Name)
}

func (s shelves) faults() []fault {
	all := s.root.members(folders)
	found := savedKind.faultsIn(all)
	for _, folder := range all {
		if err := checkFolder(folder.key); err != nil {
			found = append(found, faultOf("folder", folder, err))
		}
	}
	return found
}
