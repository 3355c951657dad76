package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strings"
	"testing"

	"penstock/internal/job"
	"penstock/internal/preview"
	"penstock/internal/server"
)

func TestNoNameLeadsToAFileOrAURL(t *testing.T) {
	t.Parallel()
	const secret = "a\nhush\n"
	e := newEditor(t, map[string]string{".env": secret, ".hidden/t.csv": secret, "data/.t.csv": secret, "pipes/.p.yaml": "description: hush", "loose.csv": secret})
	outside := newProject(t, map[string]string{"t.csv": secret}).path("t.csv")
	e.must(os.Symlink(outside, e.path("link.csv")))
	remote := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a name was taken for a URL") }))
	defer remote.Close()
	refused := func(call string, body any) {
		t.Helper()
		if got := e.send(call, body); strings.Contains(got.body, "hush") || !strings.Contains(got.body, `"message"`) {
			t.Errorf("%s %v: %d %s", call, body, got.status, got.body)
		}
	}
	for _, name := range []string{outside, "../002/t.csv", ".env", ".hidden/t.csv", "data/.t.csv", "data/../.hidden/t.csv", "pipes/.p.yaml", "link.csv", "loose.csv", remote.URL + "/t.csv"} {
		refused("POST /api/previews/main", preview.Target{Box: name})
		refused("POST /api/previews/main", preview.Target{Subject: querying("SELECT 1"), Box: "source:" + name})
		refused("POST /api/previews/main", preview.Target{Subject: preview.Subject{Pipe: name}, Box: "n"})
		refused("POST /api/inspect", server.Inspection{Source: name})
		refused("POST /api/bundle", preview.Subject{Pipe: name})
		refused("GET /api/file?path="+url.QueryEscape(name), nil)
		refused("POST /api/previews/main", preview.Target{Subject: querying("FROM read_text('" + name + "')"), Box: "n"})
		if name == "loose.csv" { // a quoted path within the project is a source
			continue
		}
		refused("POST /api/previews/main", preview.Target{Subject: querying("FROM '" + name + "'"), Box: "n"})
		if name != "link.csv" { // a source may follow a link
			refused("POST /api/previews/main", preview.Target{Subject: preview.Subject{Drafts: map[string]string{"sources/s.yaml": fmt.Sprintf("file: %q\nformat: csv", name)}}, Box: "s"})
		}
	}
}

func TestAURLsCredentialsAreInNoAnswer(t *testing.T) {
	t.Parallel()
	remote := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/t.csv", "/unknown":
			_, _ = w.Write([]byte("a\n1\n"))
		case "/ragged.csv":
			_, _ = w.Write([]byte("a\n1\n\"2\n"))
		case "/cut.csv":
			panic(http.ErrAbortHandler)
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(remote.Close)
	at := strings.Replace(remote.URL, "//", "//me:hush@", 1)
	for name, definition := range map[string]string{
		"sound":             "url: " + at + "/t.csv?key=hush",
		"missing":           "url: " + at + "/missing.csv?key=hush",
		"cut":               "url: " + at + "/cut.csv?key=hush",
		"ragged":            "url: " + at + "/ragged.csv?key=hush",
		"of no format":      "url: " + at + "/unknown?key=hush",
		"a wrong variable":  "url: " + at + "/{{ var.nope }}.csv?key=hush",
		"a wrong option":    "{url: '" + at + "/t.csv?key=hush', optoins: 1}",
		"a wrong address":   "url: " + at + "x/t.csv?key=hush",
		"a URL as the file": "file: " + at + "/t.csv?key=hush",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e := newEditor(t, map[string]string{"sources/t.yaml": definition, "pipes/p.yaml": "nodes:\n  - n: {sql: FROM t}\n"})
			subject := preview.Subject{Pipe: "p"}
			e.equal("it can be read", e.runJob(job.Order{}).Status == "finished", name == "sound")
			for call, body := range map[string]any{
				"GET /api/project": nil, "GET /api/overview": nil, "GET /api/jobs": nil, "GET /api/runs": nil, "GET /api/runs/1": nil,
				"POST /api/draft": subject, "POST /api/check": subject, "POST /api/inspect": server.Inspection{Source: "t"},
				"POST /api/previews/node": preview.Target{Subject: subject, Box: "n"}, "POST /api/previews/source": preview.Target{Box: "t"},
			} {
				if got := e.send(call, body); strings.Contains(got.body, "hush") {
					t.Errorf("%s: %s", call, got.body)
				}
			}
		})
	}
}

func TestASecretVariableIsInNoAnswer(t *testing.T) {
	t.Parallel()
	const settings = "name: test\nvariables: {api_token: {default: hush%d}}\n"
	e := newEditor(t, map[string]string{"penstock.yaml": fmt.Sprintf(settings, 1), "pipes/p.yaml": "nodes:\n  - n: {sql: 'SELECT length({{ var.api_token }}) AS k'}\n"})
	e.equal("the run", e.runJob(job.Order{}).Status, "finished")
	e.write("penstock.yaml", fmt.Sprintf(settings, 2))
	e.equal("why it is stale", e.check(preview.Subject{Pipe: "p"}).Boxes["n"].Cause, "var.api_token changed")
	for call, body := range map[string]any{
		"GET /api/project": nil, "GET /api/overview": nil, "GET /api/jobs": nil, "GET /api/runs/1": nil, "POST /api/check": preview.Subject{Pipe: "p"},
	} {
		if got := e.send(call, body); strings.Contains(got.body, "hush") {
			t.Errorf("%s: %s", call, got.body)
		}
	}
}
