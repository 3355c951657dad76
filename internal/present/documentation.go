package present

import (
	"io/fs"
	"strings"
)

// maxDescription is in characters.
const maxDescription = 20_000

// Documentation describes an output and its columns.
type Documentation struct {
	Description string            `json:"description,omitempty"`
	Columns     map[string]string `json:"columns,omitempty"`
}

// Of is the description of a column, whose name may be in any letter case.
func (d Documentation) Of(column string) string {
	for name, text := range d.Columns {
		if strings.EqualFold(name, column) {
			return text
		}
	}
	return ""
}

// Manual is documentation.json. The zero Manual is empty.
type Manual struct{ entries }

// ReadDocumentation reads the file as it will be once the moves, by their definition's path, are saved.
func ReadDocumentation(files fs.FS, moves map[string]Moves) (Manual, error) {
	read, err := readEntries(files, documentationFile, moves)
	return Manual{read}, err
}

// At is what is said of an output. It leaves out whatever is not text.
func (m Manual) At(address string) Documentation {
	d := Documentation{Columns: map[string]string{}}
	for _, description := range named(m.at(address), "description") {
		d.Description = description.string()
	}
	for _, column := range latest(m.at(address, "columns")) {
		if text := column.string(); text != "" {
			d.Columns[column.key] = text
		}
	}
	return d
}

// SetDescription works out the change that describes a column or, for "", the output. Blank text deletes.
func SetDescription(files fs.FS, address, column, text string) ([]Change, error) {
	if err := checkAddress(address); err != nil {
		return nil, err
	} else if err := checkText("a column's name", column, maxName); err != nil {
		return nil, err
	} else if err := checkText("a description", text, maxDescription); err != nil {
		return nil, err
	}
	var member *value
	if strings.TrimSpace(text) != "" {
		member = newValue(text)
	}
	if column == "" {
		return edit(files, documentationFile, member, outputs, address, "description")
	}
	return edit(files, documentationFile, member, outputs, address, "columns", column)
}
