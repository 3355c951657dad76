package detach

import (
	"slices"

	"penstock/internal/diag"
	"penstock/internal/node"
	"penstock/internal/project"
	"penstock/internal/spec"
	"penstock/internal/yamldoc"
)

// slot is a scalar of a node that may hold Jinja, or name a table.
type slot struct {
	path yamldoc.Path
	text diag.Text
	kind spec.Type
	room room
}

// room tells how many values may stand in a slot's place.
type room int

const (
	forOne      room = iota // a map's key or value
	forOptional             // a record's field
	forList                 // a scalar that stands for a list
	forItems                // an item of a list
)

func bodyOf(pipe *project.Pipe, index int) yamldoc.Path {
	return nodes.To(index, pipe.Nodes[index].Name.Value)
}

// section is the node's own key that the slot lies under: its kind, "from" or "tests".
func (s slot) section() any { return s.path[3] }

// key is the last step to the slot.
func (s slot) key() any { return s.path[len(s.path)-1] }

func (s slot) isSQL() bool {
	return slices.Contains([]spec.Type{spec.Query, spec.Expression, spec.Aggregate, spec.Window}, s.kind)
}

// holds reports whether a text was made from the slot's.
func (s slot) holds(text diag.Text) bool {
	own, _, _ := s.text.Origin()
	other, _, _ := text.Origin()
	return own == other
}

// slotsOf lists those of a valid node, in the order written.
func slotsOf(pipe *project.Pipe, index int) []slot {
	return slotsIn(node.Shape, pipe.Nodes[index].Body, bodyOf(pipe, index), forOptional)
}

func slotsIn(field *spec.Field, v yamldoc.Value, at yamldoc.Path, space room) (slots []slot) {
	r := &yamldoc.Reader{}
	item := field.Of
	if field.Type == spec.Any {
		item, space = field, max(space, forList)
	}
	switch {
	case !v.Given() || field.Type == spec.Text:
	case field.Type == spec.Record && !v.IsMap():
		return slotsIn(field.Field(field.Short), v, at, forOne)
	case field.Type == spec.Record:
		for _, entry := range r.Entries(v) {
			slots = append(slots, slotsIn(field.Field(entry.Key.Value), entry, at.To(entry.Key.Value), forOptional)...)
		}
	case v.IsMap():
		for _, entry := range r.Entries(v) {
			if field.Keys != spec.Text {
				slots = append(slots, slot{at.To(entry.Key.Value, yamldoc.OwnKey{}), entry.Key, field.Keys, forOne})
			}
			slots = append(slots, slotsIn(item, entry, at.To(entry.Key.Value), forOne)...)
		}
	case v.IsList():
		for i, written := range r.List(v) {
			slots = append(slots, slotsIn(item, written, at.To(i), forItems)...)
		}
	case field.Of != nil:
		return slotsIn(item, v, at, forList)
	default:
		return []slot{{at, r.Text(v), field.Type, space}}
	}
	return slots
}
