package present

import (
	"io/fs"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/view"
)

var savedKind = kind[view.View]{"view", viewsFile}

// Saved is a view of the Viewer.
type Saved struct {
	Shelf
	View view.View `json:"view"`
	// Problem tells why it cannot be opened. The view then has at most its source.
	Problem string `json:"problem,omitempty"`
}

// ReadSaved lists the Viewer's views by folder, and then by name.
func ReadSaved(files fs.FS) ([]Saved, error) {
	s, err := openShelves(files)
	if err != nil {
		return nil, err
	}
	// A merge can leave one folder under several keys.
	held := map[string][]*value{}
	for _, folder := range s.root.members(folders) {
		key := strings.ToLower(folder.key)
		held[key] = append(held[key], folder.members()...)
	}
	saved := []Saved{}
	for _, folder := range byName(s.root.members(folders)) {
		for _, written := range byName(held[strings.ToLower(folder.key)]) {
			v, found := savedKind.read(written)
			v.Source = sourceOf(written)
			saved = append(saved, Saved{Shelf{folder.key, written.key}, v, s.tell(found)})
		}
	}
	return saved, nil
}

// sourceOf can be read even in a broken view. It is empty if there is no view, or no such text.
func sourceOf(written *value) string {
	if written == nil || written.find("source") == nil {
		return ""
	}
	return last(written.find("source")).string()
}

// SetSaved works out the change that saves a view of the Viewer, or deletes it for nil.
// It replaces only a view of the same source.
func SetSaved(files fs.FS, shelf Shelf, v *view.View) ([]Change, error) {
	shelf = shelf.tidy()
	member, err := savedKind.write(shelf.Name, v)
	if err != nil {
		return nil, err
	}
	s, err := openShelves(files)
	if err != nil {
		return nil, err
	}
	if v != nil {
		if err := checkFolder(shelf.Folder); err != nil {
			return nil, err
		} else if source := sourceOf(s.at(shelf)); source != "" && !strings.EqualFold(source, v.Source) {
			return nil, diag.Usagef("the name %q is taken %s by a view of another source, %q", shelf.Name, shelf.where(), source).
				Hintf("choose another name or folder, or delete that view first")
		}
	}
	if err := s.set(shelf, member); err != nil {
		return nil, err
	}
	return s.changes()
}

// MoveSaved works out the change that takes a view, just as it is written, to a free place.
// A move that changes only the letter case of the folder does so for all the views in it.
func MoveSaved(files fs.FS, from, to Shelf) ([]Change, error) {
	from, to = from.tidy(), to.tidy()
	if err := savedKind.checkName(to.Name); err != nil {
		return nil, err
	} else if err := checkFolder(to.Folder); err != nil {
		return nil, err
	}
	s, err := openShelves(files)
	if err != nil {
		return nil, err
	}
	written := s.at(from)
	if written == nil {
		return nil, diag.Usagef("there is no view named %q %s", from.Name, from.where()).Hintf("it may have been moved or deleted meanwhile")
	} else if there := s.at(to); there != nil && there != written {
		return nil, diag.Usagef("the name %q is taken %s", there.key, to.where()).Hintf("choose another name or folder")
	}
	if err := s.set(from, nil); err != nil {
		return nil, err
	} else if err := s.set(to, written); err != nil {
		return nil, err
	}
	if from.Folder != to.Folder && strings.EqualFold(from.Folder, to.Folder) {
		for _, folder := range named(s.root.members(folders), to.Folder) {
			folder.under(to.Folder)
		}
	}
	return s.changes()
}
