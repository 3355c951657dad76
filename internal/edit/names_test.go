package edit

import (
	"testing"

	"penstock/internal/jinja"
	"penstock/internal/node"
)

func TestEveryKindIsAddedUnderANameThatNeedsNoQuotes(t *testing.T) {
	for _, kind := range node.Kinds {
		edited, err := Apply(t.Context(), pipeFile, "", Edit{Op: Add, Kind: kind.Key, From: "orders"}, nil)
		if err != nil || jinja.Identifier(edited.Node) != edited.Node {
			t.Fatalf("%s: %v, %q", kind.Key, err, edited.Node)
		}
		if o, _ := Read(pipeFile, edited.Text); len(o.Nodes) != 1 || o.Nodes[0].Kind != kind.Key || o.Nodes[0].Name != edited.Node {
			t.Errorf("%s gave\n%s", kind.Key, edited.Text)
		}
	}
}
