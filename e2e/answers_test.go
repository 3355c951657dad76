package e2e

import (
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// sameRows compares two CSV texts cell by cell, allowing for rounding in sums of floats.
func (p project) sameRows(what, got, want string, wantSeparator rune) {
	p.Helper()
	gotRows, err := csv.NewReader(strings.NewReader(got)).ReadAll()
	p.must(err)
	reader := csv.NewReader(strings.NewReader(want))
	reader.Comma = wantSeparator
	wantRows, err := reader.ReadAll()
	p.must(err)
	p.equal(what+": lines", len(gotRows), len(wantRows))
	for i := 1; i < len(gotRows); i++ {
		p.equal(what+": columns", len(gotRows[i]), len(wantRows[i]))
		for j, cell := range gotRows[i] {
			a, errA := strconv.ParseFloat(cell, 64)
			b, errB := strconv.ParseFloat(wantRows[i][j], 64)
			if errA != nil || errB != nil || math.Abs(a-b) > 1e-9*math.Abs(b) {
				p.equal(fmt.Sprintf("%s: row %d, column %d", what, i, j+1), cell, wantRows[i][j])
			}
		}
	}
}

func copyTables(p project, format string, tables ...string) (statements []string) {
	p.must(os.MkdirAll(p.path("data"), 0o777))
	for _, table := range tables {
		statements = append(statements, fmt.Sprintf("COPY %s TO '%s'", table, p.path("data/"+table+"."+format)))
	}
	return statements
}

func TestTPCHQueriesAsNodesGiveTheOfficialAnswers(t *testing.T) {
	p := newProject(t, nil)
	db := p.duckdb("CALL dbgen(sf = 0.1)")
	p.exec(db, copyTables(p, "parquet", "lineitem", "orders", "part", "partsupp", "customer", "supplier", "nation", "region")...)
	pipe := "nodes:\n"
	for n := 1; n <= 22; n++ {
		query := p.scalar(db, fmt.Sprintf("SELECT query FROM tpch_queries() WHERE query_nr = %d", n))
		pipe += fmt.Sprintf("  - q%d:\n      sql: %q\n  - q%d_file:\n      export: {file: out/q%d.csv}\n", n, query, n, n)
	}
	p.write("pipes/tpch.yaml", pipe)
	p.run()
	for n := 1; n <= 22; n++ {
		answer := p.scalar(db, fmt.Sprintf("SELECT answer FROM tpch_answers() WHERE query_nr = %d AND scale_factor = 0.1", n))
		p.sameRows(fmt.Sprintf("query %d", n), p.read(fmt.Sprintf("out/q%d.csv", n)), answer, '|')
	}
}

func TestFlightsProject(t *testing.T) {
	p := project{t, t.TempDir()}
	p.must(os.CopyFS(p.dir, os.DirFS(shared(t, "projects/flights"))))
	p.must(os.CopyFS(p.path("data"), os.DirFS(shared(t, "data/nycflights13"))))
	arrived := p.run()["delays.arrived"]
	p.equal("the export", p.read("out/delays.csv"), p.read("expected.csv"))
	p.equal("arrived rows", *arrived.Rows, int64(327346))
	p.equal("the warning's count", arrived.Tests[2].Failures, int64(7537))
}

func TestRetailProjectEqualsHandTunedSQL(t *testing.T) {
	for _, format := range []string{"csv", "parquet"} {
		t.Run(format, func(t *testing.T) {
			p := project{t, t.TempDir()}
			p.must(os.CopyFS(p.dir, os.DirFS(shared(t, "projects/retail"))))
			p.must(os.Mkdir(p.path("floor"), 0o777))
			db := p.duckdb("CALL dbgen(sf = 0.05)")
			p.exec(db, copyTables(p, format, "lineitem", "orders", "part", "customer", "nation")...)
			p.exec(db, strings.ReplaceAll(p.read("floor.sql"), "'floor/", "'"+p.path("floor")+"/"))
			files, err := filepath.Glob(p.path("floor/*.csv"))
			p.must(err)
			p.equal("files of the hand-tuned SQL", len(files), 4)
			withKinds, err := os.ReadFile("../bench/retail_kinds.yaml")
			p.must(err)
			for _, pipe := range []string{string(withKinds), p.read("pipes/margin.yaml")} {
				p.write("pipes/margin.yaml", pipe)
				p.must(os.RemoveAll(p.path("out")))
				p.run()
				for _, file := range files {
					name := filepath.Base(file)
					p.sameRows(name, p.read("out/"+name), p.read("floor/"+name), ',')
				}
			}

			p.write("pipes/margin.yaml", strings.Replace(p.read("pipes/margin.yaml"), "place <= 3", "place <= 2", 1))
			p.run()
			statements := p.report("history", "last").Statements
			if len(statements) != 1 || strings.Contains(statements[0].SQL, "lineitem") {
				t.Fatalf("an edit to a late node went back to the sources: %+v", statements)
			}
		})
	}
}

// The reference page's own examples are cut out of it, and run as they stand.
func TestReferenceExamples(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(shared(t, "reference"), "pipes-and-nodes.txt"))
	p := newProject(t, map[string]string{
		"data/logs.csv": "timestamp,level,file,message\n2025-01-01 08:00:00,error,a.go,broke\n2025-01-01 09:00:00,info,b.go,fine\n",
	})
	p.must(err)
	var examples int
	for _, part := range strings.Split(string(page), "\ndescription: ")[1:] {
		example, _, _ := strings.Cut(part, "\n\n")
		if example, _, _ = strings.Cut(example, "\n  •"); !strings.Contains(example, "\nto:") {
			examples++
			p.write(fmt.Sprintf("pipes/example%d.yaml", examples), "description: "+example)
		}
	}
	p.equal("examples", examples, 3)
	p.run()
	p.equal("the draft", p.rows("example1"), "message\nbroke\n")
	p.equal("the published pipe", p.rows("example2", "--param", "level=info"), "message\nfine\n")
	p.equal("the full pipeline", p.rows("example3"), "level,error_count\nerror,1\n")
}

func TestPipeInTheContract(t *testing.T) {
	page, err := os.ReadFile(shared(t, "contract.md"))
	_, example, _ := strings.Cut(string(page), "## A pipe\n\n```yaml\n")
	example, _, _ = strings.Cut(example, "```")
	p := newProject(t, map[string]string{
		"penstock.yaml":      "name: shop\nvariables: {floor: {type: int, default: 100}}\n",
		"pipes/sales.yaml":   example,
		"data/orders.csv":    "order_id,customer_id,status,amount\n1,1,paid,150\n2,1,paid,200\n3,2,paid,300\n4,9,paid,400\n5,,paid,500\n6,1,open,600\n7,1,paid,50\n",
		"data/customers.csv": "id,region\n1,North\n2,South\n",
	})
	p.must(err)
	p.equal("the warning's count", p.run()["sales.paid"].Tests[0].Failures, int64(1))
	p.equal("the output", p.rows("revenue"), "region,orders,revenue\nNorth,2,350\n")
	p.equal("another region", p.rows("sales", "--param", "region=South"), "region,orders,revenue\nSouth,1,300\n")
	p.equal("the strays", p.rows(p.path("out/strays.xlsx"), "--sort", "1"), "order_id,customer_id,status,amount\n4,9,paid,400\n5,,paid,500\n")
}

func TestExampleInTheReadme(t *testing.T) {
	p := project{t, t.TempDir()}
	p.must(os.CopyFS(p.dir, os.DirFS("../examples/weather")))
	p.must(os.RemoveAll(p.path(".penstock")))
	p.run()
	readme, err := os.ReadFile("../README.md")
	p.must(err)
	if shown := p.ok("show", "rainfall"); !strings.Contains(string(readme), shown) {
		t.Fatalf("the README does not show these rows:\n%s", shown)
	}
}
