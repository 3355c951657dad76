package chart

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"penstock/internal/sample"
)

func randomRows(t *rapid.T) string {
	pick := func(label string, choices ...string) string { return rapid.SampledFrom(choices).Draw(t, label) }
	kind := pick("type", "INTEGER", "HUGEINT", "DECIMAL(9,1)", "DECIMAL(38,10)", "DOUBLE", "FLOAT")
	values := []string{"NULL", "0", "1", "2", "-1", "3", "-2", "-7", "9"}
	if strings.Contains(kind, "(") {
		values = append(values, "0.5", "-1.5")
	} else if !strings.Contains(kind, "INT") {
		values = append(values, "0.5", "'nan'", "'inf'", "'-inf'")
	}
	texts := []string{"'a'", "NULL", "'Other'", "'NULL'", "''", "'B'", "'é'", "'c'", "'d'"}
	rows := make([]string, rapid.SampledFrom([]int{60, 25, 8, 3, 1, 0}).Draw(t, "rows")+1)
	for i := range rows {
		rows[i] = fmt.Sprintf("(%s::VARCHAR, %s::VARCHAR, %s::INT, %s::%s, %s::%[5]s)", pick("a", texts...), pick("b", texts...),
			pick("n", "NULL", "-1", "2", "10", "3", "4", "5", "6"), pick("v", values...), kind, pick("w", values...))
	}
	return fmt.Sprintf("FROM (VALUES %s) t(p, q, n, v, w) OFFSET 1", strings.Join(rows, ", "))
}

func randomChart(t *rapid.T, k kind) Chart {
	column := func(u use, label string, choices ...string) string {
		return rapid.SampledFrom(map[use][]string{unused: {""}, optional: append(choices, ""), needed: choices}[u]).Draw(t, label)
	}
	choices := names(functions)
	if k.additive {
		choices = choices[:2]
	}
	c := Chart{Kind: k.name, X: column(k.x, "x", "p", "n"), Series: column(k.series, "series", "q", "n")}
	c.Value = of(rapid.SampledFrom(choices).Draw(t, "function"), "v")
	if k.second == needed {
		c.Second = of(rapid.SampledFrom(choices).Draw(t, "second"), "w")
	}
	if k.top && c.X != "" {
		c.Top = rapid.IntRange(0, 6).Draw(t, "top")
	}
	return c
}

func parse(t tester, text *string) float64 {
	if text == nil {
		return math.NaN()
	}
	number, err := strconv.ParseFloat(*text, 64)
	check(t, err)
	return number
}

func drawn(t tester, f Figure, c Chart) (points []group) {
	for _, p := range f.Points {
		g := group{value: parse(t, p.Value), second: parse(t, p.Second)}
		if c.X != "" {
			g.x = spelled(f.Categories[p.Category])
		}
		if c.Series != "" {
			g.s = spelled(f.Series[p.Series])
		}
		points = append(points, g)
	}
	return points
}

// told adds up the counts in the sentences that match.
func told(f Figure, pattern string) (count int) {
	for _, sentence := range f.LeftOut {
		if match := regexp.MustCompile(`^(?:Other gathers )?(\d+) ` + pattern).FindStringSubmatch(sentence); match != nil {
			n, _ := strconv.Atoi(match[1])
			count += n
		}
	}
	return count
}

// account checks that each category, series and value is either drawn or told of.
func account(t tester, table sample.Table, c Chart, f Figure) {
	categories := len(slices.DeleteFunc(slices.Clone(f.Categories), func(l Label) bool { return l.Other })) + told(f, `(smaller )?categor`)
	if unplaced := told(f, `rows? whose`); unplaced > 0 {
		categories++
		if nulls := read(t, table, "FROM result WHERE n IS NULL"); len(nulls) != unplaced {
			t.Fatalf("%d rows have no place: %s", len(nulls), sketch(f))
		}
	}
	if all := groupBy(t, table, c, c.X, ""); categories != len(all) {
		t.Fatalf("there are %d categories: %s", len(all), sketch(f))
	}
	if all := groupBy(t, table, c, "", c.Series); c.Series != "" && len(f.Series)+told(f, `of \d+ series`) != len(all) {
		t.Fatalf("there are %d series: %s", len(all), sketch(f))
	}
	has := func(labels []Label, text string) bool {
		return slices.ContainsFunc(labels, func(l Label) bool { return spelled(l) == text })
	}
	within := only(groupBy(t, table, c, c.X, c.Series), func(g group) bool { return has(f.Categories, g.x) && (c.Series == "" || has(f.Series, g.s)) })
	values := only(drawn(t, f, c), func(g group) bool { return g.x != "(other)" && !math.IsNaN(g.value) })
	if len(values)+told(f, `(NULL |NaN or infinite )?value`) < len(within) {
		t.Fatalf("there are %d values: %s", len(within), sketch(f))
	}
}

func TestEveryKindAgreesWithPlainSQL(t *testing.T) {
	engine := open(t)
	rapid.Check(t, func(t *rapid.T) {
		table := create(t, engine, randomRows(t))
		for _, k := range rapid.Permutation(kinds).Draw(t, "kinds")[:3] {
			c := randomChart(t, k)
			f := draw(t, rapid.SampledFrom([]sample.Table{table, fused(table)}).Draw(t, "table"), c)
			if f.Rows != table.Rows {
				t.Fatalf("%+v read %d rows of %d", c, f.Rows, table.Rows)
			}
			var want []group
			if c.X != "" || c.Kind == "bullet" {
				want = expected(t, table, c)
			}
			for i := range want {
				if c.Second.Function == "" {
					want[i].second = math.NaN()
				}
			}
			if got := drawn(t, f, c); fmt.Sprint(got) != fmt.Sprint(want) {
				t.Fatalf("%+v\n got %v\nwant %v", c, got, want)
			}
			if all := groupBy(t, table, c, "", ""); k.total && len(all) > 0 && cmp.Compare(parse(t, f.Total), all[0].value) != 0 {
				t.Fatalf("%+v has the total %s, not %v", c, orNull(f.Total), all[0].value)
			}
			something := slices.ContainsFunc(want, func(g group) bool { return !math.IsNaN(g.value) || !math.IsNaN(g.second) })
			if (f.Empty == "") != (something || k.headline() && f.Total != nil) {
				t.Fatalf("%+v: %s", c, sketch(f))
			}
			if c.X != "" {
				account(t, table, c, f)
			}
		}
	})
}
