package chart

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"penstock/internal/duck"
	"penstock/internal/quote"
	"penstock/internal/sample"
)

// example is a chart of some rows, and the sketch of its figure.
type example struct {
	name, rows string
	chart      Chart
	want       string
}

func pairs(values string) string   { return "FROM (VALUES " + values + ") t(x, v)" }
func triples(values string) string { return "FROM (VALUES " + values + ") t(x, s, v)" }

func try(t *testing.T, examples []example) {
	engine := open(t)
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			table := create(t, engine, e.rows)
			for _, table := range []sample.Table{table, fused(table)} {
				f := draw(t, table, e.chart)
				if got := sketch(f); got != e.want {
					t.Fatalf("\n got %s\nwant %s", got, e.want)
				}
				if text, err := json.Marshal(f); err != nil || strings.Contains(string(text), ":null") {
					t.Fatalf("as JSON: %s, %v", text, err)
				}
			}
		})
	}
}

var total = of("sum", "v")

func TestWhatIsKeptAndWhatIsSaid(t *testing.T) {
	mixed := pairs("('a', 9), ('Other', 8), ('NULL', 7), (NULL, 6), ('e', 5), ('f', 5), ('g', 1), ('h', 0), ('i', -20), ('j', NULL)")
	odd := pairs("('a', 1::DOUBLE), ('b', 'nan'), ('c', 'inf'), ('d', NULL), ('e', -1)")
	try(t, []example{
		{"top", mixed, Chart{Kind: "bars", X: "x", Value: total, Top: 5},
			"a=9 Other=8 NULL=7 ∅=6 e=5 | 4 smaller categories of 10 are not drawn. | 1 category with a NULL value is not drawn."},
		{"pie", mixed, Chart{Kind: "pie", X: "x", Value: total}, "a=9 Other=8 NULL=7 ∅=6 e=5 (other)=6 | Other gathers 2 smaller categories. | " +
			"2 categories at or below zero are not drawn. | 1 category with a NULL value is not drawn."},
		{"pie without Other", mixed + " WHERE v > 0", Chart{Kind: "pie", X: "x", Value: of("maximum", "v")},
			"a=9 Other=8 NULL=7 ∅=6 e=5 | 2 smaller categories of 7 are not drawn."},
		{"waterfall", mixed + " WHERE v NOTNULL", Chart{Kind: "waterfall", X: "x", Value: total, Top: 2},
			"a=9 i=-20 (other)=32 | total 21 | Other gathers 7 smaller categories."},
		{"NaN is not largest", odd, Chart{Kind: "bars", X: "x", Value: total, Top: 2},
			"a=1.0 e=-1.0 | 2 categories with a NaN or infinite value are not drawn. | 1 category with a NULL value is not drawn."},
		{"gaps", odd, Chart{Kind: "lines", X: "x", Value: total},
			"a=1.0 b=∅ c=∅ d=∅ e=-1.0 | 2 NaN or infinite values are not drawn. | 1 NULL value is not drawn."},
		{"no total", odd + " WHERE x < 'c'", Chart{Kind: "waterfall", X: "x", Value: total},
			"a=1.0 | 1 category with a NaN or infinite value is not drawn. | The total is NaN or infinite, and is not drawn."},
		{"X without a place", pairs("(1.5::DOUBLE, 1), ('nan', 2), ('-inf', 3), (NULL, 4), (NULL, 5)"), Chart{Kind: "area", X: "x", Value: total},
			"1.5=1 | 4 rows whose x is NULL, NaN or infinite are not drawn."},
		{"not a sum of averages", triples("('a', 1, 4), ('a', 2, 4), ('b', 1, 5)"), Chart{Kind: "bars", X: "x", Series: "s", Value: of("average", "v"), Top: 1},
			"b/1=5 | 1 smaller category of 2 is not drawn. | 1 of 2 series is not drawn."},
		{"only in other series", "SELECT 'k' || i AS x, i AS s, i AS v FROM range(7) t(i)", Chart{Kind: "bars", X: "x", Series: "s", Value: total},
			"k6/6=6 k5/5=5 k4/4=4 k3/3=3 k2/2=2 | 2 categories with nothing in the drawn series are not drawn. | 2 of 7 series are not drawn."},
		{"tiles within tiles", triples("('a', 'p', 5), ('a', 'q', -1), ('b', 'q', 1), ('c', 'p', 1), ('c', 'q', -1)"),
			Chart{Kind: "treemap", X: "x", Series: "s", Value: total}, "a/p=5 b/q=1 | 1 category at or below zero is not drawn. | 1 value at or below zero is not drawn."},
		{"rows and values", pairs("(true, 1), (true, NULL), (false, NULL)"), Chart{Kind: "bars_line", X: "x", Second: of("count", "v")}, "true=2,1 false=1,0"},
		{"an ENUM's own order", pairs("('a'::ENUM('b', 'a'), 2), ('b'::ENUM('b', 'a'), 1)"), Chart{Kind: "lines", X: "x", Value: total}, "b=1 a=2"},
		{"times in order", pairs("(TIME '10:00', 2), (TIME '09:00', 1)"), Chart{Kind: "bars", X: "x", Value: total}, "09:00:00=1 10:00:00=2"},
		{"long labels", pairs("(repeat('é', 300) || 'a', 2), (repeat('é', 300) || 'b', 1)"), Chart{Kind: "bars", X: "x", Value: total},
			strings.Repeat("é", 200) + "…=2 " + strings.Repeat("é", 200) + "…=1"},
	})
}

func TestNothingToDraw(t *testing.T) {
	none, nulls := pairs("('a', 1)")+" LIMIT 0", pairs("('a', NULL::INT)")
	try(t, []example{
		{"no rows", none, Chart{Kind: "waterfall", X: "x"}, "empty: There are no rows."},
		{"a count of none", none, Chart{Kind: "kpi"}, "total 0"},
		{"a trend of none", none, Chart{Kind: "kpi", X: "x"}, "total 0"},
		{"no distinct values", none, Chart{Kind: "kpi", X: "x", Value: of("distinct", "v")}, "total 0"},
		{"a sum of none", none, Chart{Kind: "kpi", Value: total}, "empty: There are no rows."},
		{"a NULL total", nulls, Chart{Kind: "gauge", Value: total}, "empty: The values are all NULL."},
		{"NULL bars", nulls, Chart{Kind: "bars", X: "x", Value: total}, "a=∅ | 1 NULL value is not drawn. | empty: The values are all NULL."},
		{"zero", pairs("('a', 0)"), Chart{Kind: "funnel", X: "x", Value: total}, "1 category at or below zero is not drawn. | empty: Nothing is above zero."},
		{"no dates", pairs("(NULL::DATE, 0)"), Chart{Kind: "lines", X: "x", Period: "auto"},
			"1 row whose x is NULL or infinite is not drawn. | empty: No row has a place on the axis."},
	})
}

func TestNumbersKeepEveryDigit(t *testing.T) {
	gauge := func(name, function, values, want string) example {
		return example{name, "SELECT unnest([" + values + "]) AS v", Chart{Kind: "gauge", Value: of(function, "v")}, "total " + want}
	}
	const most = "170141183460469231731687303715884105727"
	try(t, []example{
		gauge("sum", "sum", "9007199254740992, 1", "9007199254740993"),
		gauge("unsigned sum", "sum", most+"::UHUGEINT, 2::UHUGEINT", "170141183460469231731687303715884105729"),
		gauge("average", "average", "9007199254740993, 9007199254740994", "9007199254740993.5"),
		gauge("endless average", "average", "1, 1, 2", "1.3333333333333333"),
		gauge("average of tenths", "average", "0.1, 0.1, 0.1", "0.1"),
		gauge("median of integers", "median", "9007199254740993", "9007199254740993"),
		gauge("median of decimals", "median", "1.01, 1.02", "1.015"),
		gauge("median of the largest", "median", most+", "+most+" - 1", "170141183460469231731687303715884105726.5"),
		gauge("median of floats", "median", "1e308, 1.5e308", "1.25e+308"),
		{"median of many", "FROM range(1000000) t(v)", Chart{Kind: "gauge", Value: of("median", "v")}, "total 499999.5"},
		{"ranks", pairs("('a', 9007199254740992), ('b', 9007199254740993)"), Chart{Kind: "bars", X: "x", Value: total}, "b=9007199254740993 a=9007199254740992"},
		{"equal averages tie", pairs("('a', 0.1), ('a', 0.1), ('a', 0.1), ('b', 0.1)"), Chart{Kind: "bars", X: "x", Value: of("average", "v")}, "a=0.1 b=0.1"},
		{"equal medians tie", pairs("('a', 0.15), ('b', 0.1), ('b', 0.2)"), Chart{Kind: "bars", X: "x", Value: of("median", "v")}, "a=0.15 b=0.15"},
		{"change", pairs("(1, 0.1), (2, 9007199254740993.3)"), Chart{Kind: "kpi", X: "x", Value: total},
			"1=0.1 2=9007199254740993.3 | total 9007199254740993.4 | change 0→1 9007199254740993.2 9.007e+16"},
	})
}

func TestLimitsAreTold(t *testing.T) {
	table := create(t, open(t), "SELECT i // 2 AS x, i % 2 AS s, i AS v, DATE '2000-01-01' + x::INT AS day FROM range(12000) t(i)")
	for _, c := range []struct {
		chart             Chart
		points            int
		first, last, told string
	}{
		{Chart{Kind: "lines", X: "day", Series: "s"}, 4000, "2000-01-01", "2005-06-22",
			"Only the first 2,000 of 6,000 categories are drawn. Choose a period, or filter the rows."},
		{Chart{Kind: "kpi", X: "day", Period: "day"}, 366, "2015-06-05", "2016-06-04",
			"The trend has only the last 366 of 6,000 categories. Choose a longer period, or filter the rows."},
		{Chart{Kind: "scatter", X: "x", Series: "s", Value: total, Second: total}, 5000, "3500", "5999",
			"3,500 smaller categories of 6,000 are not drawn, since the limit is 5,000 points. Filter the rows, or choose a column with fewer values."},
		{Chart{Kind: "heatmap", X: "x", Series: "s", Value: total}, 100, "5950", "5999", "5,950 smaller categories of 6,000 are not drawn."},
		{Chart{Kind: "funnel", X: "x", Value: total}, 20, "5999", "5980", "5,980 smaller categories of 6,000 are not drawn."},
	} {
		f := draw(t, table, c.chart)
		first, last := spelled(f.Categories[0]), spelled(f.Categories[len(f.Categories)-1])
		if len(f.Points) != c.points || first != c.first || last != c.last || strings.Join(f.LeftOut, "|") != c.told {
			t.Errorf("%s has %d points from %s to %s, and says %q", c.chart.Kind, len(f.Points), first, last, f.LeftOut)
		}
	}
}

func TestNamesNeverMeetOurs(t *testing.T) {
	var examples []example
	for _, n := range [][3]string{{"v", "x", "s"}, {"c2", "c0", "c1"}, {"level", "rowid", "n"}, {`a"b`, "'); --", "%s $1 *"}, {"É", "é", "t"}} {
		examples = append(examples, example{n[0], "FROM (VALUES ('a', 'p', 1), ('b', 'q', 2)) t(" + quote.List(n[:], quote.Name) + ")",
			Chart{Kind: "bars", X: n[0], Series: n[1], Value: of("median", n[2])}, "b/q=2 a/p=1"})
	}
	try(t, examples)
}

func TestEveryTypeIsDrawn(t *testing.T) {
	table := create(t, open(t), "SELECT *, int::VARIANT AS variant, to_json(int_array) AS json, NULL AS nothing FROM test_all_types(), range(2)")
	for _, column := range table.Columns {
		name := column.Name
		charts := []Chart{{Kind: "heatmap", X: name, Series: name, Value: of("distinct", name)}, {Kind: "kpi", X: name, Value: of("count", name)}}
		if column.IsNumber() {
			charts = append(charts, Chart{Kind: "bars", X: name, Value: of("median", name)}, Chart{Kind: "treemap", X: name, Series: name, Value: of("maximum", name)})
		}
		for _, c := range charts {
			f, err := Draw(t.Context(), table, c)
			if err != nil || f.Rows != 6 || len(f.Points) == 0 && name != "nothing" {
				t.Errorf("%s of %s: %s, %v", c.Kind, name, sketch(f), err)
			}
		}
	}
	if f := draw(t, table, Chart{Spec: []byte("{}")}); len(f.Table.Rows) != 6 {
		t.Errorf("a spec gets %d rows", len(f.Table.Rows))
	}
}

func TestEveryTypeOfNumberTakesEveryFunction(t *testing.T) {
	var examples []example
	for _, kind := range []string{"UTINYINT", "UBIGINT", "UHUGEINT", "BIGNUM"} {
		rows := "SELECT x, 'p' AS s, v::" + kind + " AS v " + pairs("('a', 1), ('a', 2), ('b', 200), ('b', 200)")
		for function, want := range map[string]string{"sum": "b/p=400 a/p=3", "average": "b/p=200 a/p=1.5", "minimum": "b/p=200 a/p=1", "median": "b/p=200 a/p=1.5"} {
			examples = append(examples, example{function + " of " + kind, rows, Chart{Kind: "treemap", X: "x", Series: "s", Value: of(function, "v")}, want})
		}
		examples = append(examples, example{"waterfall of " + kind, rows, Chart{Kind: "waterfall", X: "x", Value: total, Top: 1},
			"b=400 (other)=3 | total 403 | Other gathers 1 smaller category."})
	}
	try(t, examples)
}

func TestTheEnginesErrorsAreNotTheCharts(t *testing.T) {
	table := create(t, open(t), "SELECT DATE '2024-01-01' AS x")
	failure := &duck.Error{Message: "a node failed"}
	table.Query = func(context.Context, duck.Statement, func([]any) error) error { return failure }
	for _, c := range []Chart{{Kind: "bars", X: "x"}, {Kind: "bars", X: "x", Period: "auto"}, {Spec: []byte("{}")}} {
		_, err := Draw(t.Context(), table, c)
		if _, blamed := errors.AsType[*Misfit](err); blamed || !errors.Is(err, failure) {
			t.Errorf("%+v: %#v", c, err)
		}
	}
}
