package e2e

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"penstock/internal/cli"
)

// served is a project whose one source is a URL of a server that the test controls.
type served struct {
	project
	handler  atomic.Pointer[http.HandlerFunc]
	requests atomic.Int64
}

func serve(t *testing.T, path string) *served {
	s := &served{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.requests.Add(1)
		(*s.handler.Load())(w, r)
	}))
	t.Cleanup(server.Close)
	s.project = newProject(t, map[string]string{
		"penstock.yaml":       fmt.Sprintf("name: test\nvariables: {server: {default: %q}, q: {default: 'a&b c'}}\n", server.URL),
		"sources/remote.yaml": fmt.Sprintf("url: '{{ var.server }}%s'\n", path),
		"pipes/p.yaml":        "nodes:\n  - n: {sql: FROM remote}\n  - file: {export: {file: out/p.csv}}\n",
	})
	return s
}

func (s *served) answer(handler http.HandlerFunc) { s.handler.Store(&handler) }

func (s *served) send(body string, headers ...string) {
	s.answer(func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		_, _ = w.Write([]byte(body))
	})
}

func TestARunDownloadsAgainAndLookingReusesTheCopy(t *testing.T) {
	s := serve(t, "/data.csv")
	s.send("n\n1\n")
	s.ok("status")
	s.equal("requests made by status", s.requests.Load(), int64(0))
	s.run()
	s.equal("the same bytes leave the node valid", s.run()["p.n"].Reused, true)
	s.equal("requests made by two runs", s.requests.Load(), int64(2))

	s.send("n\n2\n")
	s.equal("a look", s.rows("p"), "n\n1\n")
	s.ok("check")
	log := s.report("run", "--reuse-downloads").Log
	s.equal("the log gives the age", len(log) == 1 && strings.Contains(log[0].Message, "s ago"), true)
	s.equal("requests since", s.requests.Load(), int64(2))
	s.run()
	s.equal("the export", s.read("out/p.csv"), "n\n2\n")
}

func TestABadDownloadIsNeverRead(t *testing.T) {
	s := serve(t, "/data.csv?token=hush")
	s.send("n\n1\n")
	s.run()
	for want, handler := range map[string]http.HandlerFunc{
		"cut after 4 bytes": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "100")
			_, _ = w.Write([]byte("n\n2\n"))
		},
		"cut after 6 bytes": func(w http.ResponseWriter, _ *http.Request) {
			_, _ = w.Write([]byte("n\n2\n3\n"))
			w.(http.Flusher).Flush()
			panic(http.ErrAbortHandler)
		},
		"404 Not Found":       http.NotFound,
		"206 Partial Content": func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusPartialContent) },
		"a web page":          func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("<!DOCTYPE html><p>Sign in")) },
		"limit of 64 GiB":     func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "99999999999999") },
		"redirected 10 times": func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, r.URL.String(), http.StatusFound) },
	} {
		s.answer(handler)
		_, stderr, status := s.call("run")
		if status != 1 || !strings.Contains(stderr, want) || strings.Contains(stderr+s.ok("history", "last"), "hush") {
			t.Errorf("%s: exit status %d\n%s", want, status, stderr)
		}
		s.equal("the export after "+want, s.read("out/p.csv"), "n\n1\n")
		s.equal("a look after "+want, s.rows("remote"), "n\n1\n")
	}

	ctx, cancel := context.WithCancel(t.Context())
	s.answer(func(w http.ResponseWriter, r *http.Request) {
		_, _ = w.Write([]byte("n\n2\n"))
		w.(http.Flusher).Flush()
		cancel()
		<-r.Context().Done()
	})
	var output strings.Builder
	s.equal("exit status of a cancelled run", cli.Execute(ctx, []string{"-C", s.dir, "run"}, &output, &output), 130)
	s.equal("a look after a cancelled download", s.rows("remote"), "n\n1\n")
}

func TestTheServerMayTellTheFormatAndValuesAreEscaped(t *testing.T) {
	s := serve(t, "/export?q={{ var.q }}")
	s.answer(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json; charset=utf-8")
		_, _ = fmt.Fprintf(w, `[{"q": %q}]`, r.URL.Query().Get("q"))
	})
	s.equal("by media type", s.rows("remote"), "q\na&b c\n")
	s.send("n\n1\n", "Content-Disposition", `attachment; filename="rows.csv"`)
	s.run()
	s.equal("by file name", s.read("out/p.csv"), "n\n1\n")
	s.send("n\n2\n")
	if _, stderr, status := s.call("run"); status != 2 || !strings.Contains(stderr, "`format:`") {
		t.Fatalf("exit status %d\n%s", status, stderr)
	}
}
