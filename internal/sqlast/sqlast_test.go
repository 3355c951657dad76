package sqlast

import (
	"regexp"
	"strings"
	"testing"

	"penstock/internal/diag"
	"penstock/internal/duck"
)

func open(t testing.TB) *duck.Engine {
	t.Helper()
	engine, err := duck.Open(t.Context(), duck.Config{Timezone: "UTC", Connections: 1})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = engine.Close() })
	return engine
}

func parse(t *testing.T, engine *duck.Engine, sql string) *Query {
	t.Helper()
	query, err := Parse(t.Context(), engine, diag.Argument("t", sql))
	if err != nil {
		t.Fatal(err)
	}
	return query
}

func TestTablesFollowTheScopeOfCTEs(t *testing.T) {
	engine := open(t)
	for sql, want := range map[string]string{
		`SELECT 'é', (FROM a) FROM l: l, "B c" x JOIN 'd/e.csv' USING (k)`:        `a|l|"B c"|'d/e.csv'`,
		`WITH a AS (FROM a), b AS (FROM a, c), c AS (FROM b) FROM c`:              `a|c`,
		`WITH RECURSIVE r AS (FROM r UNION FROM r, s) FROM r`:                     `r|s`,
		`FROM (WITH a AS (SELECT 1) FROM A), a`:                                   `a`,
		`FROM p(x := (1), y := ')') AS q, range(3), unnest([1]), known . rejects`: `p(x := (1), y := ')')|known . rejects`,
		`SUMMARIZE a`:                                          `a`,
		`TABLE a UNION ALL TABLE a`:                            `a|a`,
		`PIVOT a ON b IN (1) USING sum(c)`:                     `a`,
		`FROM a WHERE x BETWEEN (FROM b) AND 2`:                `a|b`,
		`SELECT CASE (FROM b) WHEN 1 THEN 1 WHEN 2 THEN 2 END`: `b`,
	} {
		query := parse(t, engine, sql)
		var written []string
		for _, table := range query.Tables {
			written = append(written, query.SQL.Value[table.Start:table.End])
		}
		if got := strings.Join(written, "|"); got != want {
			t.Errorf("%s reads %s, want %s", sql, got, want)
		}
	}
}

func TestTraits(t *testing.T) {
	engine := open(t)
	for sql, want := range map[string]Traits{
		`SELECT rank() OVER (ORDER BY a), sum(a) OVER (ORDER BY a) FROM t ORDER BY a`: {Sorted: true},
		`FROM t JOIN u USING (a)`:                           {Joins: true},
		`FROM t WHERE a IN (FROM u)`:                        {Joins: true},
		`FROM t WHERE a > (SELECT avg(a) FROM t)`:           {},
		`SELECT current_date`:                               {Volatile: true},
		`FROM t WHERE a.age() > b`:                          {Volatile: true},
		`SELECT [x + RANDOM() FOR x IN l] FROM t`:           {Volatile: true},
		`FROM t USING SAMPLE 5`:                             {Volatile: true, OrderDependent: true},
		`FROM t USING SAMPLE 5% (bernoulli, 1)`:             {OrderDependent: true},
		`SELECT DISTINCT ON (a) * FROM t`:                   {OrderDependent: true},
		`FROM t QUALIFY row_number() OVER (ORDER BY a) = 1`: {OrderDependent: true},
		`SELECT sum(a) OVER (ROWS 2 PRECEDING) FROM t`:      {OrderDependent: true},
		`FROM t OFFSET 5`:                                   {OrderDependent: true},
		`FROM t LIMIT 5`:                                    {OrderDependent: true, Reduces: true},
		`SELECT a, any_value(b) FROM t GROUP BY ALL`:        {OrderDependent: true, Reduces: true},
		`WITH s AS (SELECT a FROM t GROUP BY a) FROM s`:     {Reduces: true},
		`SELECT 1 + count(*) FROM t`:                        {Reduces: true},
	} {
		if got := parse(t, engine, sql).Traits; got != want {
			t.Errorf("%s: %+v, want %+v", sql, got, want)
		}
	}
}

func TestTheHashSeesMeaningAndNotLayout(t *testing.T) {
	engine := open(t)
	hash := func(sql string) string { return parse(t, engine, sql).Hash }
	if hash("SELECT a, 1 FROM t") != hash("select a ,\n 1 -- one\n from t;") {
		t.Error("layout changed the hash")
	}
	seen := map[string]string{}
	for _, item := range []string{"1", "1.0", "'1'", "''", "NULL", "0", "false", "a", "A", "a AS b", `'"query_location":1,'`, `'"query_location":2,'`} {
		if other, clash := seen[hash("SELECT "+item)]; clash {
			t.Errorf("%s and %s hash alike", item, other)
		}
		seen[hash("SELECT "+item)] = item
	}
}

// An upgrade of DuckDB that brings a new volatile function, or a macro over one, fails here.
func TestFunctionListsMatchTheEngine(t *testing.T) {
	harmless := set("error sleep_ms pg_sleep assert_true current_database current_schema current_schemas current_catalog in_search_path")
	called, checked := regexp.MustCompile(`\w+`), 0
	const list = "SELECT DISTINCT function_name, coalesce(stability, 'CONSISTENT'), coalesce(macro_definition, '') FROM duckdb_functions() WHERE function_type IN ('scalar', 'macro')"
	err := open(t).Query(t.Context(), duck.Statement{SQL: list}, func(row []any) error {
		name, unstable := row[0].(string), row[1] != "CONSISTENT"
		for _, word := range called.FindAllString(strings.ToLower(row[2].(string)), -1) {
			unstable = unstable || volatile[word] || forbidden[word] || clockWords[word] || strings.HasPrefix(word, "duckdb_") || strings.HasPrefix(word, "pragma_")
		}
		if checked++; unstable && !volatile[name] && !forbidden[name] && !harmless[name] {
			t.Errorf("%s is neither volatile nor forbidden", name)
		}
		return nil
	})
	if err != nil || checked < 500 {
		t.Fatalf("checked %d functions: %v", checked, err)
	}
}

func TestTotalFunctionsGiveNullForNull(t *testing.T) {
	engine := open(t)
	for name := range totalOnText {
		nulls := 0
		for _, rest := range []string{"", ", 'a'", ", 1", ", 'a', 'b'", ", 'a', 1", ", 1, 1"} {
			// Most of these calls do not bind.
			_ = engine.Query(t.Context(), duck.Statement{SQL: `SELECT "` + name + `"(x` + rest + ") FROM (VALUES (NULL), ('a')) t(x) WHERE x IS NULL"}, func(row []any) error {
				if nulls++; row[0] != nil {
					t.Errorf("%s(NULL%s) is %v", name, rest, row[0])
				}
				return nil
			})
		}
		if nulls == 0 {
			t.Errorf("no call of %s was tried", name)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`WITH a AS (FROM "b" x) SELECT $v, 'é' FROM a, p(q := [1]), 'c.csv'; -- d`)
	f.Add(`SUMMARIZE a`)
	engine := open(f)
	f.Fuzz(func(t *testing.T, sql string) {
		query, err := Parse(t.Context(), engine, diag.Argument("t", sql))
		if err != nil {
			return
		}
		// Fusing relies on this: inside parentheses it is the same query, and reads the same tables.
		wrapped, err := Parse(t.Context(), engine, diag.Argument("t", "WITH \"fused step\" AS (\n"+query.SQL.Value+"\n) SELECT 1"))
		if err == nil && len(wrapped.Tables) != len(query.Tables) {
			t.Fatalf("%d tables became %d", len(query.Tables), len(wrapped.Tables))
		}
	})
}
