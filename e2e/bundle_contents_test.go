package e2e

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"penstock/internal/plan"
	"penstock/internal/workspace"
)

func TestABundleKeepsTextAsItIs(t *testing.T) {
	const hard = `""" """" ''' \ \n \N{x} \""" {x} %s é 日本 🎉 ` + "\u00a0\u202e\U000e0001\t."
	files := map[string]string{
		"penstock.yaml": "\ufeffname: test\r\n# coding: latin-1 \\",
		`pipes/it's "a" \.yaml`: "description: |\r\n  " + hard + "\r\nnodes:\r\n  - text:\r\n      from: rows\r\n      mapping:\r\n        - name: t\r\n" +
			"          value: |-\r\n            " + hard + "\r\n  - file: {export: out/a.json}  \r\n# \"\"\"\"",
		"data/rows.csv": "n\n1\n",
	}
	p := newProject(t, files)
	p.ok("run")
	h := p.bundle(`it's "a" \`)
	h.write("data/rows.csv", files["data/rows.csv"])
	delete(files, "data/rows.csv")
	if carried := h.carried(); !maps.Equal(carried, files) {
		t.Fatalf("got %q, want %q", carried, files)
	}
	h.exits(0, nil, h.script)
	p.equal("the export", h.read("out/a.json"), p.read("out/a.json"))
	p.mentions(h.exits(0, nil, h.script, "-h"), hard)
}

func TestABundleHasWhatAnyCallReads(t *testing.T) {
	files := map[string]string{
		"penstock.yaml": "name: test\nvariables: {table: {default: small}}\nenvironments: {dev: {}, prod: {variables: {table: large}}}\n",
		".env":          "TOKEN=hunter2\n",
		"pipes/a.yaml": `params: [{name: more, optional: true}, {name: top, type: int}]
nodes:
  - chosen: {from: "{{ var.table }}", use: outer}
  - capped: {from: waits, limit: "{{ top }}"}
  - all:
      sql: |
        FROM chosen UNION ALL FROM capped UNION ALL FROM relayed UNION ALL FROM 'in/quoted.csv'
        {% if more is defined %} UNION ALL FROM extra {% endif %} ORDER BY n
      tests: [{references: {column: n, to: known}}]
  - file: {description: Not unused, export: out/a.csv}
`,
		"pipes/sub/branch.yaml": "nodes: [{all: {sql: FROM behind}}]\nshare: extra\n",
		"pipes/relay.yaml":      "nodes: [{file: {from: passed, export: out/relay.csv}}]\nshare: relayed\n",
		"pipes/other.yaml":      "nodes: [{all: {sql: FROM unused}}]\nshare: others\n",
		"templates/outer.yaml":  "inputs: [t]\nnodes: [{only: {use: {template: inner}}}]\n",
		"templates/inner.yaml":  "inputs: [t]\nnodes: [{only: {filter: n > 0}}]\n",
		"templates/idle.yaml":   "inputs: [t]\nnodes: [{only: {filter: n > 0}}]\n",
		"sources/large.yaml":    "file: in/large-*.csv\n",
		"sources/unused.yaml":   "url: https://me:hunter2@example.invalid/unused.csv\n",
	}
	data := map[string]string{"data/small.csv": "n\n1\n", "data/waits.csv": "n\n3\n", "data/passed.csv": "n\n4\n", "in/quoted.csv": "n\n5\n",
		"data/behind.csv": "n\n6\n", "data/known.csv": "n\n1\n2\n3\n4\n5\n6\n"}
	maps.Copy(files, data)
	p := newProject(t, files)
	h := p.bundle("a")
	p.equal("files", strings.Join(slices.Sorted(maps.Keys(h.carried())), " "),
		"penstock.yaml pipes/a.yaml pipes/relay.yaml pipes/sub/branch.yaml sources/large.yaml templates/inner.yaml templates/outer.yaml")
	p.mentions(h.exits(0, nil, h.script, "-h"), "in/large-*.csv\n    in/quoted.csv\n", "top (required)")
	data["in/large-1.csv"] = "n\n2\n"
	for name, content := range data {
		h.write(name, content)
	}
	h.exits(0, nil, h.script, "--param", "top=1")
	p.equal("by default", h.read("out/a.csv"), "n\n1\n3\n4\n5\n")
	h.exits(0, nil, h.script, "--param", "top=1", "--param", "more=yes", "--env", "prod")
	p.equal("in prod, with the branch", h.read("out/a.csv"), "n\n2\n3\n4\n5\n6\n")
}

const readsRemote = "nodes: [{file: {from: remote, export: out/a.csv}}]\n"

func TestABundleIsRefused(t *testing.T) {
	const plain = "url: https://example.invalid/a.csv?format=csv"
	for _, c := range []struct{ variables, source, want string }{
		{"", "url: https://me:hunter2@example.invalid/a.csv", "sources/remote.yaml:1: a URL here holds a credential"},
		{"", "url: https://hunter2@example.invalid/a.csv", "a URL here"},
		{"", plain + "&api_key=hunter2", "a URL here"},
		{"", plain + "&X-Amz-Signature=hunter2", "a URL here"},
		{"", plain + "&token={{ 'hunter2' }}", "a URL here"},
		{"", plain + "\n# was ?token=hunter2", "sources/remote.yaml:2: a URL here"},
		{"", "url: \"https://example.invalid/a.csv?tok\\\n  en=hunter2\"", "a URL here"},
		{"variables: {p: {default: hunter2}}", "url: https://me:{{ var.p }}@example.invalid/a.csv", `variable "p" holds a credential`},
		{"variables: {server: {default: 'https://me:hunter2@example.invalid'}}", "url: '{{ var.server }}/a.csv'", "penstock.yaml:2"},
		{"variables: {api_token: {optional: true}}\nenvironments: {dev: {}, prod: {variables: {api_token: hunter2}}}", plain, "$PENSTOCK_VAR_API_TOKEN"},
		{"", plain + "\nsize: large", `"size"`},
	} {
		p := newProject(t, map[string]string{"penstock.yaml": "name: test\n" + c.variables, "sources/remote.yaml": c.source, "pipes/a.yaml": readsRemote})
		stdout, stderr, status := p.call("bundle", "a")
		if status != 2 || stdout != "" || !strings.Contains(stderr, c.want) || strings.Contains(stderr, "hunter2") {
			t.Errorf("%s %s: exit status %d, want 2 and %q\n%s", c.variables, c.source, status, c.want, stderr)
		}
	}
	p := newProject(t, map[string]string{"pipes/sales.yaml": readsRemote})
	for pipe, want := range map[string]string{"sale": `did you mean "sales"`, "sales": `no node, source or shared pipe is named "remote"`} {
		_, stderr, status := p.call("bundle", pipe)
		p.equal("exit status", status, 2)
		p.mentions(stderr, want)
	}
}

func TestABundleTakesSecretsWhenItRuns(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = w.Write([]byte("seen\n" + r.URL.Query().Get("token") + "\n"))
	}))
	defer server.Close()
	p := newProject(t, map[string]string{
		"penstock.yaml":       "name: test\nvariables: {server: {type: string}, token: {type: string}}\n",
		"sources/remote.yaml": "url: '{{ var.server }}/a.csv?token={{ var.token }}'\n",
		"pipes/a.yaml":        readsRemote,
	})
	p.equal("the script, given a secret", p.ok("bundle", "a", "--var", "token=hunter2"), p.ok("bundle", "a"))
	h := p.bundle("a")
	env := []string{"PENSTOCK_VAR_SERVER=" + server.URL, "PENSTOCK_VAR_TOKEN=hunter2"}
	h.exits(0, env, h.script)
	p.equal("from the environment", h.read("out/a.csv"), "seen\nhunter2\n")
	h.exits(0, env, h.script, "--var", "token=flag")
	p.equal("from a flag", h.read("out/a.csv"), "seen\nflag\n")
}

func TestABundleHoldsUnsavedDrafts(t *testing.T) {
	p := newProject(t, map[string]string{"pipes/a.yaml": "nodes: [{saved: {sql: SELECT 1}}]\n"})
	w, err := workspace.Open(p.Context(), p.dir)
	p.must(err)
	defer func() { p.must(w.Close()) }()
	w.Files = fstest.MapFS{
		"penstock.yaml":      {Data: []byte("name: test\n")},
		"pipes/a.yaml":       {Data: []byte("nodes: [{drafted: {use: one}}]\n")},
		"templates/one.yaml": {Data: []byte("nodes: [{only: {sql: SELECT 2}}]\n")},
	}
	script, err := w.Bundle(p.Context(), plan.Request{}, "a")
	p.must(err)
	p.mentions(string(script), "drafted", "SELECT 2")
}
