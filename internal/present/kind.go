package present

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"penstock/internal/diag"
)

// maxTitle is the longest name of a view or a chart, in characters.
const maxTitle = 200

// kind is a sort of thing that is saved under a name.
type kind[T interface{ Check() error }] struct{ noun, file string }

// read gives nothing of a thing with any fault, since one with a misspelt key would show other rows than its name promises.
func (k kind[T]) read(written *value) (none T, found []fault) {
	if found = faults(written, reflect.TypeFor[T]()); found != nil {
		return none, found
	}
	var thing T
	_ = json.Unmarshal([]byte(written.text), &thing) // its types have been checked
	if err := cmp.Or(k.checkName(written.key), thing.Check()); err != nil {
		return none, []fault{faultOf(k.noun, written, err)}
	}
	return thing, nil
}

func (k kind[T]) checkName(name string) error {
	if strings.TrimSpace(name) == "" {
		return diag.Usagef("a %s needs a name", k.noun)
	}
	return checkLine("a "+k.noun+"'s name", name, maxTitle)
}

// write refuses what read would, and what would spoil the whole file. It gives nil for nil.
func (k kind[T]) write(name string, thing *T) (*value, error) {
	if thing == nil {
		return nil, nil
	} else if err := cmp.Or(k.checkName(name), (*thing).Check()); err != nil {
		return nil, err
	}
	text := newValue(thing).text
	if !utf8.ValidString(text) || !json.Valid([]byte(text)) {
		return nil, diag.Usagef("a %s must be valid JSON, in UTF-8", k.noun)
	}
	written := parseValid(text)
	if found := faults(written, reflect.TypeFor[T]()); found != nil {
		return nil, found[0].Diagnostic
	}
	return written, nil
}

// set works out the change that saves an output's thing, or deletes it for nil.
func (k kind[T]) set(files fs.FS, address, name string, thing *T) ([]Change, error) {
	if err := checkAddress(address); err != nil {
		return nil, err
	}
	member, err := k.write(name, thing)
	if err != nil {
		return nil, err
	}
	return edit(files, k.file, member, outputs, address, name)
}

// faultsIn finds those of the things in some outputs or folders.
func (k kind[T]) faultsIn(holders []*value) (found []fault) {
	for _, holder := range holders {
		for _, written := range holder.members() {
			_, more := k.read(written)
			found = append(found, more...)
		}
	}
	return found
}

// byName sorts the members that count.
func byName(members []*value) []*value {
	return slices.SortedFunc(slices.Values(latest(members)), byKey)
}

func checkLine(what, text string, limit int) error {
	if strings.ContainsFunc(text, unicode.IsControl) {
		return diag.Usagef("%s cannot hold a line break or another control character", what)
	}
	return checkText(what, text, limit)
}
