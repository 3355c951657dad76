package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"penstock/internal/chart"
	"penstock/internal/preview"
	"penstock/internal/sample"
	"penstock/internal/view"
)

const viewedSales = `SELECT i AS id, nullif('r' || i % 4, 'r0') AS region, 2024 + i % 2 AS year, [9, 10, NULL][i % 3 + 1] AS month,
  CASE WHEN i % 7 > 0 THEN (i - 300) * 0.25 END AS amount FROM range(1200) t(i)`

func viewing(v view.View) preview.Target { return preview.Target{View: &v} }

func (e editor) share(name, sql string) {
	e.write("pipes/"+name+".yaml", fmt.Sprintf("nodes:\n  - n: {sql: %q}\nshare: %s\n", sql, name))
}

func (e editor) viewed(v view.View) preview.Rows {
	e.Helper()
	rows := ask[preview.Rows](e, "POST /api/previews/main", viewing(v))
	if len(rows.Problems) > 0 {
		e.Fatalf("no rows of %#v: %s", v, messages(rows.Problems))
	}
	return rows
}

// table is a view's rows under their header.
func (e editor) table(v view.View) string {
	e.Helper()
	rows := e.viewed(v)
	var header []*string
	for _, column := range rows.Columns {
		header = append(header, &column.Name)
	}
	return linesOf(append([][]*string{header}, rows.Rows...))
}

func TestEachPivotFunctionAgreesWithPlainSQL(t *testing.T) {
	t.Parallel()
	e := newEditor(t, nil)
	e.share("sales", viewedSales)
	db := e.duckdb("CREATE TABLE sales AS " + viewedSales)
	plain := func(cells, rest string) string {
		return e.scalar(db, "SELECT string_agg(concat_ws('|', *COLUMNS(*)) || chr(10), '') FROM (SELECT coalesce(COLUMNS(*)::VARCHAR, 'NULL') FROM (SELECT "+cells+" FROM sales "+rest+"))")
	}
	for function, sql := range map[string]string{"sum": "sum", "average": "avg", "minimum": "min", "maximum": "max", "count": "count"} {
		pivot := func(rows, columns, values string) string {
			return e.table(view.View{Source: "sales", Pivot: &view.Pivot{Rows: strings.Fields(rows), Columns: strings.Fields(columns), Values: strings.Fields(values), Function: function}})
		}
		spell := strings.NewReplacer("$f", function, "$sql", sql).Replace
		e.equal(function+" of all", pivot("", "", "amount"), spell("$f_amount\n")+plain(spell("$sql(amount)"), ""))
		e.equal(function+" by rows", pivot("region year", "", "amount year"),
			spell("region|year|$f_amount|$f_year\n")+plain(spell("region, year, $sql(amount), $sql(year)"), "GROUP BY ALL ORDER BY 1, 2"))
		e.equal(function+" by columns", pivot("", "year", "amount year"), "2024_amount|2024_year|2025_amount|2025_year\n"+
			plain(spell("$sql(amount) FILTER (year = 2024), $sql(year) FILTER (year = 2024), $sql(amount) FILTER (year = 2025), $sql(year) FILTER (year = 2025)"), ""))
		header, cells := "region", "region"
		for _, year := range []string{"2024", "2025"} {
			for _, month := range []string{"9", "10", "NULL"} {
				header += "|" + year + "_" + month
				cells += fmt.Sprintf(", %s(amount) FILTER (year = %s AND month IS NOT DISTINCT FROM %s)", sql, year, month)
			}
		}
		e.equal(function+" by both", pivot("region", "year month", "amount"), header+"\n"+plain(cells, "GROUP BY ALL ORDER BY 1"))
	}
	e.equal("a count of rows", e.table(view.View{Source: "sales", Pivot: &view.Pivot{Rows: []string{"month"}, Function: "count"}}), "month|count\n9|400\n10|400\nNULL|400\n")
}

func TestAFieldSeesTheColumnsAsThoseBeforeItLeaveThem(t *testing.T) {
	t.Parallel()
	e := newEditor(t, map[string]string{"data/t.csv": "k,v\n1,5\n", "penstock.yaml": "name: test\nvariables: {rate: {type: int, default: 3}}\n"})
	fields := []view.Field{{Name: "before", Expression: "k"}, {Name: "K", Expression: "k * {{ var.rate }}"}, {Name: "after", Expression: "k + 1 -- the new one"}}
	e.equal("the rows", e.table(view.View{Source: "t", Fields: fields}), "k|v|before|after\n3|5|1|4\n")
}

func TestASourceMayHaveAnyName(t *testing.T) {
	t.Parallel()
	e := newEditor(t, nil)
	for _, name := range []string{"order", "filtered", "filtered.rejects", "2025", `it's "a": #b`, "{{ x }}"} {
		e.write("data/"+name+".csv", "k\n1\n2\n")
		e.equal(name, e.table(view.View{Source: name}), "k\n1\n2\n")
		e.equal(name+", filtered", e.passing(name, view.Filter{Column: "k", Operator: "above", Values: []string{"1"}}), "2")
	}
}

func TestASortTellsANameFromADirection(t *testing.T) {
	t.Parallel()
	e := newEditor(t, nil)
	e.share("wide", `FROM (VALUES (1, 1, 1), (2, 2, 2)) t(price, "price desc", "price ")`)
	for _, name := range []string{"price", "price desc", "price "} {
		e.equal(name, linesOf(e.viewed(view.View{Source: "wide", Sort: []sample.Order{{Column: name, Descending: true}}}).Rows), "2|2|2\n1|1|1\n")
	}
	e.share("long", `SELECT k, unnest(['price', 'price desc']) AS kind FROM range(2) t(k)`)
	pivot := &view.Pivot{Rows: []string{"k"}, Columns: []string{"kind"}, Values: []string{"k"}, Function: "sum"}
	e.equal("a heading", linesOf(e.viewed(view.View{Source: "long", Pivot: pivot, Sort: []sample.Order{{Column: "price", Descending: true}}}).Rows), "1|1|1\n0|0|0\n")
}

func TestAViewsProblemsSpeakOfItsSettings(t *testing.T) {
	t.Parallel()
	e := newEditor(t, map[string]string{"data/t.csv": "k\n1\n", "pipes/asks.yaml": "params: [{name: p, type: int}]\nnodes:\n  - n: {sql: 'SELECT {{ p }} AS p'}\nshare: asks\n"})
	e.share("sales", viewedSales)
	e.share("nul", "SELECT chr(0) AS k")
	field := func(expression string) view.View {
		return view.View{Source: "sales", Fields: []view.Field{{Name: "fine", Expression: "1"}, {Name: "f", Expression: expression}}}
	}
	across := func(columns ...string) *view.Pivot { return &view.Pivot{Columns: columns, Function: "count"} }
	none := []view.Filter{{Column: "id", Operator: "below", Values: []string{"0"}}}
	ofPipes := regexp.MustCompile("node|YAML|yaml|`|computed|pivoted|sorted|chosen")
	for _, c := range []struct {
		view view.View
		want string
	}{
		{view.View{Source: "sale"}, `source: no source or shared pipe is named "sale" (did you mean "sales"?)`},
		{view.View{Source: "{{ x }}", Fields: field("1").Fields}, `source: no source or shared pipe is named "{{ x }}"`},
		{view.View{Source: "asks"}, `params: the param "p" needs a value`},
		{view.View{Source: "asks", Params: map[string][]string{"p": {"x"}}}, `params: wrong value for param "p"`},
		{view.View{Source: "asks", Params: map[string][]string{"q": {"1"}}}, `params: pipe "asks" has no param named "q"`},
		{view.View{Source: "t", Params: map[string][]string{"p": {"1"}}}, `params: "t" is not a shared pipe`},
		{view.View{Source: "gone", Params: map[string][]string{"p": {"1"}}}, `params: "gone" is not a shared pipe`},
		{field("amont * 2"), `fields.1: there is no column "amont" (did you mean "amount"?)`},
		{field("1 +"), "fields.1: the expression ends too soon"},
		{field("1, 2"), "fields.1: only one expression"},
		{field("(FROM 'data/t.csv')"), "fields.1: an expression cannot hold a subquery"},
		{field("sum(amount)"), "fields.1: sum works on many rows, and a field on one"},
		{field("{{ var.x }}"), `fields.1: "var.x" is not a param or a variable`},
		{field("region::INTEGER"), "fields.1: Could not convert"},
		{view.View{Source: "sales", Filters: []view.Filter{none[0], {Column: "id", Operator: "above", Values: []string{"x"}}}}, `filters.1: column "id" cannot be compared with "x"`},
		{view.View{Source: "sales", Pivot: across("id")}, `pivot: column "id" has more than 500 values, and a pivot adds at most 500 columns (add a filter`},
		{view.View{Source: "sales", Pivot: across("year", "id")}, `pivot: columns "year", "id" have more than 500 combinations`},
		{view.View{Source: "nul", Pivot: across("k")}, `pivot: a value of column "k" holds a NUL`},
		{view.View{Source: "sales", Filters: none, Pivot: across("year")}, "pivot: no rows are left"},
		{view.View{Source: "sales", Pivot: across("year"), Sort: []sample.Order{{Column: "2023"}}}, `sort: the result has no column "2023" to sort by`},
		{view.View{Source: "sales", Pivot: across("region"), Sort: []sample.Order{{Column: "r9", Descending: true}}}, `sort: the result has no column "r9" to sort by`},
	} {
		got := ""
		for _, p := range ask[preview.Rows](e, "POST /api/previews/main", viewing(c.view)).Problems {
			got += fmt.Sprintf("%s: %s (%s)", p.Setting, p.Error(), p.Hint)
		}
		if !strings.HasPrefix(got, c.want) || ofPipes.MatchString(got) {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}

func TestAViewItsPipeAndItsDownloadsHoldTheSameRows(t *testing.T) {
	t.Parallel()
	e := newEditor(t, nil)
	e.share("sales", viewedSales)
	v := view.View{
		Source: "sales", Fields: []view.Field{{Name: "twice id", Expression: "id * 2"}},
		Filters: []view.Filter{{Column: "region", Operator: "not_equals", Values: []string{"r1"}}}, Sort: []sample.Order{{Column: "id", Descending: true}},
		Pivot: &view.Pivot{Rows: []string{"id"}, Columns: []string{"year", "month"}, Values: []string{"twice id"}, Function: "maximum", HideRepeats: true},
	}
	e.write("pipes/turned.yaml", ask[preview.Written](e, "POST /api/view-pipe", viewing(v)).Text)
	whole := e.rows("turned")
	lines := strings.SplitAfter(whole, "\n")
	e.equal("the pipe's rows", len(lines)-2, 900)
	header, shown, _ := strings.Cut(strings.ReplaceAll(e.table(v), "|", ","), "\n")
	e.equal("the view", header+"\n"+strings.ReplaceAll(shown, "NULL", ""), strings.Join(lines[:501], ""))

	_, file := e.download(preview.Download{Look: preview.Look{Target: viewing(v)}, Format: "csv"})
	e.equal("the CSV file", file.body, "\ufeff"+whole)
	_, file = e.download(preview.Download{Look: preview.Look{Target: viewing(v)}, Format: "xlsx"})
	e.write("data/sheet.xlsx", file.body)
	e.equal("the workbook", e.rows("sheet"), whole)
}

func TestTheViewerStoresNoResult(t *testing.T) {
	t.Parallel()
	e := newEditor(t, map[string]string{"data/text.csv": "id,k\n1,2\n"})
	e.share("drawn", "SELECT i AS id, i % 3 AS k, random() AS r FROM range(1000) t(i)")
	e.share("picked", "FROM text LIMIT 1")
	e.share("large", "SELECT i AS id, i % 3 AS k FROM range(1100000) t(i)")
	for _, source := range []string{"text", "drawn", "picked", "large"} {
		rows := view.View{Source: source, Fields: []view.Field{{Name: "luck", Expression: "random()"}}, Filters: []view.Filter{{Column: "id", Operator: "below", Values: []string{"700"}}}}
		wide := view.View{Source: source, Pivot: &view.Pivot{Columns: []string{"k"}, Function: "count"}}
		for _, v := range []view.View{{Source: source}, rows, wide} {
			e.viewed(v)
			ask[any](e, "POST /api/counts/main", viewing(v))
			ask[any](e, "POST /api/columns", viewing(v))
			ask[any](e, "POST /api/view-pipe", viewing(v))
			e.listed(source, "k")
			figure := ask[preview.Charted](e, "POST /api/figures/main", preview.Charting{Target: viewing(v), Chart: chart.Chart{Kind: "bars", X: "k"}}).Figure
			e.equal("a chart of "+source, figure != nil, true)
			e.download(preview.Download{Look: preview.Look{Target: viewing(v)}, Format: "csv"})
		}
	}
	// The step cache stores in turn, so whatever the Viewer had asked of it would be there before this.
	e.kept(querying("SELECT 1 AS k"), "n")
	e.equal("stored results", len(e.files(".penstock/cache/results")), 1)
}

func TestOnlyAListParamIsReadAsJSON(t *testing.T) {
	t.Parallel()
	e := newEditor(t, map[string]string{"pipes/p.yaml": "params: [{name: text}, {name: tags, type: list}]\nshare: p\n" +
		"nodes:\n  - n: {sql: \"SELECT {{ text }} AS text, count(*) AS n FROM unnest(['a,b', 'c', 'd']) t(tag) WHERE tag IN {{ tags }}\"}\n"})
	for typed, want := range map[string]string{`["a,b", "c"]`: "2", `["c"]`: "1", `a,b`: "1", `[]`: "0"} {
		e.equal(typed, e.table(view.View{Source: "p", Params: map[string][]string{"text": {typed}, "tags": {typed}}}), "text|n\n"+typed+"|"+want+"\n")
	}
}
