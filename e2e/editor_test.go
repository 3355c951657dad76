package e2e

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"penstock/internal/job"
	"penstock/internal/run"
	"penstock/internal/server"
)

const (
	ownersToken = "open-sesame"
	// patience only turns a hang into a failure.
	patience = time.Minute
)

// editor is a project that is being served. Each answer is held to the OpenAPI document.
type editor struct {
	project
	url string
}

func newEditor(t *testing.T, files map[string]string) editor { return newProject(t, files).edited() }

func (p project) edited() editor {
	address := p.listen(server.Config{Hosts: []string{"proxy.test"},
		Pages: fstest.MapFS{"index.html": {Data: []byte("<p>the editor {{nonce}}")}, "assets/app.js": {Data: []byte("run()")}},
		Warn:  func(err error) { p.Error(err) }})
	return editor{p, address}
}

// listen serves the project until the test ends.
func (p project) listen(config server.Config) (address string) {
	config.Root, config.Token, config.Worker = p.dir, ownersToken, []string{"penstock", "-C", p.dir, "worker"}
	s, err := server.New(config)
	p.must(err)
	listening := httptest.NewServer(s)
	p.Cleanup(func() {
		listening.CloseClientConnections()
		listening.Close()
		p.must(s.Close())
	})
	return listening.URL
}

func (e editor) in(t *testing.T) editor { return editor{project{t, e.dir}, e.url} }

// request makes a call such as "GET /api/project". A body that is not a string is sent as JSON.
func (e editor) request(ctx context.Context, call string, body any) *http.Request {
	text, isText := body.(string)
	if !isText && body != nil {
		encoded, err := json.Marshal(body)
		e.must(err)
		text = string(encoded)
	}
	method, path, _ := strings.Cut(call, " ")
	request, err := http.NewRequestWithContext(ctx, method, e.url+path, strings.NewReader(text))
	e.must(err)
	request.Header.Set("Authorization", "Bearer "+ownersToken)
	request.Header.Set("Content-Type", "application/json")
	return request
}

type reply struct {
	status int
	header http.Header
	body   string
}

// exchange follows no redirect, and may be called from any goroutine. A broken call has status 0.
func exchange(request *http.Request) reply {
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return reply{body: err.Error()}
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return reply{body: err.Error()}
	}
	return reply{response.StatusCode, response.Header, string(body)}
}

func (e editor) send(call string, body any) reply {
	e.Helper()
	ctx, cancel := context.WithTimeout(e.Context(), patience)
	defer cancel()
	request := e.request(ctx, call, body)
	got := exchange(request)
	if err := conforms(request, got); err != nil {
		e.Errorf("%s: %v\n%d %.2000s", call, err, got.status, got.body)
	}
	return got
}

// ask decodes the answer to a call that must succeed.
func ask[T any](e editor, call string, body any) (answer T) {
	e.Helper()
	got := e.send(call, body)
	if got.status != http.StatusOK {
		e.Fatalf("%s: %d %s", call, got.status, got.body)
	}
	e.must(json.Unmarshal([]byte(got.body), &answer))
	return answer
}

// await asks at each change that the server announces, until the answer is yes.
func (e editor) await(what string, reached func() bool) {
	e.Helper()
	ctx, cancel := context.WithTimeout(e.Context(), patience)
	defer cancel()
	response, err := http.DefaultTransport.RoundTrip(e.request(ctx, "GET /api/changes", nil))
	e.must(err)
	defer func() { _ = response.Body.Close() }()
	for lines := bufio.NewScanner(response.Body); lines.Scan(); {
		if bytes.HasPrefix(lines.Bytes(), []byte("data:")) && reached() {
			return
		}
	}
	e.Fatal("waited in vain for " + what)
}

// awaitJob returns a job's state once it is as wanted.
func (e editor) awaitJob(id string, wanted func(job.State) bool) (found job.State) {
	e.Helper()
	e.await("a run", func() bool {
		for _, state := range ask[[]job.State](e, "GET /api/jobs", nil) {
			if state.ID == id {
				found = state
			}
		}
		return wanted(found)
	})
	return found
}

// runJob runs what is saved, as the editor does, and waits for the end.
func (e editor) runJob(order job.Order) job.State {
	e.Helper()
	return e.awaitJob(ask[job.State](e, "POST /api/jobs", order).ID, func(state job.State) bool { return state.Status != run.Running })
}
