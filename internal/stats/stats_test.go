package stats

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"penstock/internal/duck"
	"penstock/internal/quote"
	"penstock/internal/sample"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// stored writes a query's rows to a file, and attaches it as a result would be.
func stored(t *testing.T, rows string) sample.Table {
	t.Helper()
	engine, err := duck.Open(t.Context(), duck.Config{Timezone: "Europe/Paris", Connections: 1})
	check(t, err)
	t.Cleanup(func() { _ = engine.Close() })
	_, err = engine.Exec(t.Context(), duck.Statement{SQL: fmt.Sprintf(`ATTACH %s AS f (STORAGE_VERSION 'latest', RECOVERY_MODE no_wal_writes, BLOCK_SIZE 16384);
		CREATE TABLE f.result AS %s; CHECKPOINT f; DETACH f; ATTACH %[1]s AS f (READ_ONLY)`, quote.Text(filepath.Join(t.TempDir(), "f")), rows)})
	check(t, err)
	table := sample.Table{Name: "f.result", Edition: "1", Query: engine.Query}
	table.Columns, err = engine.Columns(t.Context(), duck.Statement{SQL: "DESCRIBE f.result"})
	check(t, err)
	table.Rows = counts(t, table, "count(*)")[0]
	return table
}

func counts(t *testing.T, table sample.Table, items ...string) (values []int64) {
	t.Helper()
	check(t, table.Query(t.Context(), duck.Statement{SQL: "SELECT " + strings.Join(items, ", ") + " FROM f.result"}, func(row []any) error {
		for _, value := range row {
			values = append(values, value.(int64))
		}
		return nil
	}))
	return values
}

// verified computes statistics, and counts each figure again in the plainest way.
func verified(t *testing.T, rows string) map[string]Column {
	t.Helper()
	table := stored(t, rows)
	statistics, err := Compute(t.Context(), table)
	check(t, err)
	columns := map[string]Column{}
	for _, c := range statistics.Columns {
		columns[c.Name] = c
		name := quote.Name(c.Name)
		want := counts(t, table, "count(*) - count("+name+")", "count(DISTINCT "+name+")")
		if off := math.Abs(float64(c.Distinct - want[1])); c.Nulls != want[0] || c.Distinct > table.Rows-c.Nulls ||
			off > 0 && !c.Approximate || off > 1+0.3*float64(want[1]) {
			t.Errorf("%s: %+v, but nulls and distinct values are %v", c.Name, c, want)
		}
		items, got, sum := []string{"count(*)"}, []int64{table.Rows}, c.Nulls+c.NotFinite
		for _, bin := range c.Histogram {
			// The type may not hold the outermost edges, and then nothing lies beyond them.
			test := fmt.Sprintf("coalesce(%s >= TRY_CAST('%s' AS %s), true) AND coalesce(%[1]s < TRY_CAST('%[4]s' AS %[3]s), true) AND %[1]s::VARCHAR !~ '.*(inf|nan).*'", name, bin.From, c.Type, bin.To)
			items, got, sum = append(items, "count(CASE WHEN "+test+" THEN 1 END)"), append(got, bin.Count), sum+bin.Count
		}
		for _, top := range c.Top {
			if top.Count != nil && !strings.ContainsAny(top.Value, "\x00…") {
				items, got = append(items, fmt.Sprintf("count(*) FILTER (%s::VARCHAR = %s)", name, quote.Text(top.Value))), append(got, *top.Count)
			}
		}
		if want := counts(t, table, items...); !slices.Equal(got, want) {
			t.Errorf("%s: %+v, but the counts are %v", c.Name, c, want)
		}
		if n := len(c.Histogram); n > maxBins || n > 0 && (c.Histogram[0].Count == 0 || c.Histogram[n-1].Count == 0) {
			t.Errorf("%s: the bins do not fit the values: %v", c.Name, c.Histogram)
		}
		binned := (&subject{Column: table.Columns[len(columns)-1]}).binned()
		if binned && sum != table.Rows {
			t.Errorf("%s: %+v accounts for %d of %d rows", c.Name, c, sum, table.Rows)
		}
	}
	return columns
}

func TestEveryTypeIsDescribed(t *testing.T) {
	const types = "SELECT *, int::VARIANT AS variant, struct::JSON AS json, NULL AS nothing FROM test_all_types()"
	for _, where := range []string{"true", "bool IS NULL", "false"} {
		verified(t, types+" WHERE "+where)
	}
}

func TestEveryTypeIsDescribedInALargeTable(t *testing.T) {
	// Most rows are NULL, which keeps the file small.
	verified(t, fmt.Sprintf("SELECT t.*, int::VARIANT AS variant FROM test_all_types() t POSITIONAL JOIN range(%d)", exactRows+1))
}

func TestAwkwardValuesAreCountedExactly(t *testing.T) {
	columns := verified(t, `SELECT i AS rowid, i * 0.1::DOUBLE AS c0, (i / 10)::FLOAT AS e, i * -0.25 AS t, 1e16 + 2 * (i % 3) AS narrow, 7.5::DOUBLE AS constant, 7 AS whole,
		5e-324 * i AS tiny, ['0', '-0.0'][i % 2 + 1]::DOUBLE AS zeros, 'nan'::DOUBLE AS only_nan,
		170141183460469231731687303715884105727 - i AS huge, 9999999999999999999999999999.9999999999 - i * 0.0000000001 AS fine,
		coalesce(['nan', 'inf', '-inf', '-nan'][i]::DOUBLE, i) AS wild, if(i = 7, 'nan'::FLOAT, i) AS one_nan,
		coalesce(['infinity', '-infinity'][i]::DATE, DATE '2024-02-20' + i::INTEGER) AS days,
		if(i = 3, 'infinity'::TIMESTAMP, TIMESTAMP '1969-12-31 23:59:50.5' + INTERVAL (i * 333) MILLISECONDS)::TIMESTAMP_NS AS instants,
		DATE '0001-01-20' - 9 * i::INTEGER AS ancient,
		TIMESTAMPTZ '2024-10-27 00:40:00+00' + INTERVAL (i * 20) SECONDS AS clocks_back,
		TIMESTAMPTZ '2024-03-31 00:00:00+00' + INTERVAL (i * 2) MINUTES AS clocks_forward,
		TIMESTAMPTZ '2024-03-25 23:30:00+00' + INTERVAL (i * 3) HOURS AS zoned,
		repeat('é', 300) || i % 2 AS long, ['b', 'a', 'c', 'c', 'd', 'e', 'f', ''][i % 10 + 1] AS words
		FROM range(100) r(i)`)
	for _, c := range []struct{ got, want any }{
		{columns["rowid"].Histogram[19], Bin{"95", "100", 5}},
		{columns["c0"].Histogram[1], Bin{"0.5", "1", 5}},
		{columns["days"].Histogram[0], Bin{"2024-02-19", "2024-02-26", 4}},
		{columns["clocks_back"].Histogram[0], Bin{"2024-10-27 02:40:00+02", "2024-10-27 02:42:00+02", 6}},
		{columns["zoned"].Histogram[0].From, "2024-03-26"},
		{columns["wild"].NotFinite, int64(4)},
		{columns["only_nan"].NotFinite, int64(100)},
		{*columns["huge"].Max, "170141183460469231731687303715884105727"},
		{*columns["long"].Min, strings.Repeat("é", longText) + "…"},
		{columns["long"].Top[1].Value, strings.Repeat("é", longText) + "…"},
		{values(columns["words"]), "c,,a,b,d"},
	} {
		if c.got != c.want {
			t.Errorf("got %v, want %v", c.got, c.want)
		}
	}
}

func values(c Column) string {
	var texts []string
	for _, top := range c.Top {
		texts = append(texts, top.Value)
	}
	return strings.Join(texts, ",")
}

func TestALargeTableIsEstimatedOnlyWhereItHasManyValues(t *testing.T) {
	columns := verified(t, `SELECT i AS id, i % 50 * 0.5 AS amount, 'k' || i % 7 AS kind, if(i % 3 = 0, 'common', 'v' || i) AS note,
		if(i % 99 = 0, 'infinity'::DATE, DATE '2020-01-01' + (i % 900)::INTEGER) AS day, [i] AS list FROM range(130000) r(i)`)
	for name, c := range columns {
		if many := name == "id" || name == "note" || name == "list"; c.Approximate != many {
			t.Errorf("%s: approximate is %v", name, c.Approximate)
		}
	}
	if id := columns["id"]; id.Distinct < 125_000 {
		t.Errorf("%d distinct ids", id.Distinct)
	}
	if note, kind := columns["note"].Top[0], columns["kind"].Top[0]; note != (Value{Value: "common"}) || kind.Count == nil {
		t.Errorf("the top values are %v and %v", note, kind)
	}
}

func TestTheRowsAreReadOnce(t *testing.T) {
	table := stored(t, "SELECT i, i::VARCHAR AS text, i / 3 AS third FROM range(5000) r(i)")
	query, scans := table.Query, 0
	table.Query = func(ctx context.Context, statement duck.Statement, each func([]any) error) error {
		if !strings.HasPrefix(statement.SQL, "SELECT (stats(") {
			scans++
		}
		return query(ctx, statement, each)
	}
	if _, err := Compute(t.Context(), table); err != nil || scans != 1 {
		t.Errorf("%d scans, %v", scans, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Compute(ctx, table); !errors.Is(err, context.Canceled) {
		t.Errorf("after a cancel: %v", err)
	}
}

func TestAWideTableIsDescribed(t *testing.T) {
	items := make([]string, 2*batchColumns+3)
	for i := range items {
		items[i] = fmt.Sprintf("(i + %d)::%s AS v%[1]d", i, []string{"INTEGER", "VARCHAR"}[i%2])
	}
	statistics, err := Compute(t.Context(), stored(t, "SELECT "+strings.Join(items, ", ")+" FROM range(50) r(i)"))
	check(t, err)
	if c := statistics.Columns[2*batchColumns+2]; c.Distinct != 50 || *c.Max != fmt.Sprint(2*batchColumns+51) {
		t.Errorf("got %+v", c)
	}
}
