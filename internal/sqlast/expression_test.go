package sqlast

import (
	"strings"
	"testing"

	"penstock/internal/diag"
)

func TestWindowedGivesEachBareCallTheWindow(t *testing.T) {
	for sql, want := range map[string]string{
		`a - LAG(a, 1)`:                           `a - LAG(a, 1) OVER w `,
		`sum(a)/count(*) FILTER (b > (1))`:        `sum(a) OVER w /count(*) FILTER (b > (1)) OVER w `,
		`sum(a) OVER () + min(b)`:                 `sum(a) OVER () + min(b) OVER w `,
		`abs("sum"(a)) + sum + len('max(a)')`:     `abs("sum"(a)) + sum + len('max(a)')`,
		`count(a) FILTER (b) OVER () /* max() */`: `count(a) FILTER (b) OVER () /* max() */`,
		`sum(a`: `sum(a`,
	} {
		if got := Windowed(diag.Argument("t", sql)).Value; got != want {
			t.Errorf("%s became %q, want %q", sql, got, want)
		}
	}
}

func FuzzExpression(f *testing.F) {
	for _, seed := range []string{
		`"a b" * 2 -- c`, `/* ( */ [x FOR x IN l][1]`, `sum(a) FILTER (b) / lag(c)`, `{'a': 1, 'b': $$,)$$}`, `rank() FILTER`,
		`a), (b`, `a, b`, `a FROM t`, `a AS b`, `SELECT 1`, `1; 2`, `[a), (b]`, `e'\'', 1 --'`, "a -- \r, b", `/* /* */ a`,
	} {
		f.Add(seed, false)
		f.Add(seed, true)
	}
	engine := open(f)
	f.Fuzz(func(t *testing.T, sql string, windowed bool) {
		e := &Expression{SQL: diag.Argument("t", sql), Grouped: windowed}
		if windowed {
			e.SQL = Windowed(e.SQL)
		}
		if _, err := ParseExpressions(t.Context(), engine, []*Expression{e}); err != nil {
			return
		}
		// The kinds rely on this: with no parentheses around it, it is still one item that reads no table.
		query, err := Parse(t.Context(), engine, diag.Argument("t", "SELECT 1 AS before, "+e.SQL.Value+" AS middle, 2 AS after FROM t WINDOW w AS ()"))
		if err != nil {
			t.Fatalf("%q was accepted, but: %v", e.SQL.Value, err)
		}
		var names []string
		for _, item := range query.root.children("select_list") {
			names = append(names, item.text("alias"))
		}
		if got := strings.Join(names, " "); got != "before middle after" || len(query.Tables) != 1 {
			t.Fatalf("%q gives the columns %q of %d tables", e.SQL.Value, got, len(query.Tables))
		}
	})
}
