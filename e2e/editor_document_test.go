package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"penstock/internal/edit"
	"penstock/internal/job"
	"penstock/internal/preview"
	"penstock/internal/server"
)

// promise is what the document says that one route answers. Success is nil for a stream.
type promise struct {
	http.Handler
	success, failure *jsonschema.Schema
}

// promises finds a request's promise, and lists the routes.
var promises = sync.OnceValues(func() (*http.ServeMux, []string) {
	encoded, _ := json.Marshal(server.Document()) // the server's own test covers this
	document, _ := jsonschema.UnmarshalJSON(bytes.NewReader(encoded))
	compiler, mux := jsonschema.NewCompiler(), http.NewServeMux()
	if err := compiler.AddResource("urn:api", document); err != nil {
		panic(err)
	}
	var routes []string
	for path, methods := range document.(map[string]any)["paths"].(map[string]any) {
		for method := range methods.(map[string]any) {
			at := "urn:api#/paths/" + url.PathEscape(strings.ReplaceAll(path, "/", "~1")) + "/" + method
			p, route := promise{failure: compiler.MustCompile("urn:api#/components/schemas/Failure")}, strings.ToUpper(method)+" "+path
			if path != "/api/changes" && path != "/api/downloads/{id}" { // these two answer with no JSON
				p.success = compiler.MustCompile(at + "/responses/200/content/application~1json/schema")
			}
			mux.Handle(route, p)
			routes = append(routes, route)
		}
	}
	return mux, routes
})

func conforms(request *http.Request, got reply) error {
	mux, _ := promises()
	found, _ := mux.Handler(request)
	p, documented := found.(promise)
	if !documented {
		return errors.New("the document has no such route")
	}
	body, err := jsonschema.UnmarshalJSON(strings.NewReader(got.body))
	switch {
	case err != nil:
		return err
	case got.status == http.StatusOK:
		return p.success.Validate(body)
	case got.status == http.StatusInternalServerError:
		return errors.New("the server took the fault for its own")
	}
	return p.failure.Validate(body)
}

// The editor's TypeScript trusts the document, most of all when something is empty or broken.
func TestEveryAnswerIsAsTheDocumentSays(t *testing.T) {
	t.Parallel()
	const sound = "nodes:\n  - n: {sql: FROM t, tests: [unique: a]}\n  - file: {export: {file: out/p.csv}}\n"
	for name, c := range map[string]struct {
		files map[string]string
		// These are the statuses of the graph of p, and the end of its run.
		draft int
		run   string
	}{
		"sound":             {map[string]string{"pipes/p.yaml": sound, "data/t.csv": "a\n1\n"}, 200, "finished"},
		"no rows":           {map[string]string{"pipes/p.yaml": sound, "data/t.csv": "a\n"}, 200, "finished"},
		"a failed test":     {map[string]string{"pipes/p.yaml": sound, "data/t.csv": "a\n1\n1\n"}, 200, "failed"},
		"an empty source":   {map[string]string{"pipes/p.yaml": sound, "data/t.csv": ""}, 200, "failed"},
		"a ragged source":   {map[string]string{"pipes/p.yaml": sound, "data/t.csv": "a\n1\n\"2,3\n"}, 200, "failed"},
		"a missing source":  {map[string]string{"pipes/p.yaml": sound, "sources/t.yaml": "file: gone.csv"}, 200, "failed"},
		"an empty project":  {nil, 404, "failed"},
		"an empty pipe":     {map[string]string{"pipes/p.yaml": ""}, 200, "failed"},
		"no nodes":          {map[string]string{"pipes/p.yaml": "nodes: []"}, 200, "failed"},
		"odd nodes":         {map[string]string{"pipes/p.yaml": "nodes: [7, {n: }, {n: {sql: 1}}, {m: {nope: 1}}, {a: 1, b: 2}]\nparams: 3"}, 200, "failed"},
		"not YAML":          {map[string]string{"pipes/p.yaml": "nodes: [\n"}, 200, "failed"},
		"a missing param":   {map[string]string{"pipes/p.yaml": "params: [{name: x}]\nnodes:\n  - n: {sql: 'SELECT {{ x }} AS a'}\n"}, 200, "failed"},
		"a pipe in a cycle": {map[string]string{"pipes/p.yaml": "share: p\nnodes:\n  - n: {sql: FROM p}\n"}, 200, "failed"},
		"broken settings":   {map[string]string{"pipes/p.yaml": sound, "penstock.yaml": "name: ["}, 422, "failed"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// `serve` does not start on broken settings, since they say where the tables are.
			e, subject := newEditor(t, nil), preview.Subject{Pipe: "p"}
			for path, text := range c.files {
				e.write(path, text)
			}
			e.equal("status of the graph", e.send("POST /api/draft", subject).status, c.draft)
			e.send("GET /api/jobs", nil)
			e.send("GET /api/runs", nil)
			e.equal("the run", e.runJob(job.Order{Targets: []string{"p"}}).Status, c.run)
			for _, call := range []string{"GET /api/project", "GET /api/overview", "GET /api/runs", "GET /api/runs/1", "GET /api/file?path=pipes/p.yaml",
				"GET /api/layout?path=pipes/p.yaml", "POST /api/jobs/none/cancel", "DELETE /api/jobs"} {
				e.send(call, nil)
			}
			e.send("POST /api/check", subject)
			e.send("POST /api/bundle", subject)
			e.send("POST /api/inspect", server.Inspection{Source: "t"})
			e.send("POST /api/previews/main", preview.Target{Box: "t"})
			e.send("POST /api/previews/main", preview.Target{Subject: subject, Box: "n"})
			for _, call := range []string{"previews/main", "counts/count", "columns", "outcome", "log"} {
				if got := e.send("POST /api/"+call, preview.Target{Subject: subject, Box: "file"}); got.status >= 500 {
					t.Errorf("%s: %s", call, got.body)
				}
			}
		})
	}
}

func TestAWrongCallIsToldWhatIsWrong(t *testing.T) {
	t.Parallel()
	const pipe = "nodes:\n  - n: {sql: SELECT 1 AS a}\n"
	e, p := newEditor(t, map[string]string{"pipes/p.yaml": pipe}), preview.Subject{Pipe: "p"}
	for _, c := range []struct {
		call   string
		body   any
		status int
		holds  string
	}{
		{"GET /api/specs", nil, 200, `"pivot"`},
		{"GET /api/functions", nil, 200, `"split_part"`},
		{"POST /api/data?name=t.csv", "a\n1\n", 200, `"source":"t"`},
		{"POST /api/data?name=t.csv", "a\n2\n", 409, "t.csv"},
		{"PUT /api/layout?path=pipes/p.yaml", `{"n": {"x": 1, "y": 2}}`, 200, "{}"},
		{"PUT /api/file?path=pipes/p.yaml", server.Save{Text: "nodes: []", Base: "older"}, 409, "SELECT 1"},
		{"DELETE /api/file?path=pipes/p.yaml&base=older", nil, 409, "SELECT 1"},
		{"GET /api/runs/99", nil, 422, "99"},
		{"GET /api/runs?limit=0", nil, 422, "limit"},
		{"GET /api/overview?environment=nope", nil, 200, "nope"},
		{"POST /api/check", "{", 400, "message"},
		{"POST /api/check", `{"pype": "p"}`, 422, "pype"},
		{"POST /api/check", preview.Subject{}, 200, "no pipe"},
		{"POST /api/check", preview.Subject{Pipe: "p", Within: "n"}, 200, "uses no template"},
		{"POST /api/check", preview.Subject{Pipe: "p", Params: map[string][]string{"nope": {}}}, 200, "nope"},
		{"POST /api/check", drafted(strings.Repeat("#", 64<<20)), 413, "too large"},
		{"POST /api/previews/main", preview.Target{Subject: p, Box: "nope"}, 200, "no node named"},
		{"POST /api/draft", server.Change{Subject: drafted(pipe), File: "pipes/p.yaml", Edits: []edit.Edit{{Op: edit.Delete, Node: "nope"}}}, 422, "nope"},
		{"POST /api/draft", server.Change{Subject: p, File: "pipes/p.yaml", Edits: []edit.Edit{{Op: edit.Add, Kind: "sql"}}}, 422, "not among the drafts"},
		{"POST /api/draft", server.Change{Subject: drafted(pipe), File: "pipes/p.yaml", Edits: []edit.Edit{{Op: edit.Set, Node: "n"}}}, 422, "message"},
	} {
		if got := e.send(c.call, c.body); got.status != c.status || !strings.Contains(got.body, c.holds) {
			t.Errorf("%s %.80s: %d %.300s\nwant %d and %s", c.call, fmt.Sprint(c.body), got.status, got.body, c.status, c.holds)
		}
	}
	e.equal("the pipe", e.read("pipes/p.yaml"), pipe)
}
