package present

import (
	"encoding/json"
	"io/fs"
	"maps"
	"math"
	"slices"
)

// Point is the place of a node on the canvas.
type Point struct {
	X int `json:"x"`
	Y int `json:"y"`
}

// ReadLayout returns the positions of a definition's nodes. The map is empty if it has none.
func ReadLayout(files fs.FS, definition string) (map[string]Point, error) {
	section, name := locate(definition)
	f, err := open(files, layoutFile)
	if err == nil {
		err = f.wantObjects(append(f.root.find(section), named(f.root.members(section), name)...)...)
	}
	if err != nil {
		return nil, err
	}
	positions := map[string]Point{}
	for _, node := range f.root.members(section, name) {
		var pair [2]float64
		if json.Unmarshal([]byte(node.text), &pair) != nil {
			return nil, f.place(mismatch(node, "a position, as in [40, 120]"))
		}
		positions[node.key] = Point{int(math.Round(pair[0])), int(math.Round(pair[1]))}
	}
	return positions, nil
}

// SetLayout works out the change that replaces the positions of one pipe or template.
func SetLayout(files fs.FS, definition string, positions map[string]Point) ([]Change, error) {
	var nodes []*value
	for _, node := range slices.Sorted(maps.Keys(positions)) {
		nodes = append(nodes, newValue([]int{positions[node].X, positions[node].Y}).under(node))
	}
	var canvas *value
	if nodes != nil {
		canvas = newObject(nodes...)
	}
	section, name := locate(definition)
	return edit(files, layoutFile, canvas, section, name)
}
