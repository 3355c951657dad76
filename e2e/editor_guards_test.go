package e2e

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
)

type headers map[string]string

// plainly sends no header but those given.
func (e editor) plainly(call string, given headers) reply {
	request := e.request(e.Context(), call, nil)
	clear(request.Header)
	for name, value := range given {
		request.Header.Set(name, value)
	}
	request.Host = given["Host"]
	return exchange(request)
}

func TestOnlyTheOwnerGetsIn(t *testing.T) {
	t.Parallel()
	e := newEditor(t, nil)
	signedIn := e.plainly("GET /?token="+ownersToken, nil)
	cookie, _, _ := strings.Cut(signedIn.header.Get("Set-Cookie"), ";")
	_, key, _ := strings.Cut(signedIn.header.Get("Location"), "#key=")
	cookieName, cookieValue, _ := strings.Cut(cookie, "=")
	const bearer, read, write = "Bearer " + ownersToken, "GET /api/project", "DELETE /api/jobs"
	for _, c := range []struct {
		name, call string
		headers    headers
		status     int
	}{
		{"health needs nothing", "GET /healthz", nil, 200},
		{"the token", write, headers{"Authorization": bearer}, 200},
		{"a wrong token", read, headers{"Authorization": bearer + "x"}, 401},
		{"an empty token", read, headers{"Authorization": "Bearer"}, 401},
		{"a token in an API's address", read + "?token=" + ownersToken, nil, 401},
		{"a wrong link", "GET /?token=nope", nil, 401},
		{"a page with no token", "GET /pipes/p", headers{"Accept": "text/html"}, 401},
		{"an asset with no token", "GET /assets/app.js", nil, 401},
		{"the document with no token", "GET /api/openapi.json", nil, 401},
		{"the cookie opens a page", "GET /pipes/p", headers{"Cookie": cookie}, 200},
		{"the cookie opens an asset", "GET /assets/app.js", headers{"Cookie": cookie}, 200},
		{"a missing asset", "GET /assets/none.js", headers{"Cookie": cookie}, 404},
		{"a missing route", "GET /api/none", headers{"Cookie": cookie}, 404},
		{"the cookie changes nothing", write, headers{"Cookie": cookie}, 401},
		{"the cookie reads no rows", "POST /api/previews/main", headers{"Cookie": cookie}, 401},
		{"the cookie with its key", write, headers{"Cookie": cookie, "Penstock-Key": key}, 200},
		{"the cookie is not the key", write, headers{"Cookie": cookie, "Penstock-Key": cookieValue}, 401},
		{"the cookie is not the token", read, headers{"Authorization": "Bearer " + cookieValue}, 401},
		{"the key alone", write, headers{"Penstock-Key": key}, 401},
		{"the key is not the cookie", read, headers{"Cookie": cookieName + "=" + key}, 401},
		{"localhost", read, headers{"Authorization": bearer, "Host": "localhost:4747"}, 200},
		{"a name that was allowed", read, headers{"Authorization": bearer, "Host": "Proxy.test"}, 200},
		{"another name", read, headers{"Authorization": bearer, "Host": "other.test"}, 403},
		{"a name that starts alike", read, headers{"Authorization": bearer, "Host": "localhost.other.test"}, 403},
		{"a link under another name", "GET /?token=" + ownersToken, headers{"Host": "other.test"}, 403},
		{"its own origin", write, headers{"Authorization": bearer, "Origin": e.url}, 200},
		{"another origin", write, headers{"Authorization": bearer, "Origin": "http://other.test"}, 403},
		{"another port", write, headers{"Authorization": bearer, "Origin": "http://127.0.0.1:1"}, 403},
		{"a hidden origin", write, headers{"Authorization": bearer, "Origin": "null"}, 403},
		{"a script tag on another port", read, headers{"Cookie": cookie, "Sec-Fetch-Site": "same-site", "Sec-Fetch-Mode": "no-cors"}, 403},
		{"a link from another site", "GET /", headers{"Cookie": cookie, "Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"}, 200},
	} {
		got := e.plainly(c.call, c.headers)
		if got.status != c.status {
			t.Errorf("%s: %d %s, want %d", c.name, got.status, got.body, c.status)
		}
		if policy := got.header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
			t.Errorf("%s: the policy is %q", c.name, policy)
		}
		if got.header.Get("Set-Cookie") != "" {
			t.Errorf("%s: a cookie was set", c.name)
		}
	}
}

func TestEveryRouteRefusesAStranger(t *testing.T) {
	t.Parallel()
	e := newEditor(t, nil)
	_, routes := promises()
	e.equal("there are routes", len(routes) > 20, true)
	for _, route := range routes {
		request := e.request(t.Context(), regexp.MustCompile(`\{\w+}`).ReplaceAllString(route, "1"), "{}")
		request.Header.Del("Authorization")
		got := exchange(request)
		e.equal(route, got.status, http.StatusUnauthorized)
		e.must(conforms(request, got))
	}
}

func TestSigningInTakesTheTokenOutOfTheAddress(t *testing.T) {
	t.Parallel()
	e := newEditor(t, nil)
	for link, want := range map[string]string{"/pipes/p?node=n&": "/pipes/p?node=n", "//other.test/?": "/other.test/", "/%5Cother.test?": "/other.test"} {
		got := e.plainly("GET "+link+"token="+ownersToken, nil)
		target, key, _ := strings.Cut(got.header.Get("Location"), "#")
		e.equal("status", got.status, http.StatusSeeOther)
		e.equal("target", target, want)
		cookie, err := http.ParseSetCookie(got.header.Get("Set-Cookie"))
		e.must(err)
		address, err := url.Parse(e.url)
		e.must(err)
		if !cookie.HttpOnly || !strings.HasSuffix(cookie.Name, address.Port()) || strings.Contains(cookie.Value+key+got.body, ownersToken) {
			t.Errorf("cookie %v, fragment %s", cookie, key)
		}
	}
}

func TestEachPageHasANonceOfItsOwn(t *testing.T) {
	t.Parallel()
	e, owner := newEditor(t, nil), headers{"Authorization": "Bearer " + ownersToken}
	page := e.plainly("GET /", owner)
	nonce := strings.TrimPrefix(page.body, "<p>the editor ")
	e.equal("the policy names it", strings.Contains(page.header.Get("Content-Security-Policy"), "style-src 'self' 'nonce-"+nonce+"'"), true)
	e.equal("the next page has it too", e.plainly("GET /", owner).body == page.body, false)
}
