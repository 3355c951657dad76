package e2e

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"penstock/internal/server"
)

// publisher is a project whose endpoints are being served.
type publisher struct {
	project
	url, token string
	console    *console
}

type console struct {
	sync.Mutex
	lines []string
}

func (c *console) count(text string) int {
	c.Lock()
	defer c.Unlock()
	return strings.Count(strings.Join(c.lines, "\n"), text)
}

func newPublisher(t *testing.T, files map[string]string) publisher {
	return newProject(t, files).publishing("")
}

func (p project) publishing(environment string) publisher {
	said := &console{}
	address := p.listen(server.Config{Environment: environment,
		Pages: fstest.MapFS{"index.html": {}, "assets/app.js": {}},
		Warn: func(err error) {
			said.Lock()
			defer said.Unlock()
			said.lines = append(said.lines, err.Error())
		}})
	return publisher{p, address, ownersToken, said}
}

func (p publisher) within(t *testing.T) publisher {
	p.T = t
	return p
}

// as makes an API token, and calls with it.
func (p publisher) as(name string, flags ...string) publisher {
	p.token = strings.TrimSpace(p.ok(append([]string{"token", "create", name}, flags...)...))
	return p
}

func (p publisher) asking(ctx context.Context, method, path, body string, headers ...string) *http.Request {
	request, err := http.NewRequestWithContext(ctx, method, p.url+path, strings.NewReader(body))
	p.must(err)
	request.Header.Set("Authorization", "Bearer "+p.token)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	return request
}

// get takes what follows /v1/pipes/, and may be called from any goroutine.
func (p publisher) get(address string, headers ...string) reply {
	return exchange(p.asking(p.Context(), http.MethodGet, "/v1/pipes/"+address, "", headers...))
}

// text is the body of an answer that must succeed.
func (p publisher) text(address string) string {
	p.Helper()
	got := p.get(address)
	if got.status != http.StatusOK {
		p.Fatalf("%s: %d %s", address, got.status, got.body)
	}
	return got.body
}

func (p publisher) serves(address, body, cache string) {
	p.Helper()
	got := p.get(address)
	p.equal(address, got.body, body)
	p.equal("the cache at "+address, got.header.Get("Penstock-Cache"), cache)
}

func (p publisher) refuses(address string, status int, words ...string) reply {
	p.Helper()
	got := p.get(address)
	var failure server.Failure
	if got.status != status || json.Unmarshal([]byte(got.body), &failure) != nil {
		p.Fatalf("%s: %d %.500s\nwant status %d", address, got.status, got.body, status)
	}
	for _, word := range words {
		if !strings.Contains(failure.Message+"\n"+failure.Hint, word) {
			p.Fatalf("%s: %s\nwant %q in it", address, got.body, word)
		}
	}
	return got
}

func (p publisher) figure(name string) int {
	p.Helper()
	p.token = ownersToken
	match := regexp.MustCompile(`(?m)^penstock_endpoint_` + name + ` (\S+)$`).FindStringSubmatch(exchange(p.asking(p.Context(), http.MethodGet, "/metrics", "")).body)
	if match == nil {
		p.Fatalf("no metric is named %s", name)
	}
	number, err := strconv.ParseFloat(match[1], 64)
	p.must(err)
	return int(number)
}

type envelope struct {
	Meta       []struct{ Name, Type string }
	Data       json.RawMessage
	Rows       int
	Statistics struct{ Elapsed *float64 }
}

// agrees holds an endpoint to the bytes that `show` prints for its pipe, which has the same name.
func (p publisher) agrees(name, format, query string) {
	p.Helper()
	args := []string{"show", name, "--limit", "0", "--format", format}
	params, err := url.ParseQuery(query)
	p.must(err)
	for param, values := range params {
		for _, v := range values {
			args = append(args, "--param", param+"="+v)
		}
	}
	address := name + "." + format + "?" + query
	body := p.text(address)
	if format == "json" {
		var whole envelope
		var rows []json.RawMessage
		p.must(json.Unmarshal([]byte(body), &whole))
		p.must(json.Unmarshal(whole.Data, &rows))
		p.equal("the count of "+address, whole.Rows, len(rows))
		p.equal("the time of "+address, whole.Statistics.Elapsed != nil, true)
		body = string(whole.Data) + "\n"
	}
	p.equal(address, body, p.ok(args...))
}

const salesCSV = "id,region,amount,day\n1,North,10.5,2025-01-01\n2,South,20,2025-01-02\n3,North,30,2025-02-01\n4,\"E,\"\"st\",,2025-02-03\n5,,7,2025-03-01\n"

// publishedAs is a pipe of one SELECT.
func publishedAs(name, params, sql string) string {
	return "params: [" + params + "]\nnodes:\n  - n:\n      sql: |\n        " + sql + "\npublish: " + name + "\n"
}
