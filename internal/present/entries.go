package present

import (
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"penstock/internal/diag"
)

// maxName is the longest address or column name, in characters.
const maxName = 2000

// entries is a file that holds entries by address.
type entries struct{ file *file }

func openEntries(files fs.FS, path string) (*file, error) {
	f, err := open(files, path)
	if err == nil {
		err = f.wantObjects(f.root.find(outputs)...)
	}
	return f, err
}

func readEntries(files fs.FS, path string, moves map[string]Moves) (entries, error) {
	f, err := openEntries(files, path)
	if err != nil {
		return entries{}, err
	}
	for _, definition := range slices.Sorted(maps.Keys(moves)) {
		f.move(owner(definition), moves[definition].lookUp())
	}
	return entries{f}, nil
}

// at lists the members of an entry, or of an object in it.
func (e entries) at(path ...string) []*value {
	if e.file == nil {
		return nil
	}
	return e.file.root.members(append([]string{outputs}, path...)...)
}

// locate gives a definition's folder and its name.
func locate(definition string) (section, name string) {
	section, _, _ = strings.Cut(definition, "/")
	return section, strings.TrimSuffix(path.Base(definition), path.Ext(definition))
}

// owner is what the addresses of a definition's nodes have before their first dot, or "" if it has no nodes.
func owner(definition string) string {
	switch section, name := locate(definition); {
	case strings.ContainsAny(name, ".:"): // the loader refuses it, and it could pass for another
		return ""
	case section == "pipes":
		return name
	case section == "templates":
		return "template:" + name
	}
	return ""
}

var addressForm = regexp.MustCompile(`(?is)^((source|table):.+|(template:)?[^.:]+(\.[^.]+)+)$`)

func checkAddress(address string) error {
	if !addressForm.MatchString(address) {
		return diag.Usagef("%q is not the address of an output", address).
			Hintf("write PIPE.NODE, PIPE.NODE.OUTPUT, template:NAME.NODE, source:NAME or table:NAME")
	}
	return checkText("an address", address, maxName)
}

func checkText(what, text string, limit int) error {
	switch {
	case !utf8.ValidString(text):
		return diag.Usagef("%s must be UTF-8", what)
	case utf8.RuneCountInString(text) > limit:
		return diag.Usagef("%s cannot be longer than %s", what, diag.Count(limit, "character"))
	}
	return nil
}
