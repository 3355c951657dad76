package server

import (
	"crypto/hmac"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"encoding/json"
	"maps"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// keyHeader carries a signed-in browser's second secret. Browsers send a cookie to every port of a host,
// so the cookie alone lets no other local server read rows or change a file.
const keyHeader = "Penstock-Key"

// policy allows nothing from another host, and no inline script.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; " +
	"base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

// protection goes on every answer. Answers share these slices, so a header is set or added to, and never edited.
var protection = http.Header{"Content-Security-Policy": {policy}, "X-Content-Type-Options": {"nosniff"},
	"Referrer-Policy": {"no-referrer"}, "Cross-Origin-Resource-Policy": {"same-origin"}, "Cache-Control": {"no-store"}}

func protect(header http.Header) { maps.Copy(header, protection) }

// guard decides who is the owner.
type guard struct {
	token, cookie, key string
	hosts              []string
}

func newGuard(token string, hosts []string) guard {
	derived := func(purpose string) string {
		mac := hmac.New(sha256.New, []byte(token))
		mac.Write([]byte(purpose))
		return hex.EncodeToString(mac.Sum(nil))
	}
	return guard{token: token, cookie: derived("cookie"), key: derived("key"), hosts: append([]string{"localhost"}, hosts...)}
}

func (g guard) around(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch isAPI := strings.HasPrefix(r.URL.Path, "/api/"); {
		case !g.knowsHost(r):
			refuseHost(w)
		case !sameOrigin(r):
			refuse(w, http.StatusForbidden, "a page from another origin may not call this server", "")
		case r.URL.Path == "/healthz":
			w.WriteHeader(http.StatusOK)
		case !isAPI && r.Method == http.MethodGet && r.URL.Query().Has("token"):
			g.signIn(w, r)
		case g.admits(r):
			next.ServeHTTP(w, r)
		case isAPI || !strings.Contains(r.Header.Get("Accept"), "text/html"):
			unauthorized(w, "this needs the server's token", "open the link that `penstock serve` printed, or send `Authorization: Bearer TOKEN`")
		default:
			askForToken(w, false)
		}
	})
}

// knowsHost stops DNS rebinding, which needs a name: an address is always the server's own.
func (g guard) knowsHost(r *http.Request) bool {
	host := (&url.URL{Host: r.Host}).Hostname()
	return net.ParseIP(host) != nil || slices.ContainsFunc(g.hosts, func(known string) bool { return strings.EqualFold(known, host) })
}

func sameOrigin(r *http.Request) bool {
	if site := r.Header.Get("Sec-Fetch-Site"); strings.HasSuffix(site, "-site") && r.Header.Get("Sec-Fetch-Mode") != "navigate" {
		return false
	}
	origin, err := url.Parse(r.Header.Get("Origin"))
	return r.Header.Get("Origin") == "" || (err == nil && strings.EqualFold(origin.Host, r.Host))
}

func (g guard) admits(r *http.Request) bool {
	if token, given := bearer(r.Header.Get("Authorization")); given {
		return equal(token, g.token)
	}
	return g.hasCookie(r) && (r.Method == http.MethodGet || g.hasKey(r))
}

func (g guard) hasCookie(r *http.Request) bool {
	cookie, err := r.Cookie(cookieName(r))
	return err == nil && equal(cookie.Value, g.cookie)
}

func (g guard) hasKey(r *http.Request) bool { return equal(r.Header.Get(keyHeader), g.key) }

func bearer(authorization string) (token string, given bool) {
	scheme, token, _ := strings.Cut(authorization, " ")
	return strings.TrimLeft(token, " "), strings.EqualFold(scheme, "Bearer")
}

// cookieName differs by port, so that two servers do not sign each other out.
func cookieName(r *http.Request) string { return "penstock" + (&url.URL{Host: r.Host}).Port() }

// signIn takes the token out of the address. The key goes in the fragment, which only the page sees.
func (g guard) signIn(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	if !equal(strings.TrimSpace(query.Get("token")), g.token) {
		askForToken(w, query.Get("token") != "")
		return
	}
	query.Del("token")
	const month = 30 * 24 * 60 * 60
	http.SetCookie(w, &http.Cookie{Name: cookieName(r), Value: g.cookie, Path: "/", MaxAge: month, HttpOnly: true, SameSite: http.SameSiteLaxMode})
	// A path that starts with two slashes would name another host.
	target := url.URL{Path: "/" + strings.TrimLeft(r.URL.Path, `/\`), RawQuery: query.Encode(), Fragment: "key=" + g.key}
	http.Redirect(w, r, target.String(), http.StatusSeeOther)
}

func equal(given, secret string) bool {
	return subtle.ConstantTimeCompare([]byte(given), []byte(secret)) == 1
}

func refuseHost(w http.ResponseWriter) {
	refuse(w, http.StatusForbidden, "the server does not go by the name in this request", "allow the name with `penstock serve --host NAME`")
}

func unauthorized(w http.ResponseWriter, message, hint string) {
	w.Header().Set("WWW-Authenticate", "Bearer")
	refuse(w, http.StatusUnauthorized, message, hint)
}

func refuse(w http.ResponseWriter, status int, message, hint string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(Failure{Message: message, Hint: hint}) // the caller has gone
}
