package e2e

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"penstock/internal/plan"
	"penstock/internal/workspace"
)

// detachCase is a template named t, and a pipe named p whose node u uses it.
type detachCase struct {
	name, template, pipe string
	// calls are the other arguments with which the rows must stay the same.
	calls []string
	// holds is text that the new file must hold, or the refusal if refused is set.
	holds   []string
	refused bool
	// files are any others in the project.
	files map[string]string
}

func detachProject(t *testing.T, c detachCase) project {
	p := newProject(t, map[string]string{
		"penstock.yaml": `name: test
variables: {floor: {default: 10}, key: {default: status}, keys: {default: [status, id]}, table: {default: orders}, since: {default: 2025-01-02}}`,
		"data/orders.csv":    "id,customer,status,amount,day,order\n1,1,paid,5,2025-01-01,a\n2,1,it's,20,2025-01-02,b\n3,2,paid,30,2025-01-03,\n4,9,open,,2025-01-04,d\n",
		"data/customers.csv": "id,name\n1,Ada\n2,Bo\n",
		"pipes/lib.yaml": `params: [{name: n, default: 1}, {name: xs, default: [1]}, {name: s, optional: true}, {name: f, default: 0.5}]
nodes: [{a: {sql: "SELECT {{ n }} AS n, {{ xs }} AS xs, {{ s }} AS s, {{ f }} AS f"}}]
share: lib`,
		"templates/inner.yaml": `inputs: [a, b]
params: [{name: by, type: list, items: column}, {name: n, default: 3}]
nodes: [{both: {union: b}}, {few: {sql: "SELECT DISTINCT {{ by }}, {{ n }} AS n FROM \"both\""}}]`,
		"templates/t.yaml": c.template,
		"pipes/p.yaml":     c.pipe,
	})
	for name, content := range c.files {
		p.write(name, content)
	}
	return p
}

// behaviour is all that detaching must keep: each node's types and rows, and the verdicts of all tests.
func (p project) behaviour(nodes, calls []string) string {
	var seen []string
	for _, call := range append([]string{""}, calls...) {
		for _, node := range nodes {
			rows := strings.Split(p.rows("p."+node, strings.Fields(call)...), "\n")
			if node != "sorted" {
				slices.Sort(rows)
			}
			seen = append(seen, call+" "+node+": "+strings.Join(rows, " | "))
		}
	}
	for _, node := range nodes {
		seen = append(seen, p.types("p."+node))
	}
	var verdicts []string
	for node := range maps.Values(p.run("p")) {
		for _, test := range node.Tests {
			verdicts = append(verdicts, fmt.Sprint(test))
		}
	}
	slices.Sort(verdicts)
	_, _, status := p.call("test", "p")
	p.equal("status of the unit tests", status, 0)
	return strings.Join(append(seen, verdicts...), "\n")
}

func TestDetachKeepsRowsAndTests(t *testing.T) {
	for _, c := range detachCases(t) {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			p := detachProject(t, c)
			if c.refused {
				_, said, status := p.call("detach", "p.u")
				p.equal("status of "+said, status, 2)
				p.equal("the file", p.read("pipes/p.yaml"), c.pipe)
				p.holds(said, c.holds)
				return
			}
			nodes := p.nodesOf("p")
			before := p.behaviour(nodes, c.calls)
			p.ok("detach", "p.u")
			t.Log(p.read("pipes/p.yaml"))
			p.holds(p.read("pipes/p.yaml"), c.holds)
			p.equal("the template", p.read("templates/t.yaml"), c.template)
			p.write("templates/t.yaml", "nodes: [{gone: {sql: SELECT 1}}]")
			p.equal("behaviour", p.behaviour(nodes, c.calls), before)
		})
	}
}

func TestDetachKeepsLineEndsAndTheByteOrderMark(t *testing.T) {
	p := detachProject(t, detachCase{
		template: "inputs: [rows]\nnodes:\n  - few:\n      sql: |\n        FROM rows\n        WHERE id < 3\n",
		pipe:     "\ufeffnodes:\r\n- u: {from: orders, use: t}\r\n\r\n# end",
	})
	p.ok("detach", "p.u")
	p.equal("the file", p.read("pipes/p.yaml"), "\ufeffnodes:\r\n- u:\r\n    sql: |\r\n      FROM orders\r\n      WHERE id < 3\r\n\r\n# end")
}

func TestDetachLeavesAFileThatChangedMeanwhile(t *testing.T) {
	p := detachProject(t, detachCase{template: "nodes: [{one: {sql: SELECT 1 AS n}}]", pipe: "nodes:\n- u: {use: t}\n"})
	w, err := workspace.Open(t.Context(), p.dir)
	p.must(err)
	defer func() { p.must(w.Close()) }()
	detached, err := w.Detach(t.Context(), plan.Request{}, "p.u", quiet{})
	p.must(err)
	p.write("pipes/p.yaml", "# mine")
	p.holds(fmt.Sprint(w.Save(detached)), []string{"changed meanwhile"})
	p.equal("the file", p.read("pipes/p.yaml"), "# mine")
}

func (p project) holds(text string, parts []string) {
	p.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			p.Errorf("%q is not in\n%s", part, text)
		}
	}
}

func (p project) nodesOf(pipe string) []string {
	_, loaded, err := workspace.Load(p.dir)
	p.must(err)
	return loaded.Pipe(pipe).NodeNames()
}

// detachCases reads files named CASE/template, CASE/pipe, CASE/calls, CASE/holds or CASE/refused, and CASE/PATH.
func detachCases(t *testing.T) (cases []detachCase) {
	archive, err := txtar.ParseFile("testdata/detach/shapes.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		name, part, _ := strings.Cut(file.Name, "/")
		if part == "template" {
			cases = append(cases, detachCase{name: name, template: string(file.Data), files: map[string]string{}})
		}
		switch c, lines := &cases[len(cases)-1], strings.Split(strings.TrimSpace(string(file.Data)), "\n"); part {
		case "template":
		case "pipe":
			c.pipe = string(file.Data)
		case "calls":
			c.calls = lines
		case "holds", "refused":
			c.holds, c.refused = lines, part == "refused"
		default:
			c.files[part] = string(file.Data)
		}
	}
	return cases
}
