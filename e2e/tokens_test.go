package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"penstock/internal/server"
)

var tenantProject = map[string]string{
	"penstock.yaml":     "name: test\nenvironments: {dev: {}, prod: {}}\n",
	"data/sales.csv":    "customer,amount\nacme,1\nbolt,2\n",
	"tables/logs.yaml":  "columns: {n: INTEGER}\n",
	"tables/other.yaml": "columns: {n: INTEGER}\n",
	"pipes/mine.yaml":   "publish: Mine\nparams: [{name: customer, default: bolt}]\nnodes:\n  - n: {sql: 'SELECT amount FROM sales WHERE customer = {{ customer }}'}\n",
	"pipes/all.yaml":    "publish: everything\nparams: [{name: token, optional: true}]\nnodes:\n  - n: {sql: FROM sales}\n",
}

const readMine = "GET /v1/pipes/mine.csv"

// tokenFor makes a token with the command, and gives the header that bears it.
func (p project) tokenFor(args ...string) headers {
	p.Helper()
	return headers{"Authorization": "Bearer " + strings.TrimSuffix(p.ok(append([]string{"token", "create"}, args...)...), "\n")}
}

func (h headers) plus(pairs ...string) headers {
	more := headers{}
	for name, value := range h {
		more[name] = value
	}
	for i := 0; i < len(pairs); i += 2 {
		more[pairs[i]] = pairs[i+1]
	}
	return more
}

// gated wants a status, and a part of the body. Every error must be a Failure.
func (e editor) gated(call string, given headers, status int, part string) reply {
	e.Helper()
	got := e.plainly(call, given)
	var failure server.Failure
	switch {
	case got.status != status || !strings.Contains(got.body, part):
		e.Errorf("%s with %v: %d %.300s, want %d %s", call, given, got.status, got.body, status, part)
	case status >= 400 && (json.Unmarshal([]byte(got.body), &failure) != nil || failure.Message == ""):
		e.Errorf("%s: the error is %q", call, got.body)
	case (status == http.StatusUnauthorized) != (got.header.Get("WWW-Authenticate") != ""):
		e.Errorf("%s: %d with the challenge %q", call, status, got.header.Get("WWW-Authenticate"))
	}
	return got
}

func TestAnAPITokenOpensOnlyItsScope(t *testing.T) {
	t.Parallel()
	e := newEditor(t, tenantProject)
	acme, writer := e.tokenFor("acme", "--read", "MINE", "--param", "Customer=acme"), e.tokenFor("writer", "--append", "logs")
	e.gated(readMine, acme, 200, "amount\n1\n")
	e.gated(readMine, acme.plus("Host", "api.test"), 200, "amount\n1\n")
	e.gated(readMine+"?customer=bolt", acme, 403, "customer")
	e.gated(readMine+"?CUSTOMER=bolt", acme, 403, "")
	e.gated("GET /v1/pipes/everything.csv", acme, 403, "")
	e.gated("GET /v1/pipes/none.csv", acme, 403, "")
	e.gated(readMine, writer, 403, "")
	e.gated("POST /v1/events/logs", acme, 403, "")
	e.gated("POST /v1/events/other", writer, 403, "")
	e.gated("GET /metrics", acme, 403, "--metrics")
	e.equal("the document names another endpoint", strings.Contains(e.gated("GET /v1/openapi.json", acme, 200, "Mine").body, "everything"), false)

	post := e.request(t.Context(), "POST /v1/events/logs", `[{"n": 1}]`)
	post.Header.Set("Authorization", writer["Authorization"])
	e.equal("a post", exchange(post).status, 200)

	all := e.tokenFor("all", "--read", "mine,everything", "--append", "logs", "--metrics")
	_, routes := promises()
	for _, route := range append(routes, "GET /", "GET /assets/app.js", "GET /api/openapi.json") {
		if !strings.Contains(route, " /v1/") {
			e.gated(route, all, 401, "the server's token")
		}
	}
	for _, detour := range []string{"/v1/../api/project", "/v1/%2e%2e/api/project", "/v1/..%2fapi/project", "/metrics/../api/project",
		"/?token=" + strings.TrimPrefix(all["Authorization"], "Bearer ")} {
		if got := e.plainly("GET "+detour, all); got.status == 200 || got.header.Get("Set-Cookie") != "" {
			t.Errorf("%s: %d", detour, got.status)
		}
	}
}

func TestWhoMayCallThePublicRoutes(t *testing.T) {
	t.Parallel()
	e := newEditor(t, tenantProject)
	signedIn := e.plainly("GET /?token="+ownersToken, nil)
	cookie, _, _ := strings.Cut(signedIn.header.Get("Set-Cookie"), ";")
	_, key, _ := strings.Cut(signedIn.header.Get("Location"), "#key=")
	owner, browser := headers{"Authorization": "Bearer " + ownersToken}, headers{"Cookie": cookie}
	page := browser.plus("Penstock-Key", key)

	e.gated(readMine, owner, 200, "2")
	e.gated(readMine, page, 200, "2")
	e.gated("GET /v1/pipes/everything.csv?token=x", owner, 200, "acme")
	e.gated("GET /v1/openapi.json", browser, 200, "everything")
	e.gated("GET /metrics", browser, 200, "go_goroutines")
	for _, call := range []string{readMine, "POST /v1/events/logs"} {
		e.gated(call, nil, 401, "needs a token")
		e.gated(call+"?token="+ownersToken, headers{"Accept": "text/html"}, 401, "needs a token")
		e.gated(call, headers{"Authorization": "Bearer"}, 401, "not known")
		e.gated(call, headers{"Authorization": "Bearer pst_NONE"}, 401, "not known")
		e.gated(call, page.plus("Authorization", "Bearer wrong"), 401, "not known")
		e.gated(call, browser, 401, "editor's own pages")
		e.gated(call, headers{"Penstock-Key": key}, 401, "needs a token")
		e.gated(call, page.plus("Origin", "http://127.0.0.1:1"), 403, "another origin")
		// Under a strange name, a right guess at the owner's token looks like a wrong one.
		e.gated(call, owner.plus("Host", "other.test"), 403, "--host")
		e.gated(call, headers{"Authorization": "Bearer wrong", "Host": "other.test"}, 403, "--host")
		e.gated(call, page.plus("Host", "other.test:"+e.url[strings.LastIndex(e.url, ":")+1:]), 403, "--host")
	}
	for _, call := range []string{"GET /v1/openapi.json", "GET /metrics", "GET /v1/none"} {
		e.gated(call, nil, 401, "needs a token")
	}
	e.gated("GET /v1/none", owner, 404, "no such route")
	e.gated("GET /v1/", owner, 404, "no such route")
	e.equal("Allow", e.gated("DELETE /v1/pipes/mine.csv", owner, 405, "").header.Get("Allow"), "GET")
	e.equal("Allow", e.gated("GET /v1/events/logs", owner, 405, "").header.Get("Allow"), "POST")
}

func TestATokenEndsWithTheVeryNextRequest(t *testing.T) {
	t.Parallel()
	e := newEditor(t, tenantProject)
	e.gated(readMine, e.tokenFor("elsewhere", "--read", "mine", "--env", "prod"), 401, "not known")
	for range 3 {
		token := e.tokenFor("app", "--read", "mine")
		e.gated(readMine, token, 200, "")
		e.ok("token", "revoke", "app")
		e.gated(readMine, token, 401, "revoked")
	}
	slow := e.tokenFor("slow", "--read", "mine", "--rate", "2/d")
	e.gated(readMine, slow, 200, "")
	e.gated(readMine, slow, 200, "")
	var wait int
	_, err := fmt.Sscan(e.gated(readMine, slow, 429, "2/d").header.Get("Retry-After"), &wait)
	e.equal("about half a day", err == nil && wait > 40_000 && wait <= 43_200, true)
}

func TestOnlyListedOriginsMayCall(t *testing.T) {
	t.Parallel()
	e := newEditor(t, tenantProject)
	const allowOrigin, app = "Access-Control-Allow-Origin", "https://app.test"
	caller := e.tokenFor("app", "--read", "mine").plus("Origin", app, "Sec-Fetch-Site", "cross-site")
	preflight := headers{"Origin": app, "Access-Control-Request-Method": "GET", "Access-Control-Request-Headers": "authorization"}
	allow := func(origins string, status int) {
		e.write("penstock.yaml", tenantProject["penstock.yaml"]+"settings: {cors_origins: "+origins+"}\n")
		e.await("the setting", func() bool {
			return e.plainly("OPTIONS /v1/pipes/mine.csv", preflight.plus("Origin", "null")).status == status &&
				e.plainly("OPTIONS /v1/pipes/mine.csv", preflight).status == 204
		})
	}
	e.equal("by default", e.gated("OPTIONS /v1/pipes/mine.csv", preflight, 403, "cors_origins").header.Get(allowOrigin), "")
	e.equal("by default", e.gated(readMine, caller, 200, "").header.Get(allowOrigin), "")

	allow("['HTTPS://app.test:443/']", 403)
	asked := e.gated("OPTIONS /v1/events/logs", preflight, 204, "").header
	e.equal("the preflight", asked.Get(allowOrigin) == app && strings.Contains(asked.Get("Access-Control-Allow-Headers"), "Idempotency-Key"), true)
	for _, got := range []reply{e.gated(readMine, caller, 200, ""), e.gated(readMine, headers{"Origin": app}, 401, "")} {
		e.equal("origin", got.header.Get(allowOrigin), app)
		e.equal("Vary", got.header.Get("Vary"), "Origin")
		e.equal("credentials", got.header.Get("Access-Control-Allow-Credentials"), "")
		e.equal("exposed", strings.Contains(got.header.Get("Access-Control-Expose-Headers"), "Retry-After"), true)
	}
	e.equal("a longer name", e.gated(readMine, caller.plus("Origin", app+".other.test"), 200, "").header.Get(allowOrigin), "")

	allow("['*']", 204)
	e.equal("any", e.gated(readMine, caller, 200, "").header.Get(allowOrigin), "*")
	for _, call := range []string{"OPTIONS /api/project", "GET /api/project", "OPTIONS /metrics", "GET /metrics", "GET /"} {
		e.equal(call, e.plainly(call, preflight.plus("Authorization", "Bearer "+ownersToken)).header.Get(allowOrigin), "")
	}
}

func TestMetricsCountOnlyNamesThatExist(t *testing.T) {
	t.Parallel()
	e := newEditor(t, tenantProject)
	reader := e.tokenFor("reader", "--read", "mine")
	e.gated(readMine, reader, 200, "")
	e.gated("GET /v1/pipes/MINE.json", reader, 200, "")
	e.gated(readMine+"?nope=1", reader, 400, "")
	e.gated("POST /v1/events/LOGS", nil, 401, "")
	for _, name := range []string{"made_up", "%ff", "sales"} {
		e.gated("GET /v1/pipes/"+name+".json", nil, 401, "")
	}
	watcher := e.tokenFor("watcher", "--metrics")
	for _, line := range []string{
		`penstock_endpoint_requests_total{endpoint="Mine",status="200"} 2`,
		`penstock_endpoint_requests_total{endpoint="Mine",status="400"} 1`,
		`penstock_endpoint_requests_total{endpoint="(unknown)",status="401"} 3`,
		`penstock_endpoint_request_duration_seconds_count{endpoint="Mine"} 2`,
		`penstock_event_requests_total{status="401",table="logs"} 1`,
	} {
		e.gated("GET /metrics", watcher, 200, line+"\n")
	}
	e.gated(readMine, watcher, 403, "")
}
