package e2e

import (
	"io/fs"
	"maps"
	"os"
	"strings"
	"testing"

	"penstock/internal/demo"
)

func newDemo(t *testing.T) project {
	t.Helper()
	p := project{t, t.TempDir()}
	p.must(demo.Write(p.dir))
	return p
}

// filesIn gives the content of each file below a folder, by its path from there.
func (p project) filesIn(folder string) map[string]string {
	p.Helper()
	files := map[string]string{}
	p.must(fs.WalkDir(os.DirFS(p.path(folder)), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = p.read(folder + "/" + name)
		}
		return err
	}))
	return files
}

func TestDemoRuns(t *testing.T) {
	p := newDemo(t)
	p.ok("check")
	p.ok("test", "margin.discounts_come_out_of_the_margin")
	var warnings []string
	for _, entry := range p.report("run").Log {
		if entry.Level != "info" {
			warnings = append(warnings, entry.Node+": "+entry.Message)
		}
	}
	if len(warnings) != 1 || !strings.Contains(warnings[0], "sold_at_a_loss") {
		t.Errorf("want only the warning that the demo is meant to show, got %q", warnings)
	}
	p.equal("exports", len(p.filesIn("out/dev")), 6)

	db := p.duckdb("SET file_search_path = '" + p.dir + "'")
	for query, want := range map[string]string{
		`SELECT count(DISTINCT order_id) BETWEEN 28000 AND 32000 AND count(*) > count(DISTINCT order_id) FROM 'data/orders.csv'`: "true",
		`SELECT count(*) BETWEEN 75000 AND 85000 FROM 'data/order_lines.csv'`:                                                    "true",
		`SELECT count(*) FROM 'out/dev/margin.csv'`:                                                                              "144",
		`SELECT string_agg(category || ' ' || peak, ', ' ORDER BY category) FROM (
			SELECT category, arg_max(month(month), units) AS peak FROM 'out/dev/margin.csv' GROUP BY ALL)`: "Garden 5, Home 12, Kitchen 12, Outdoor 7, Stationery 8, Toys 12",
		`SELECT sum(revenue) FILTER (year(month) = 2025) > 1.1 * sum(revenue) FILTER (year(month) = 2024) FROM 'out/dev/margin.csv'`:                 "true",
		`SELECT avg(orders) FILTER (isodow(ordered_on) = 1) > 1.5 * avg(orders) FILTER (isodow(ordered_on) = 7) FROM 'out/dev/daily_orders.parquet'`: "true",
	} {
		p.equal(query, p.scalar(db, query), want)
	}
	for export, faulty := range map[string]string{
		"unreadable_lines":  `SELECT DISTINCT order_id, line FROM read_csv('data/order_lines.csv', all_varchar = true) WHERE NOT regexp_full_match(quantity, '\d+')`,
		"unknown_customers": `SELECT DISTINCT order_id FROM 'data/orders.csv' ANTI JOIN 'data/customers.ndjson' USING (customer_id)`,
	} {
		p.equal(export, p.scalar(db, "SELECT count(*) FROM 'out/dev/"+export+".csv'"), p.scalar(db, "SELECT nullif(count(*), 0) FROM ("+faulty+")"))
	}

	p.equal("rows for a param", strings.Count(p.rows("top_customers", "--param", "region=West", "--param", "top=3"), ",West,"), 3)
	p.ok("run", "margin", "--env", "prod")
	p.equal("the report in prod", p.read("out/prod/margin.csv"), p.read("out/dev/margin.csv"))
}

func TestDemoIsTheSameEachTime(t *testing.T) {
	p := newDemo(t)
	other := project{t, t.TempDir()}
	p.must(demo.Write(other.path("new/shop")))
	if !maps.Equal(p.filesIn("."), other.filesIn("new/shop")) {
		t.Fatal("two demos differ")
	}
}

func TestDemoOverwritesNothing(t *testing.T) {
	p := project{t, t.TempDir()}
	p.write("notes.txt", "mine")
	// The last path leaves room for the data, but not for the longest name among the definitions.
	long := p.path("new")
	for room := 4095 - len("/data/customers.ndjson"); len(long) < room; {
		long += "/" + strings.Repeat("x", max(1, min(200, room-len(long)-1)))
	}
	for dir, want := range map[string]string{p.dir: "is not empty", p.path("notes.txt"): "not a directory", long: "name too long"} {
		if err := demo.Write(dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	left, err := os.ReadDir(p.dir)
	p.must(err)
	p.equal("entries left", len(left), 1)
	p.equal("the file", p.read("notes.txt"), "mine")
}
