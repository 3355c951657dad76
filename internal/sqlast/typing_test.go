package sqlast_test

import (
	"strings"
	"testing"

	"penstock/internal/diag"
	"penstock/internal/duck"
	"penstock/internal/sqlast"
)

func TestTypingListsTheParametersThatMayDecideAType(t *testing.T) {
	engine, err := duck.Open(t.Context(), duck.Config{Timezone: "UTC", Connections: 1})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = engine.Close() }()
	for sql, want := range map[string]string{
		"FROM t JOIN u ON lower($a) = u.k WHERE round(x, $b) > 1 ORDER BY abs($c) LIMIT $d":    "",
		"SELECT sum(x * $a), count(*) FILTER (WHERE k IN ($b, 2)), $c AS label FROM t":         "",
		"SELECT CASE WHEN x > $a THEN $b END, coalesce(x, $c), (SELECT 1 WHERE k = $d) FROM t": "",
		"SELECT round(x, $a::INT + 1), s[$b], COLUMNS($c), x + $d FROM t":                      "a b c",
		"SELECT round(x, CASE WHEN $a THEN 1 ELSE 2 END) FROM t":                               "a",
		"SELECT $a AS digits, round(x, digits) FROM t":                                         "a",
		"SELECT 1 AS one, round(x, one + $a) FROM t":                                           "a",
		"WITH w AS (SELECT date_part($a, d) FROM t) FROM w, repeat_row($b, num_rows = 1)":      "a b",
		"SELECT quantile(x, $a) OVER () FROM t UNION ALL SELECT strptime(s, $b) FROM t":        "a b",
	} {
		query, err := sqlast.Parse(t.Context(), engine, diag.Text{Value: sql})
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(query.Typing(), " "); got != want {
			t.Errorf("%s: %q, want %q", sql, got, want)
		}
	}
}
