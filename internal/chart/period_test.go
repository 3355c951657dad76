package chart

import (
	"fmt"
	"testing"
)

func dates(kind, values string) string { return "SELECT unnest([" + values + "])::" + kind + " AS x" }

func TestPeriods(t *testing.T) {
	by := func(period string) Chart { return Chart{Kind: "lines", X: "x", Period: period} }
	days := dates("DATE", "'2023-12-31', '2024-01-01', '2024-01-07', '2024-03-31'")
	repeated := dates("TIMESTAMPTZ", "'2024-11-03 05:30:00Z', '2024-11-03 06:30:00Z', '2024-11-03 06:30:00Z'")
	examples := []example{
		{"week", days, by("week"), "2023-12-25=1 2024-01-01=2 2024-03-25=1"},
		{"month", days, by("month"), "2023-12-01=1 2024-01-01=2 2024-03-01=1"},
		{"quarter", days, by("quarter"), "2023-10-01=1 2024-01-01=3"},
		{"year", days, by("year"), "2023-01-01=1 2024-01-01=3"},
		{"a repeated hour", repeated, by(""), "2024-11-03 01:30:00=1 2024-11-03 01:30:00=2"},
		{"the project's day", dates("TIMESTAMPTZ", "'2024-01-01 04:59:59Z', '2024-01-01 05:00:00Z'"), by("day"), "2023-12-31=1 2024-01-01=1"},
		{"infinity as a category", dates("DATE", "'infinity', NULL, '2024-05-05'"), Chart{Kind: "bars", X: "x", Period: "month"}, "2024-05-01=1 infinity=1 ∅=1"},
	}
	for _, kind := range []string{"TIMESTAMP_NS", "TIMESTAMPTZ_NS"} {
		examples = append(examples, example{"the end of a year in " + kind,
			dates(kind, "'1959-12-31 23:59:59.999999999', '2023-12-31 23:59:59.999999999', '2024-01-01'"), by("year"), "1959-01-01=1 2023-01-01=1 2024-01-01=1"})
	}
	for _, kind := range []string{"DATE", "TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS", "TIMESTAMPTZ", "TIMESTAMPTZ_NS"} {
		rows := dates(kind, "'2020-01-31 23:59:59', '2024-02-01', 'infinity', '-infinity', NULL")
		const unplaced = " | 3 rows whose x is NULL or infinite are not drawn."
		examples = append(examples,
			example{"auto of " + kind, rows, by("auto"), "2020-01-01=1 2024-02-01=1" + unplaced},
			example{"days of " + kind, rows, by("day"), "2020-01-31=1 2024-02-01=1" + unplaced})
	}
	try(t, examples)
}

func TestAutoChoosesTheFinestReadablePeriod(t *testing.T) {
	engine := open(t)
	for _, c := range []struct {
		last, kind string
		top        int
		want       string
	}{
		{"2024-01-01 01:59:59", "lines", 0, "minute timestamp 2024-01-01 01:59:00"},
		{"2024-01-01 02:00:00", "lines", 0, "hour timestamp 2024-01-01 02:00:00"},
		{"2024-01-05 23:59:59", "lines", 0, "hour timestamp 2024-01-05 23:00:00"},
		{"2024-01-01", "lines", 0, "day date 2024-01-01"},
		{"2024-01-03", "lines", 0, "day date 2024-01-03"},
		{"2024-04-29", "lines", 0, "day date 2024-04-29"},
		{"2024-04-30", "lines", 0, "week date 2024-04-29"},
		{"2033-12-31", "lines", 0, "month date 2033-12-01"},
		{"2034-01-01", "lines", 0, "quarter date 2034-01-01"},
		{"9999-12-31", "lines", 0, "year date 9999-01-01"},
		{"2024-12-31", "bars", 0, "month date 2024-12-01"},
		{"2024-12-31", "bars", 4, "quarter date 2024-10-01"},
		{"2024-01-14", "bars", 2, "week date 2024-01-08"},
		{"2024-01-15", "bars", 2, "month date 2024-01-01"},
		{"2024-12-31", "pie", 0, "quarter date 2024-10-01"},
	} {
		table := create(t, engine, dates("TIMESTAMPTZ", "'2024-01-01', '"+c.last+"'"))
		f := draw(t, fused(table), Chart{Kind: c.kind, X: "x", Period: "auto", Top: c.top})
		if got := fmt.Sprint(f.Period, " ", f.Axis, " ", spelled(f.Categories[len(f.Categories)-1])); got != c.want {
			t.Errorf("%+v: %s", c, got)
		}
	}
}

func TestAutoIsNoFinerThanTheDates(t *testing.T) {
	engine := open(t)
	for step, want := range map[string]string{
		"INTERVAL 1 DAY * i":                    "day",
		"INTERVAL 1 DAY * i + INTERVAL 9 HOUR":  "day",
		"INTERVAL 7 DAY * i":                    "week",
		"INTERVAL 28 DAY * i":                   "week", // one month would hold two
		"INTERVAL 1 MONTH * i":                  "month",
		"INTERVAL 1 MONTH * i - INTERVAL 1 DAY": "month",
		"INTERVAL 1 MONTH * (i + i // 4)":       "month",
		"INTERVAL 3 MONTH * i":                  "quarter",
		"INTERVAL 1 YEAR * (i % 5)":             "year",
	} {
		for _, kind := range []string{"DATE", "TIMESTAMP", "TIMESTAMPTZ"} {
			table := create(t, engine, "SELECT (DATE '2024-01-01' + "+step+")::"+kind+" AS x FROM range(15) t(i), range(2)")
			if f := draw(t, table, Chart{Kind: "lines", X: "x", Period: "auto"}); f.Period != want {
				t.Errorf("%s as %s is drawn by the %s", step, kind, f.Period)
			}
		}
	}
}

func TestAnAxisIsClaimedOnlyForLabelsThatFitIt(t *testing.T) {
	engine := open(t)
	for rows, want := range map[string]string{
		dates("DOUBLE", "1e300, -1e-9, NULL"):                 "number",
		dates("DOUBLE", "'1', 'nan'"):                         "category",
		dates("DATE", "'2024-01-01', NULL"):                   "date",
		dates("DATE", "'2024-01-01', 'infinity'"):             "category",
		dates("DATE", "'0044-03-15 (BC)'"):                    "category",
		dates("TIMESTAMPTZ", "'2024-01-01 10:00:00.5+02'"):    "timestamp",
		dates("VARCHAR", "'2024-01-01'"):                      "category",
		dates("TIME", "'10:00'"):                              "category",
		dates("TIMESTAMP[]", "['2024-01-01 10:00:00'], NULL"): "category",
	} {
		if f := draw(t, create(t, engine, rows), Chart{Kind: "bars", X: "x"}); f.Axis != want {
			t.Errorf("%s has the axis %q", rows, f.Axis)
		}
	}
}

func TestChange(t *testing.T) {
	kpi := Chart{Kind: "kpi", X: "x", Value: total}
	monthly := Chart{Kind: "kpi", X: "x", Value: total, Period: "month"}
	try(t, []example{
		{"from below zero", pairs("(DATE '2023-12-31', -4), (DATE '2024-01-05', -3), (NULL, 100)"), monthly,
			"2023-12-01=-4 2024-01-01=-3 | total 93 | change 0→1 1 0.25 | 1 row whose x is NULL or infinite is not drawn in the trend."},
		{"a missing month", pairs("(DATE '2024-01-31', 1), (DATE '2024-03-01', 2)"), monthly,
			"2024-01-01=1 2024-03-01=2 | total 3 | There is no change to show, since the month before 2024-03-01 has no rows."},
		{"from zero, past NULL", pairs("('a', 0), ('b', 2), (NULL, 5)"), kpi, "a=0 b=2 ∅=5 | total 7 | change 0→1 2"},
		{"one category", pairs("('a', 1), (NULL, 5)"), kpi, "a=1 ∅=5 | total 6"},
		{"no last value", pairs("(1, 1), (2, 2), (3, NULL)"), kpi,
			"1=1 2=2 3=∅ | total 3 | 1 NULL value is not drawn. | There is no change to show, since one of the last two categories has no value."},
	})
}
