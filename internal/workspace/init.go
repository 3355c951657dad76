package workspace

import (
	"embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/project"
)

//go:embed starter
var starter embed.FS

var plainName = regexp.MustCompile(`^\w[\w-]*$`)

// Init writes a small working project into dir, and lists its files. It overwrites nothing.
func Init(dir string) ([]string, error) {
	root, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	var files []string
	contents := map[string][]byte{}
	err = fs.WalkDir(starter, "starter", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		file := strings.TrimPrefix(path, "starter/")
		if _, err := os.Lstat(filepath.Join(root, file)); !errors.Is(err, fs.ErrNotExist) {
			return diag.Usagef("%s exists already", filepath.Join(dir, file)).Hintf("name a new folder, as in `penstock init shop`")
		}
		files = append(files, file)
		contents[file], err = starter.ReadFile(path)
		return err
	})
	if err != nil {
		return nil, err
	}
	contents[project.File] = []byte(strings.Replace(string(contents[project.File]), "name: starter", "name: "+yamlName(filepath.Base(root)), 1))
	for _, file := range files {
		path := filepath.Join(root, file)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, contents[file], 0o666)); err != nil {
			return nil, err
		}
	}
	_, err = WriteSchemas(root)
	return files, err
}
