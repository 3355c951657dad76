package edit

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"penstock/internal/duck"
	"penstock/internal/node"
)

func TestTheKeywordsAreTheEngines(t *testing.T) {
	var want []string
	list := duck.Statement{SQL: "SELECT DISTINCT lower(keyword_name) FROM duckdb_keywords() WHERE keyword_category <> 'unreserved' ORDER BY 1"}
	err := engine.Query(t.Context(), list, func(row []any) error {
		want = append(want, row[0].(string))
		return nil
	})
	if err != nil || !slices.Equal(slices.Sorted(maps.Keys(keywords)), want) {
		t.Errorf("%v; the engine has: %s", err, strings.Join(want, " "))
	}
}

func TestEveryKindIsAddedUnderANameThatNeedsNoQuotes(t *testing.T) {
	for _, kind := range node.Kinds {
		edited, err := Apply(t.Context(), pipeFile, "", Edit{Op: Add, Kind: kind.Key, From: "orders"}, nil)
		if err != nil || keywords.Identifier(edited.Node) != edited.Node {
			t.Fatalf("%s: %v, %q", kind.Key, err, edited.Node)
		}
		if o, _ := Read(pipeFile, edited.Text); len(o.Nodes) != 1 || o.Nodes[0].Kind != kind.Key || o.Nodes[0].Name != edited.Node {
			t.Errorf("%s gave\n%s", kind.Key, edited.Text)
		}
	}
}
