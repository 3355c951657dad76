package folder

import (
	"path"

	"penstock/internal/diag"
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
func (f *Folder) Save(path, text, base string) (File, error) {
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
		case err != nil || current.Version == saved.Version:
			return err
		case current.Version != base:
			return &Conflict{current}
		case current.Version == "":
			if err := t.checkNew(path); err != nil {
				return err
			}
		}
		return t.write(path, text)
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

// Remove deletes a definition and its layout, if it still has the version base or is gone already.
// Of a link, it deletes only the link.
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
		// A layout that does not parse stays as it is. Positions of a pipe that is gone do no harm.
		if err := t.saveLayout(path, nil); diag.In(err) == nil {
			return err
		}
		return nil
	})
}

func (t tree) unlink(file string) error {
	dir, err := t.resolve(path.Dir(file))
	if err != nil {
		return err
	}
	if err := t.Remove(path.Join(dir, path.Base(file))); err != nil {
		return err
	}
	return t.sync(dir)
}
