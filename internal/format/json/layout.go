package json

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"penstock/internal/tabular"
)

const (
	wholeValues   = "." // the `records` option that looks for no envelope
	maxCandidates = 10
)

var linesExtension = regexp.MustCompile(`(?i)\.(ndjson|jsonl)(\.gz|\.zst)?$`)

// layout says where a file's records are.
type layout struct {
	path   string // from each top-level value, with a dot before every key
	spread bool   // an array at the path is not a record, but holds them
}

// outline is what the start of a file shows.
type outline struct {
	first      byte
	alone      bool     // the file is one value
	pages      bool     // it starts with an array of objects
	candidates []string // the paths from its first object to arrays of objects
}

// findLayouts decides on an envelope for all files at once, since the last page of an API is often
// empty, and a file of NDJSON may have a single line.
func findLayouts(ctx context.Context, files []*file) error {
	var enveloped []*file
	var first *file // with a candidate
	var all outline
	mayHaveEnvelope := true
	for _, f := range files {
		if f.path = parsePath(f.Options.Records); f.path != "" {
			f.spread = true
			continue
		}
		o, err := f.outline(ctx)
		if err != nil {
			return err
		}
		f.spread = o.first == '[' && (o.alone || o.pages)
		if o.first == '{' {
			mayHaveEnvelope = mayHaveEnvelope && o.alone && f.Options.Records == "" && !linesExtension.MatchString(f.Path)
			enveloped = append(enveloped, f)
			if all.addCandidates(o.candidates...); first == nil && o.candidates != nil {
				first = f
			}
		}
	}
	if !mayHaveEnvelope || first == nil {
		return nil
	}
	if len(all.candidates) > 1 {
		return first.place(0).fault(all.recordsHint(), "the file has several arrays of objects, and any of them may hold the rows")
	}
	for _, f := range enveloped {
		f.layout = layout{path: all.candidates[0], spread: true}
	}
	first.notes = append(first.notes, tabular.Note{Message: fmt.Sprintf(
		"read the rows from the array %q and left out the keys around it; set `records` to %q to read the whole object as one row",
		showPath(first.path), wholeValues)})
	return nil
}

func (f *file) outline(ctx context.Context) (o outline, err error) {
	err = f.scan(ctx, nil, func(s *scanner) {
		if o.first = s.peek(); o.first == '{' {
			o.explore(s, "")
			o.alone = !s.more()
			return
		}
		for count, empty := 1, true; empty && s.peek() == '['; count++ {
			for range s.items(']') {
				if o.pages, empty = s.peek() == '{', false; o.pages {
					return
				}
				s.skip()
			}
			o.alone = !s.more() && (count == 1 || empty)
		}
	})
	return o, err
}

func (o *outline) explore(s *scanner, path string) {
	switch s.peek() {
	case '{':
		for range s.items('}') {
			o.explore(s, path+"."+string(s.readKey()))
		}
	case '[':
		for range s.items(']') {
			if s.peek() == '{' {
				o.addCandidates(path)
			}
			s.skip()
		}
	default:
		s.skip()
	}
}

func (o *outline) addCandidates(paths ...string) {
	for _, path := range paths {
		if len(o.candidates) < maxCandidates && !slices.Contains(o.candidates, path) {
			o.candidates = append(o.candidates, path)
		}
	}
}

func (o *outline) recordsHint() string {
	choices := "the path of the array of rows, such as data.items"
	if len(o.candidates) > 0 {
		shown := make([]string, len(o.candidates))
		for i, path := range o.candidates {
			shown[i] = showPath(path)
		}
		choices = strings.Join(shown, " or ")
	}
	return fmt.Sprintf("set `records` under `options:` to %s, or to %q to read each whole object as one row", choices, wholeValues)
}

// parsePath also takes the spellings of JSONPath and jq, such as $.data.items[*].
func parsePath(option string) string {
	option = strings.TrimSuffix(strings.TrimSuffix(option, "[*]"), "[]")
	switch {
	case option == "", option == wholeValues, option == "$":
		return ""
	case strings.HasPrefix(option, "$."):
		return option[1:]
	}
	return "." + strings.TrimPrefix(option, ".")
}

// showPath gives the option that stands for a path.
func showPath(path string) string {
	switch {
	case path == "":
		return wholeValues
	case parsePath(path[1:]) == path:
		return path[1:]
	}
	return "$" + path + "[*]"
}
