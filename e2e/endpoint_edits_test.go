package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestARequestRightAfterASaveSeesIt(t *testing.T) {
	t.Parallel()
	p := newPublisher(t, map[string]string{"data/rows.csv": "n\nNA\n1\n", "pipes/base.yaml": "nodes: [{a: {sql: SELECT 0 AS n}}]\nshare: base\n"})
	p.refuses("p.csv", 404)
	for n := range 3 {
		p.write("pipes/group/p.yaml", publishedAs("p", "", fmt.Sprintf("SELECT n + %d AS n FROM base", n)))
		p.equal("the pipe", p.text("p.csv"), fmt.Sprintf("n\n%d\n", n))
	}
	p.write("pipes/base.yaml", "nodes: [{a: {sql: 'SELECT count(n) * 10 AS n FROM rows'}}]\nshare: base\n")
	p.equal("a pipe that it reads", p.text("p.csv"), "n\n12\n")
	p.write("sources/rows.yaml", "options: {nulls: [none]}\n")
	p.equal("a source's options", p.text("p.csv"), "n\n22\n")
	p.write("pipes/group/p.yaml", publishedAs("q", "", "SELECT '2025-01-01 12:00:00Z'::TIMESTAMPTZ AS t"))
	p.refuses("p.csv", 404, `published as "q"`)
	p.equal("the first zone", p.text("q.csv"), "t\n2025-01-01 12:00:00+00\n")
	p.write("penstock.yaml", "name: test\ntimezone: Europe/Oslo\n")
	p.equal("another zone", p.text("q.csv"), "t\n2025-01-01 13:00:00+01\n")
	p.write("pipes/group/p.yaml", publishedAs("q", "{name: part}", "SELECT date_part({{ part }}, DATE '2025-03-01') AS n"))
	p.equal("a pipe that only real values suit", p.text("q.csv?part=month"), "n\n3\n")
	p.write("pipes/group/p.yaml", "nodes: [{a: {sql: FROM nowhere}}]\n")
	p.refuses("q.csv", 404)
	p.write("pipes/group/p.yaml", publishedAs("q", "", "SELECT 1"))
	p.text("q.csv")
	p.must(os.Remove(p.path("pipes/group/p.yaml")))
	p.refuses("q.csv", 404)
}

func TestABrokenEditLeavesTheLastGoodVersion(t *testing.T) {
	t.Parallel()
	good := map[string]string{"penstock.yaml": "name: test\n", "sources/rows.yaml": "options: {header: true}\n",
		"pipes/base.yaml": "nodes: [{a: {sql: FROM rows}}]\nshare: base\n",
		"pipes/p.yaml":    publishedAs("p", "{name: x, optional: true}", "SELECT n FROM base {% if x is defined %} WHERE n > 0 {% endif %}")}
	all := newPublisher(t, map[string]string{"data/rows.csv": "n\n0\n"})
	for i, edit := range []struct{ name, file, old, new string }{
		{"YAML", "pipes/p.yaml", "nodes:", "nodes: ["},
		{"an empty file", "pipes/p.yaml", good["pipes/p.yaml"], ""},
		{"syntax", "pipes/p.yaml", "SELECT", "SELEC"},
		{"a name", "pipes/p.yaml", "base", "bsae"},
		{"a column", "pipes/p.yaml", "SELECT n", "SELECT m"},
		{"a column in a branch", "pipes/p.yaml", "WHERE n", "WHERE m"},
		{"a test", "pipes/p.yaml", "publish", "      tests: [{not_null: m}]\npublish"},
		{"a misspelt publish", "pipes/p.yaml", "publish", "pubilsh"},
		{"an indented publish", "pipes/p.yaml", "publish", "      publish"},
		{"publish with no name", "pipes/p.yaml", "publish: p", "publish: [p"},
		{"publish as a flag", "pipes/p.yaml", "publish: p", "publish: true"},
		{"a pipe that it reads", "pipes/base.yaml", "FROM rows", "SELECT 1 AS m"},
		{"a source", "sources/rows.yaml", "header", "haeder"},
		{"the settings", "penstock.yaml", "name:", "title:"},
	} {
		t.Run(edit.name, func(t *testing.T) {
			p := all.within(t)
			for file, text := range good {
				p.write(file, text)
			}
			p.equal("the warning of a good version", p.get("p.csv").header.Get("Penstock-Warning"), "")
			told := p.console.count("last good version")
			p.write(edit.file+".new", strings.Replace(good[edit.file], edit.old, edit.new, 1))
			p.must(os.Rename(p.path(edit.file+".new"), p.path(edit.file)))
			for n := 10 * i; n < 10*i+2; n++ {
				p.write("data/rows.csv", fmt.Sprintf("n\n%d\n", n))
				got := p.get("p.csv")
				p.equal("fresh rows", got.body, fmt.Sprintf("n\n%d\n", n))
				p.equal("the warning", strings.Contains(got.header.Get("Penstock-Warning"), "last good"), true)
			}
			if now := p.console.count("last good version"); now == told {
				t.Errorf("the console was not told: %q", p.console.lines)
			}
		})
	}
}

func TestAnEndpointThatWasNeverGoodSaysWhy(t *testing.T) {
	t.Parallel()
	p := newPublisher(t, map[string]string{"data/rows.csv": "n\n1\n", "pipes/p.yaml": publishedAs("p", "", "SELECT m FROM rows")})
	for range 2 {
		p.refuses("p.json", 503, "pipes/p.yaml:5", `column "m"`)
	}
	p.equal("times that the console was told", p.console.count("endpoint p is broken"), 1)
	p.write("data/rows.csv", "m\n1\n")
	p.equal("mended by its data", p.text("p.csv"), "m\n1\n")
}
