package workspace

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"penstock/internal/schema"
)

const editorSettings = ".vscode/settings.json"

// WriteSchemas puts the JSON Schemas in the project, where text editors find them. It replaces older
// schemas, but never an editor's settings. It lists what it wrote.
func WriteSchemas(root string) (written []string, err error) {
	write := func(file string, content any) {
		encoded, _ := json.MarshalIndent(content, "", "  ") // plain maps and lists always encode
		path := filepath.Join(root, file)
		written, err = append(written, file), errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, append(encoded, '\n'), 0o666))
	}
	patterns := map[string]string{}
	for _, file := range schema.Files() {
		path := ".schemas/" + file.Name + ".json"
		write(path, file.Schema())
		patterns["./"+path] = file.Pattern
	}
	if _, missing := os.Lstat(filepath.Join(root, editorSettings)); errors.Is(missing, fs.ErrNotExist) {
		write(editorSettings, map[string]any{"yaml.schemas": patterns})
	}
	return written, err
}
