package present

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// leaves lists every scalar and empty collection with its path, but for those at or above a member.
// It reads tokens on its own, so that it sees repeated keys and owes nothing to the code under test.
func leaves(t *testing.T, text string, member []string) (found []string) {
	decoder := json.NewDecoder(strings.NewReader(strings.TrimPrefix(text, "\ufeff")))
	decoder.UseNumber()
	var walk func(path []string)
	walk = func(path []string) {
		token, err := decoder.Token()
		must(t, err)
		_, nests := token.(json.Delim)
		if shared := min(len(path), len(member)); (!nests || !decoder.More()) && !slices.EqualFunc(path[:shared], member[:shared], strings.EqualFold) {
			found = append(found, fmt.Sprintf("%q %T %v", path, token, token))
		}
		for i := 0; nests && decoder.More(); i++ {
			var key any = i
			if token == json.Delim('{') {
				key, err = decoder.Token()
			}
			walk(append(slices.Clip(path), fmt.Sprint(key)))
		}
		if nests {
			must(t, err, errorOf(decoder.Token()))
		}
	}
	if decoder.More() {
		walk(nil)
	}
	slices.Sort(found)
	return found
}

func FuzzAChangeKeepsAllOtherMembers(f *testing.F) {
	f.Add(`{"outputs": {"a.b": {"columns": {"x": "old", "y": 1e999}, "z": [{}, null]}, "A.B": {"columns": {"X": 1}}}, "v": {}}`, "a.b", "x", "new")
	f.Add("\ufeff{\"outputs\": null,\r\n\"outputs\": {\"a.b\": {\"columns\": {\"x\": \"\"}}, \"\\ud800\": 0.10}}", "a.b", "x", "")
	f.Add("", "source:é", "\"", "<,\n>")
	f.Fuzz(func(t *testing.T, text, address, column, description string) {
		d := newDisk(t, documentationFile, text, viewsFile, text)
		_ = Check(d) // it must not panic
		changes, err := SetDescription(d, address, column, description)
		if err != nil || column == "" || changes == nil || !json.Valid([]byte(strings.TrimPrefix(text, "\ufeff"))) && text != "" {
			return
		}
		d.apply(changes, nil)
		member := []string{outputs, address, "columns", column}
		same(t, leaves(t, d.text(documentationFile), member), leaves(t, text, member))
		if manual, err := ReadDocumentation(d, nil); err == nil && strings.TrimSpace(description) != "" {
			same(t, manual.At(address).Of(column), description)
		}
	})
}
