package sqlast

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"penstock/internal/diag"
	"penstock/internal/duck"
	"penstock/internal/tabular"
)

// firstRow parses and runs sql as a node's is.
func firstRow(t *testing.T, engine *duck.Engine, sql string) (row []any, err error) {
	t.Helper()
	query, err := Parse(t.Context(), engine, diag.Argument("t", sql))
	if err != nil {
		return nil, err
	}
	err = engine.Query(t.Context(), duck.Statement{SQL: query.SQL.Value}, func(cells []any) error {
		if row == nil {
			row = cells
		}
		return nil
	})
	return row, err
}

func mustRow(t *testing.T, engine *duck.Engine, sql string) []any {
	t.Helper()
	row, err := firstRow(t, engine, sql)
	if err != nil {
		t.Fatalf("%s: %v", sql, err)
	}
	return row
}

// Each is of a whole number n. The floats are eighths, so that their sums do not depend on order.
var (
	numbers = []string{"n::INTEGER", "n::BIGINT * 9007199254", "n::HUGEINT * 99999999999999999999", "n / 8", "(n / 8)::FLOAT",
		"(n * 0.37)::DECIMAL(9,2)", "(n * 1234.567)::DECIMAL(30,3)", "n::DECIMAL(5,0)"}
	times = []string{"DATE '1970-01-05' + n::INTEGER", "make_timestamp(n::BIGINT * 987654321987)", "make_timestamptz(n::BIGINT * 987654321987)",
		"TIME '12:00' + to_microseconds(n::BIGINT * 7654321)"}
	others = []string{"'é' || n", "n > 0", "CASE WHEN n IS NOT NULL THEN [n % 3, NULL] END", "if(n % 2 = 0, to_months(n % 3), to_days(n % 3 * 30))",
		"['nan', '-nan', '0.0', '-0.0', 'inf'][n % 5]::DOUBLE"}
)

func TestAnySplitMergesToThePlainAggregate(t *testing.T) {
	engine, random := open(t), rand.New(rand.NewPCG(8, 1))
	level := func() string { return fmt.Sprint(float64(random.IntN(101)) / 100) }
	for i, x := range append(append(numbers, times...), others...) {
		calls := [][3]string{{"count", "", "count(*)"}, {"count", "x", "count(x)"}, {"min", "x", "min(x)"}, {"max", "x", "max(x)"},
			{"uniq", "x", "count(DISTINCT x)"}, {"uniqExact", "x", "count(DISTINCT x)"},
			{"argMax", "x, r", "first(x ORDER BY r DESC, x DESC) FILTER (x IS NOT NULL AND r IS NOT NULL)"},
			{"argMin", "r, x", "first(r ORDER BY x, r) FILTER (x IS NOT NULL AND r IS NOT NULL)"}}
		if q := level(); i < len(numbers)+len(times) {
			calls = append(calls, [3]string{"quantile", "x", "quantile_cont(x, 0.5)"}, [3]string{"quantile", "x, " + q, "quantile_cont(x, " + q + ")"})
		}
		if i < len(numbers) {
			calls = append(calls, [3]string{"sum", "x", "sum(x)"}, [3]string{"avg", "x", "avg(x)"})
		}
		var rows []string
		for range 400 {
			// Low groups are large, and some of the high ones hold only NULL.
			rows = append(rows, fmt.Sprintf("(%d, %d, nullif(%d, 0), if(%t, NULL, %d))",
				random.IntN(1+random.IntN(60)), random.IntN(9), random.IntN(4), random.IntN(5) == 0, random.IntN(1+random.IntN(2000))-20))
		}
		var made, again, merged, plain, wrong []string
		for j, call := range calls {
			made, plain = append(made, fmt.Sprintf("%sState(%s) AS s%d", call[0], call[1], j)), append(plain, fmt.Sprintf("%s AS p%d", call[2], j))
			again = append(again, fmt.Sprintf("%sMergeState(s%d) AS s%[2]d, any_value(typeof(s%[2]d)) AS t%[2]d", call[0], j))
			merged = append(merged, fmt.Sprintf("%sMerge(s%d) AS m%[2]d, %[1]sMergeState(s%[2]d) AS s%[2]d, any_value(t%[2]d) AS t%[2]d", call[0], j))
			differs := "m%[1]d IS DISTINCT FROM p%[1]d"
			// The engine divides and interpolates with more bits than SQL has.
			switch {
			case call[0] == "avg", call[0] == "quantile" && i < len(numbers):
				differs = "coalesce(abs(m%[1]d - p%[1]d) > (1 + abs(p%[1]d)) * 1e-14, " + differs + ")"
			case call[0] == "quantile":
				differs = "coalesce(abs(epoch_us(m%[1]d) - epoch_us(p%[1]d)) > 1, " + differs + ")"
			}
			wrong = append(wrong, fmt.Sprintf("max(if("+differs+" OR typeof(m%[1]d) <> typeof(p%[1]d) OR merged.s%[1]d.value IS DISTINCT FROM m%[1]d"+
				" OR merged.s%[1]d IS DISTINCT FROM whole.s%[1]d OR typeof(merged.s%[1]d) <> t%[1]d, (merged.s%[1]d, whole.s%[1]d, p%[1]d)::VARCHAR, NULL))", j))
		}
		list := func(items []string) string { return strings.Join(items, ", ") }
		found := mustRow(t, engine, fmt.Sprintf(`WITH t AS (SELECT g, batch, r, %s AS x FROM (VALUES %s) v(g, batch, r, n)),
			made AS (SELECT g, batch, %s FROM t GROUP BY g, batch), again AS (SELECT g, %s FROM made GROUP BY g, batch %% 3),
			merged AS (SELECT g, %s FROM again GROUP BY g), whole AS (SELECT g, %[3]s, %[6]s FROM t GROUP BY g)
			SELECT %s, count(*) FROM merged JOIN whole USING (g)`, x, list(rows), list(made), list(again), list(merged), list(plain), list(wrong)))
		for j, call := range calls {
			if found[j] != nil || found[len(calls)].(int64) < 30 {
				t.Errorf("%sState(%s) of %s: %v", call[0], call[1], x, found[j])
			}
		}
	}
}

func TestStateCalls(t *testing.T) {
	engine := open(t)
	const states = `(SELECT i % 2 AS k, countState() AS c, avgState(i) AS a, uniqState(i // 2) AS u, quantileState(0.9)(i) AS q FROM range(11) t(i) GROUP BY k)`
	for sql, want := range map[string]string{
		// These layouts are stored, and so is the hash.
		`SELECT countState(), sumState(1.5), avgState(3), minState(1), maxState(1)`: `{'value': 1, 'count_state': true} {'value': 1.5, 'sum_state': true} ` +
			`{'value': 3.0, 'avg_state': {'sum': 3, 'count': 1}} {'value': 1, 'min_state': true} {'value': 1, 'max_state': true}`,
		`SELECT uniqState('a'), uniqExactState('a'), quantileState(2), argMaxState('a', 1), argMinState('a', 1)`: `{'value': 1, 'uniq_state': [7000413967451013937]} ` +
			`{'value': 1, 'uniq_exact_state': [a]} {'value': 2.0, 'quantile_state': {'level': 0.5, 'values': [2]}} {'value': a, 'arg_max_state': 1} {'value': a, 'arg_min_state': 1}`,
		`SELECT uniqState(TIMESTAMPTZ '2026-01-01 02:00:00+02') = uniqState('2026-01-01 00:00:00')`:                                   `true`,
		`SELECT countMerge(c), avgMerge(a), uniqMerge(u), quantileMerge(q), countMergeState(c).value FROM ` + states + ` WHERE false`: `0 NULL 0 NULL 0`,
		`SELECT countState().value, uniqExactState(1).value, quantileState(1).value WHERE false`:                                      `0 0 NULL`,
		`SELECT quantileMerge(q), quantileMerge(0.1)(q), QUANTILEMERGE(q, 1), quantileMergeState(0.2)(q).value FROM ` + states:        `9.0 1.0 10.0 2.0`,
		`SELECT countMerge(c) OVER w, avgMerge(a) OVER w, uniqMerge(u) OVER w, quantileMerge(0)(q) OVER w, avgMergeState(a) OVER () FROM ` + states +
			` WINDOW w AS (ORDER BY k DESC) ORDER BY k DESC`: `5 5.0 5 1.0 {'value': 5.0, 'avg_state': {'sum': 55, 'count': 11}}`,
		`SELECT (countState(*) FILTER (WHERE i > 1)).value, (argMinState([i, 1], i) FILTER (i > 1 -- note
			)).value, (quantileState(1)(i) FILTER (i < 3)).value FROM range(5) t(i)`: `3 [2, 1] 2.0`,
		`SELECT (avgState(i) FILTER (i > 1) OVER ()).value FROM range(5) t(i)`:                            `3.0`,
		`SELECT avgState(x).value, "sumState"(9007199254740993).value FROM unnest([0.1, 0.2, 0.3]) t(x)`:  `0.2 27021597764222979`,
		`SELECT uniqState(it).value, quantileState(q, 0.5).value FROM range(4095) t(it), (SELECT 7 AS q)`: `4095 7.0`,
		`SELECT abs(uniqMerge(s) / 50000 - 1) < 0.05, uniqMergeState(s) = (SELECT uniqState(i) FROM range(50000) t(i)), len(uniqMergeState(s).uniq_state)
			FROM (SELECT uniqState(i % 50000) AS s FROM range(70000) t(i) GROUP BY i % 7)`: `true true 4096`,
	} {
		if got := mustRow(t, engine, "SELECT concat_ws(' ', *COLUMNS(*)) FROM (SELECT coalesce(COLUMNS(*)::VARCHAR, 'NULL') FROM ("+sql+"\n))")[0]; got != want {
			t.Errorf("%s\n got %s\nwant %s", sql, got, want)
		}
	}
	for sql, want := range map[string]string{
		`SELECT sumMerge(c) FROM ` + states + ` WHERE false`: `sumMerge and sumMergeState need a state made by sumState, not STRUCT("value" BIGINT, count_state BOOLEAN)`,
		`SELECT uniqExactMergeState(u) FROM ` + states:       `uniqExactMerge and uniqExactMergeState need a state made by uniqExactState`,
		`SELECT countMerge(1)`:                               `countMerge and countMergeState need a state made by countState, not INTEGER`,
		`SELECT avgState(INTERVAL 1 DAY)`:                    `avgState needs a number`,
		`SELECT quantileState('a')`:                          `quantileState needs a number, a date or a time, not VARCHAR`,
		`SELECT quantileState(1, 90)`:                        `the level of a quantile must be from 0 to 1`,
		`SELECT countState(DISTINCT 1) FILTER (true)`:        `countState cannot take DISTINCT`,
		`SELECT sumState(i ORDER BY i) FROM range(2) t(i)`:   `sumState cannot take ORDER BY`,
		`SELECT avgState(1) FILTER (random() < 0.5)`:         `cannot depend on chance`,
		`SELECT quantileState(0.5)(1`:                        `syntax error`,
		`SELECT quantileMerge(s) FROM (SELECT quantileState(1) AS s UNION ALL SELECT quantileState(1, 0.9))`: `these states have different levels`,
	} {
		if _, err := firstRow(t, engine, sql); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "penstock") {
			t.Errorf("%s: %v, want %s", sql, err, want)
		}
	}
}

func TestEachStateIsShownAsItsValue(t *testing.T) {
	engine := open(t)
	for _, f := range StateFunctions() {
		if f.Name != f.State {
			continue
		}
		arguments := "(1.5)"
		if strings.HasPrefix(f.Name, "arg") {
			arguments = `({"a, sum_state )": 'x'::ENUM('x', ')')}, {b: 1, c: 2})`
		}
		row := mustRow(t, engine, "SELECT typeof(s), typeof(s.value), typeof([s]), typeof(struct_insert(s, more := 1)) FROM (SELECT "+f.Name+arguments+" AS s)")
		if got := (tabular.Column{Type: row[0].(string)}).Shown().Type; got != row[1] {
			t.Errorf("%s is shown as %s", row[0], got)
		}
		for _, other := range row[1:] {
			if (tabular.Column{Type: other.(string)}).IsState() {
				t.Errorf("%s is taken for a state", other)
			}
		}
	}
}

func TestMacrosAreMadeOnlyWhenCalled(t *testing.T) {
	engine := open(t)
	const made = "SELECT count(*) FROM duckdb_functions() WHERE NOT internal"
	count := func(engine *duck.Engine, sql string) (n int64) {
		if err := engine.Query(t.Context(), duck.Statement{SQL: sql}, func(row []any) error { n = row[0].(int64); return nil }); err != nil {
			t.Fatal(err)
		}
		return n
	}
	if parse(t, engine, `SELECT 'sumState(x)', sumState, sum(x) FROM t -- minState(x)`); count(engine, made) != 0 {
		t.Error("a macro was made for SQL that calls none")
	}
	const sql = "SELECT uniqMerge(s) FROM (SELECT uniqState(i) AS s FROM range(3) t(i))"
	var parsers sync.WaitGroup
	for range 4 {
		parsers.Go(func() {
			if row, err := firstRow(t, engine, sql); err != nil || row[0] != int64(3) {
				t.Error(row, err)
			}
		})
	}
	parsers.Wait()
	if got := count(open(t), StateMacros(sql)+sql); got != 3 {
		t.Errorf("the script gives %d", got)
	}
}

func FuzzRespell(f *testing.F) {
	f.Add("quantileState(0.9)(x) FILTER (WHERE a) OVER w")
	f.Add("avgMerge(s) OVER (ORDER BY countState() FILTER (x))")
	f.Fuzz(func(t *testing.T, sql string) {
		spelled := Windowed(diag.Argument("t", sql))
		if spelled.Span(); len(spelled.Value) > 100+40*len(sql) {
			t.Errorf("%d bytes became %d", len(sql), len(spelled.Value))
		}
	})
}
