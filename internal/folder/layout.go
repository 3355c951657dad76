package folder

import (
	"bytes"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"

	"penstock/internal/diag"
)

const (
	layoutFile = "layout.json"
	maxLayout  = 64 << 20
)

// Point is the place of a node on the canvas.
type Point struct {
	X int `json:"x"`
	Y int `json:"y"`
}

// object is a JSON object whose values are kept as they were written.
type object map[string]json.RawMessage

func hasCanvas(file string) bool { return section(file) == pipes || section(file) == templates }

// Layout returns the positions of a definition's nodes. The map is empty if it has none.
func (f *Folder) Layout(path string) (map[string]Point, error) {
	if err := checkDefinition(path); err != nil {
		return nil, err
	}
	positions := map[string]Point{}
	if !hasCanvas(path) {
		return positions, nil
	}
	err := f.reading(func(t tree) error {
		_, _, canvases, err := t.readLayout(section(path))
		if err != nil || canvases[stem(path)] == nil {
			return err
		}
		var pairs map[string][2]float64
		if err := json.Unmarshal(canvases[stem(path)], &pairs); err != nil {
			return brokenLayout(err)
		}
		for node, pair := range pairs {
			positions[node] = Point{int(math.Round(pair[0])), int(math.Round(pair[1]))}
		}
		return nil
	})
	return positions, err
}

// SaveLayout replaces the positions of one pipe or template, and keeps all else in the file.
func (f *Folder) SaveLayout(path string, positions map[string]Point) error {
	if err := checkDefinition(path); err != nil {
		return err
	} else if !hasCanvas(path) {
		return diag.Usagef("%s has no canvas", path).Hintf("only pipes and templates do")
	}
	return f.writing(func(t tree) error { return t.saveLayout(path, positions) })
}

func (t tree) readLayout(key string) (text string, whole, canvases object, err error) {
	file, err := t.read(layoutFile, maxLayout)
	if err != nil {
		return "", nil, nil, err
	}
	if whole, err = parseObject([]byte(strings.TrimPrefix(file.Text, "\ufeff"))); err == nil {
		canvases, err = parseObject(whole[key])
	}
	return file.Text, whole, canvases, err
}

func parseObject(text []byte) (object, error) {
	var parsed object
	if len(bytes.TrimSpace(text)) > 0 {
		if err := json.Unmarshal(text, &parsed); err != nil {
			return nil, brokenLayout(err)
		}
	}
	if parsed == nil {
		return object{}, nil
	}
	return parsed, nil
}

func brokenLayout(cause error) error {
	return diag.Span{File: layoutFile}.Errorf(diag.File, "the positions of nodes cannot be read: %v", cause).
		Hintf("if it holds a merge conflict, resolve it; removing the file loses only positions")
}

func (t tree) saveLayout(file string, positions map[string]Point) error {
	key, name := section(file), stem(file)
	old, whole, canvases, err := t.readLayout(key)
	if err != nil || (len(positions) == 0 && canvases[name] == nil) {
		return err
	}
	nodes := object{}
	for node, point := range positions {
		nodes[node] = json.RawMessage("[" + spell(point.X) + ", " + spell(point.Y) + "]")
	}
	canvases.put(name, nodes, 2)
	whole.put(key, canvases, 1)
	if text := whole.format(0) + "\n"; text != old {
		return t.write(layoutFile, text)
	}
	return nil
}

// put sets a member to an object at the given depth, or drops it if that is empty.
func (o object) put(key string, value object, depth int) {
	if o[key] = json.RawMessage(value.format(depth)); len(value) == 0 {
		delete(o, key)
	}
}

// format gives each member a line, in order, so that moving a node changes one line.
func (o object) format(depth int) string {
	if len(o) == 0 {
		return "{}"
	}
	indent := "\n" + strings.Repeat("  ", depth)
	var members []string
	for _, key := range slices.Sorted(maps.Keys(o)) {
		members = append(members, indent+"  "+spell(key)+": "+string(o[key]))
	}
	return "{" + strings.Join(members, ",") + indent + "}"
}

func spell[T string | int](value T) string {
	encoded, _ := json.Marshal(value) // text and numbers always encode
	return string(encoded)
}
