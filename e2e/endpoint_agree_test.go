package e2e

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"penstock/internal/endpoint"
)

// The plans that a case takes tell that other values share one exactly where that is safe. With none, it goes the general way.
var agreeingPipes = []struct {
	name, pipe string
	queries    []string
	plans      int
}{
	{"bound", publishedAs("bound", "{name: r, type: string}, {name: floor, type: float, default: 0}", "SELECT * FROM sales WHERE region = {{ r }} AND amount > {{ floor }}"),
		[]string{"r=North", "r=South", "R=E,%22st", "r='%3B--", "r=North&floor=11", "floor=1e-3&r=South"}, 2},
	{"optional", publishedAs("optional", "{name: id, type: int, optional: true}, {name: r, optional: true}",
		"SELECT * FROM sales WHERE true {% if id is defined %} AND id >= {{ id }} {% endif %} {% if r %} AND region = {{ r }} {% endif %}"),
		[]string{"", "id=2", "id=4", "id=9999999999", "r=North", "r=South", "r="}, 5},
	{"lists", publishedAs("lists", "{name: ids, type: list, items: int}", "SELECT id FROM sales WHERE id IN {{ ids }} ORDER BY id"),
		[]string{"ids=1&ids=3", "ids=2", "ids=[4,5]", "ids=[]"}, 2},
	{"dates", publishedAs("dates", "{name: since, type: date}, {name: days, type: int}", "SELECT id, day + {{ days }} AS due FROM sales WHERE day >= {{ since }} LIMIT {{ days }}"),
		[]string{"since=2025-01-02&days=2", "since=2025-02-01&days=1"}, 1},
	{"passed", publishedAs("passed", "{name: place, type: string}", "SELECT a.id, b.id AS other FROM bound(r := {{ place }}) a, bound(r := 'North') b ORDER BY ALL"),
		[]string{"place=North", "place=South"}, 1},
	{"inherited", publishedAs("inherited", "{name: r, type: string}", "FROM bound"), []string{"r=North", "r=South"}, 1},
	{"retyped", publishedAs("retyped", "{name: n, type: string}", "FROM optional(id := {{ n }})"), []string{"n=2", "n=04"}, 2},
	{"listed", publishedAs("listed", "{name: n, type: int}", "FROM lists(ids := [1, {{ n }}])"), []string{"n=2", "n=3"}, 2},
	{"branch", publishedAs("branch", "{name: by}, {name: floor, type: int}", "SELECT id FROM sales WHERE id > {{ floor }} ORDER BY {% if by == 'amount' %} amount {% else %} id DESC {% endif %}"),
		[]string{"by=amount&floor=1", "by=id&floor=1", "by=amount&floor=2"}, 2},
	{"looped", publishedAs("looped", "{name: ids, type: list, items: int}", "SELECT id FROM sales WHERE false {% for i in ids %} OR id = {{ i }} {% endfor %}"),
		[]string{"ids=1&ids=3", "ids=2&ids=4"}, 2},
	{"computed", publishedAs("computed", "{name: n, type: int}", "SELECT id FROM sales WHERE id = {{ n + 1 }}"), []string{"n=1", "n=2"}, 2},
	{"sampled", publishedAs("sampled", "{name: n, type: int}", "SELECT count(*) AS n FROM (FROM sales USING SAMPLE reservoir({{ n }} ROWS) REPEATABLE (1))"), []string{"n=1", "n=2"}, 2},
	{"digits", "params: [{name: d, type: int}]\nnodes:\n  - a: {sql: 'SELECT round(1.2345, {{ d }}) AS x UNION ALL SELECT NULL'}\n  - b: {fill_nulls: {values: {x: 0}}}\npublish: digits\n",
		[]string{"d=1", "d=3"}, 2},
	{"kinds", "params: [{name: r}, {name: n, type: int}]\nnodes:\n  - a: {from: sales, filter: {where: 'region <> {{ r }}'}}\n  - b: {sort: {by: [id]}}\n  - c: {limit: '{{ n }}'}\npublish: kinds\n",
		[]string{"r=North&n=1", "r=South&n=1", "r=South&n=2"}, 2},
	{"used", "params: [{name: n, type: int}]\nnodes:\n  - a: {from: sales, use: {template: above, params: {floor: '{{ n }}'}}}\npublish: used\n", []string{"n=1", "n=3"}, 2},
	{"tested", "params: [{name: n, type: int}]\nnodes:\n  - a:\n      sql: SELECT * FROM sales WHERE id <= {{ n }} ORDER BY id DESC LIMIT 3\n      tests: [{unique: id}, {not_null: day}]\npublish: tested\n",
		[]string{"n=-1", "n=2", "n=5"}, 1},
	{"ties", publishedAs("ties", "", "SELECT i, i % 3 AS k FROM range(1500) t(i) ORDER BY k"), []string{""}, 1},
	{"long", publishedAs("long", "{name: n, type: int}", "SELECT i FROM range(3000) t(i) WHERE i < {{ n }}"), []string{"n=2000", "n=2001", "n=3000", "n=1"}, 1},
	{"types", publishedAs("types", "", `SELECT *, 0.0/0.0 AS nan, 'NaN' AS "row", 9007199254740993::HUGEINT AS odd FROM test_all_types()`), []string{""}, 1},
	{"states", publishedAs("states", "", "SELECT region, countState() AS n, avgState(amount) AS mean FROM sales GROUP BY 1 ORDER BY 1"), []string{""}, 1},
	{"unnamed", publishedAs("unnamed", "{name: n, type: int}", "SELECT id + {{ n }} FROM sales"), []string{"n=1", "n=2"}, 0},
	{"wide", "params: [{name: n, type: int}]\nnodes:\n  - a: {sql: 'FROM sales WHERE id <= {{ n }}'}\n  - b: {pivot: {by: [day], column: region, measures: {total: sum(amount)}}}\npublish: wide\n",
		[]string{"n=1", "n=5"}, 0},
}

const everyFormat = "bound lists tested long types states wide"

func TestEndpointsGiveTheBytesThatShowDoes(t *testing.T) {
	t.Parallel()
	files := map[string]string{"data/sales.csv": salesCSV,
		"templates/above.yaml": "inputs: [rows]\nparams: [{name: floor, type: int}]\nnodes:\n  - a: {filter: {where: 'id > {{ floor }}'}}\n"}
	for _, c := range agreeingPipes {
		files["pipes/"+c.name+".yaml"] = c.pipe
	}
	all := newPublisher(t, files)
	for _, c := range agreeingPipes {
		t.Run(c.name, func(t *testing.T) {
			p := all.within(t)
			plans, unprepared := p.figure("plans_total"), p.figure("unprepared_queries_total")
			for i, query := range c.queries {
				for _, format := range endpoint.Formats {
					// Starting `show` is most of this test's time. Parquet cannot hold every type, and beside a test it may mark other columns as nullable.
					if format == "json" || (i == len(c.queries)-1 && strings.Contains(everyFormat, c.name) && (format != "parquet" || (c.name != "types" && c.name != "tested"))) {
						p.agrees(c.name, format, query)
					}
				}
			}
			p.equal("went the general way", p.figure("unprepared_queries_total") > unprepared, c.plans == 0)
			if c.plans > 0 {
				p.equal("plans", p.figure("plans_total")-plans, c.plans)
			}
		})
	}
	all.refuses("kinds.json?r=a&n=-1", 400, "n, r", "whole number")
	all.refuses("retyped.json?n=two", 400, `"two" is not a whole number`)
	var digits, states envelope
	all.must(json.Unmarshal([]byte(all.text("digits.json?d=2")), &digits))
	all.equal("the type of two digits", digits.Meta[0].Type, "DECIMAL(5,2)")
	all.must(json.Unmarshal([]byte(all.text("states.json")), &states))
	all.equal("the types of states", fmt.Sprint(states.Meta), "[{region VARCHAR} {n BIGINT} {mean DOUBLE}]")
	for _, exact := range []string{`"nan":"NaN"`, `"odd":9007199254740993`, `"dec38_10":9999999999999999999999999999.9999999999`, `"hugeint":170141183460469231731687303715884105727`} {
		all.equal(exact, strings.Contains(all.text("types.json"), exact), true)
	}
}

func TestAFusedEndpointThatFailsIsRedoneNodeByNode(t *testing.T) {
	t.Parallel()
	p := newPublisher(t, map[string]string{"data/codes.csv": "id,x\n1,10\n2,oops\n3,30\n", "data/good.csv": "id\n1\n3\n",
		"pipes/p.yaml":   "params: [{name: n, type: int}]\nnodes:\n  - a: {sql: 'FROM codes JOIN good ON codes.id % 5 = good.id % 5 SELECT codes.id, x'}\n  - b: {sql: 'SELECT id FROM a WHERE x::INTEGER > {{ n }}'}\npublish: p\n",
		"pipes/bad.yaml": "nodes:\n  - a: {sql: 'SELECT x::INTEGER AS x FROM codes'}\n  - b: {sql: FROM a}\npublish: bad\n"})
	p.agrees("p", "json", "n=20")
	p.refuses("bad.json", 500, "pipes/bad.yaml:2", "bad.a failed", "oops")
	p.equal("queries that were redone", p.figure("unprepared_queries_total") > 0, true)
	if got := p.as("guest", "--read", "bad").refuses("bad.json", 500, "console"); strings.Contains(got.body, "oops") {
		t.Errorf("a token was shown a cell: %s", got.body)
	}
	p.equal("times that the console was told", p.console.count("oops"), 1)
}

func TestAnIndexedSourceGivesTheSameRowsInTheSameOrder(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"data/README": "",
		"pipes/number.yaml": "params: [{name: k, type: int}]\nnodes:\n  - a: {sql: 'SELECT i AS k, word, k AS other FROM big'}\n" +
			"  - b: {sql: 'FROM a WHERE other = {{ k }} AND k >= 0 UNION ALL FROM a WHERE k = {{ k }}'}\npublish: number\n",
		"tables/plain.yaml": "columns: {i: BIGINT, k: BIGINT, word: VARCHAR}\n", "tables/keyed.yaml": "columns: {i: BIGINT, k: BIGINT, word: VARCHAR}\nkey: [k, word]\n",
		"pipes/kept.yaml": publishedAs("kept", "{name: k, type: int}", "FROM plain WHERE k = {{ k }} UNION ALL FROM keyed WHERE k = {{ k }} ORDER BY i"),
		"pipes/word.yaml": publishedAs("word", "{name: k}", "SELECT i, k FROM big WHERE {{ k }} = word")})
	p.duckdb(fmt.Sprintf("COPY (SELECT i, (hash(i) %% 500)::BIGINT AS k, if(i %% 2 = 0, 'often', (hash(-i) %% 2000)::VARCHAR) AS word FROM range(260000) t(i)) TO '%s'", p.path("data/big.parquet")))
	p.ok("append", "plain", p.path("data/big.parquet"))
	p.ok("append", "keyed", p.path("data/big.parquet"))
	served := p.publishing("")
	for n := 1000; served.figure("resident_files_total") < 4; n++ {
		served.text(fmt.Sprint("number.json?k=", n))
		served.text(fmt.Sprint("word.json?k=", n))
		served.text(fmt.Sprint("kept.json?k=", n))
	}
	for _, name := range []string{"plain", "keyed"} {
		posted := exchange(served.asking(t.Context(), "POST", "/v1/events/"+name, `{"i": -1, "k": 7, "word": "often"}`, "Content-Type", "application/x-ndjson"))
		p.equal(posted.body, posted.status, 200)
		served.agrees("kept", "json", "k=7")
	}
	served.agrees("number", "json", "k=7")
	served.agrees("word", "ndjson", "k=7")
	served.agrees("word", "csv", "k=8")
	served.agrees("word", "csv", "k=often")
	p.equal("queries with no plan", served.figure("unprepared_queries_total"), 0)
}

// The variable of the random projects becomes a param, which the second pipe's caller also gives to the first.
func TestEndpointsOfRandomProjectsAgreeWithShow(t *testing.T) {
	t.Parallel()
	large := largeParquet(t)
	for seed := range uint64(max(*seeds/6, 1)) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 2))
			r := newRandomProject(t, random, large, 4+random.IntN(6))
			p := r.publishing("")
			for round := range 3 {
				for name, text := range r.definitions() {
					if strings.HasPrefix(name, "pipes/") {
						text = "params: [{name: floor, type: int, default: 10}]\n" + strings.ReplaceAll(text, "var.floor", "floor")
					}
					if name == "pipes/second.yaml" {
						text += fmt.Sprintf("  - last:\n      sql: SELECT * FROM n%d WHERE k IS NULL OR k >= {{ floor }}\n", len(r.nodes)-1) +
							"      tests: [{fail_when: k < -1000}]\noutput: last\npublish: second\n"
					}
					r.write(name, text)
				}
				if round == 1 {
					r.run()
				}
				for _, format := range []string{"csv", "ndjson"} {
					floor := fmt.Sprint("floor=", 1+random.IntN(30))
					p.equal(format+" with "+floor, sortedLines(p.text("second."+format+"?"+floor)),
						sortedLines(p.ok("show", "second", "--limit", "0", "--format", format, "--param", floor)))
				}
				r.edit()
				r.edit()
			}
		})
	}
}
