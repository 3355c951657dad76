package folder

import (
	"path"
	"slices"

	"penstock/internal/present"
	"penstock/internal/project"
	"penstock/internal/yamldoc"
)

// Read returns a definition. One that does not exist has only its Path.
func (f *Folder) Read(path string) (file File, err error) {
	if err := checkDefinition(path); err != nil {
		return File{}, err
	}
	err = f.reading(func(t tree) error {
		file, err = t.readDefinition(path)
		return err
	})
	return file, err
}

// Save replaces a definition all at once, if it still has the version base. An empty base makes a
// new one. The error is a *Conflict if the file differs, or if another file has taken a new one's name.
// Views, descriptions and charts follow its nodes, by the given moves and by those that the text shows.
func (f *Folder) Save(path, text, base string, moves present.Moves) (File, error) {
	if err := checkDefinition(path); err != nil {
		return File{}, err
	}
	saved, err := textFile(path, text, yamldoc.MaxSize)
	if err != nil {
		return File{}, err
	}
	err = f.writing(func(t tree) error {
		current, err := t.readDefinition(path)
		switch {
		case err != nil:
			return err
		case current.Version == saved.Version && current.Version != base:
			// This may be the same save again, and a second swap would undo the first.
			moves = moves.Repeatable(text)
		case current.Version != base:
			return &Conflict{current}
		case current.Version == "":
			if err := t.checkNew(path); err != nil {
				return err
			}
		}
		changes, err := present.Carry(linked{t}, path, moves.With(current.Text, text))
		if err != nil {
			return err
		} else if current.Version != saved.Version {
			changes = slices.Insert(changes, 0, present.Change{Path: path, Text: text})
		}
		return t.write(changes)
	})
	if err != nil {
		return File{}, err
	}
	return saved, nil
}

func (t tree) checkNew(file string) error {
	if err := checkName(file); err != nil {
		return err
	}
	other, err := t.namesake(file)
	if err != nil || other == "" {
		return err
	}
	current, err := t.readDefinition(other)
	if err != nil {
		current = File{Path: other} // the name is taken, whatever the file holds
	}
	return &Conflict{current}
}

// Remove deletes a definition, if it still has the version base or is gone already. The positions, views,
// descriptions and charts of its nodes go too. Of a link, it deletes only the link.
func (f *Folder) Remove(path, base string) error {
	if err := checkDefinition(path); err != nil {
		return err
	} else if path == project.File {
		return forbiddenf("%s cannot be removed", path).Hintf("it is what makes the folder a project")
	}
	return f.writing(func(t tree) error {
		current, err := t.readDefinition(path)
		switch {
		case err != nil:
			return err
		case current.Version == "":
		case current.Version != base:
			return &Conflict{current}
		default:
			if err := t.unlink(path); err != nil {
				return err
			}
		}
		if other, err := t.namesake(path); err != nil || other != "" || !hasCanvas(path) {
			return err
		}
		changes, err := present.Forget(linked{t}, path)
		if err != nil {
			return err
		}
		return t.write(changes)
	})
}

func (t tree) unlink(file string) error {
	dir, err := t.resolve(path.Dir(file))
	if err != nil {
		return err
	}
	return t.erase(path.Join(dir, path.Base(file)))
}

func (t tree) erase(target string) error {
	if err := t.Remove(target); err != nil {
		return err
	}
	return t.sync(path.Dir(target))
}
