package present

import (
	"strings"
	"testing"

	"penstock/internal/chart"
)

var bars = chart.Chart{Kind: "bars", X: "shop"}

func (d disk) charts(address string) []Chart {
	d.t.Helper()
	charts, err := ReadCharts(d, nil, address)
	must(d.t, err)
	return charts
}

func TestChartsAreWrittenOneToALine(t *testing.T) {
	d := newDisk(t)
	gauge := chart.Chart{Kind: "gauge", Value: chart.Measure{Function: "sum", Column: "n"}, Min: new(0.0), Target: new(0.1)}
	d.apply(SetChart(d, "p.a", "goal", &bars))
	d.apply(SetChart(d, "P.A", "Goal", &gauge))
	d.apply(SetChart(d, "p.a", "by shop", &bars))
	same(t, d.text(chartsFile), `{
  "outputs": {
    "p.a": {
      "by shop": {"kind": "bars", "x": "shop"},
      "Goal": {"kind": "gauge", "value": {"function": "sum", "column": "n"}, "min": 0, "target": 0.1}
    }
  }
}
`)
	same(t, d.charts("p.A"), []Chart{{Name: "by shop", Chart: bars}, {Name: "Goal", Chart: gauge}})
	same(t, d.charts("p.b"), []Chart{})
	d.apply(SetChart(d, "p.a", "GOAL", nil))
	d.apply(SetChart(d, "p.a", "by shop", nil))
	same(t, len(d.MapFS), 0)
}

func TestASpecKeepsItsOrderAndItsDigits(t *testing.T) {
	const spec = `{"mark": "bar", "z": [1.50, 12345678901234567890, 1E2], "Z": {}, "2": null, "1": "a < b,\n  \u00e9"}`
	const typed = "{\"spec\": {\n\t\"mark\":\"line\" ,\n\t\"height\": 2.0e2\n}}"
	d := newDisk(t, chartsFile, `{"outputs": {"p.a": {"typed": `+typed+`}}}`)
	d.apply(SetChart(d, "p.a", "sent", &chart.Chart{Spec: []byte(strings.ReplaceAll(spec, `, "`, ",\r\n\t\""))}))
	d.apply(SetChart(d, "p.a", "other", &bars))
	d.apply(Carry(d, "pipes/p.yaml", Moves{"a": "b"}))
	same(t, string(d.charts("p.b")[1].Chart.Spec), spec)
	same(t, strings.Contains(d.text(chartsFile), typed), true)
	must(t, Check(d).Err())
}

func TestABrokenChartIsListedAndReported(t *testing.T) {
	for written, want := range map[string][2]string{
		`{"knd": "bars"}`:                 {`charts.json:2:7: unknown key "knd"`, `did you mean "kind"?`},
		`{"value": {"colum": "n"}}`:       {`charts.json:2:17: unknown key "colum"`, `did you mean "column"?`},
		`{"kind": "gauge", "max": "9"}`:   {`charts.json:2:31: "max" must be a number`},
		`{"kind": "gauge", "max": 1e999}`: {`charts.json:2:31: "max" must be a number`},
		`{"spec": "bar"}`:                 {`charts.json:2:15: "spec" must be an object`},
		`{"kind": "brs", "x": "shop"}`:    {`charts.json:2:1: chart "c": `, "bars"},
		`[]`:                              {`charts.json:2:6: "c" must be an object`},
	} {
		d := newDisk(t, chartsFile, `{"outputs": {"p.a": {"sound": {"kind": "bars", "x": "shop"},`+"\n\"c\": "+written+"}}}")
		charts, problems := d.charts("p.a"), Check(d)
		if problem := charts[0].Problem; !strings.HasPrefix(problem, want[0]) || !strings.Contains(problem, want[1]) {
			t.Errorf("%s is listed with %q, want %q", written, problem, want)
		}
		same(t, charts, []Chart{{Name: "c", Problem: charts[0].Problem}, {Name: "sound", Chart: bars}})
		same(t, len(problems), 1)
		refused(t, problems, want[0])
	}
}

func TestAChartThatCouldNotBeReadBackIsRefused(t *testing.T) {
	d := newDisk(t)
	refused(t, errorOf(SetChart(d, "p", "c", &bars)), "not the address")
	refused(t, errorOf(SetChart(d, "p.a", " ", &bars)), "a chart needs a name")
	refused(t, errorOf(SetChart(d, "p.a", "c", &chart.Chart{Kind: "brs"})), "brs")
	for spec, want := range map[string]string{
		`[1]`:                   "object",
		`{"mark": `:             "JSON",
		"{\"title\": \"\xe6\"}": "UTF-8",
	} {
		refused(t, errorOf(SetChart(d, "p.a", "c", &chart.Chart{Spec: []byte(spec)})), want)
	}
}
