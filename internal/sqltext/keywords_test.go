package sqltext_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"penstock/internal/duck"
	"penstock/internal/sqltext"
)

func TestTheKeywordsAreTheEngines(t *testing.T) {
	engine, err := duck.Open(t.Context(), duck.Config{Timezone: "UTC", Connections: 1})
	if err != nil {
		t.Fatal(err)
	}
	var want []string
	list := duck.Statement{SQL: "SELECT DISTINCT lower(keyword_name) FROM duckdb_keywords() WHERE keyword_category <> 'unreserved' ORDER BY 1"}
	err = engine.Query(t.Context(), list, func(row []any) error {
		want = append(want, row[0].(string))
		return nil
	})
	if err = errors.Join(err, engine.Close()); err != nil || !slices.Equal(sqltext.Keywords, want) {
		t.Errorf("%v; the engine has: %s", err, strings.Join(want, " "))
	}
}
