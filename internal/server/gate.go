package server

import (
	"context"
	"errors"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"penstock/internal/access"
	"penstock/internal/workspace"
)

const (
	publicRoot  = "/v1/"
	metricsPath = "/metrics"
)

// gate stands before the routes that API tokens open.
type gate struct {
	tokens  *access.Store
	traffic *traffic
	// metrics holds what /metrics shows.
	metrics *prometheus.Registry
}

func newGate(live *workspace.Live) gate {
	metrics := prometheus.NewRegistry()
	return gate{tokens: access.At(live.State, live.Environment), traffic: newTraffic(live, metrics), metrics: metrics}
}

// guarded sends each request one of two ways. No API token is ever looked at on the editor's.
func (s *Server) guarded(editor, public *http.ServeMux) http.Handler {
	public.Handle("GET "+metricsPath, metricsHandler(s.gate.metrics))
	public.Handle("/", noRoute(public))
	guard := newGuard(s.config.Token, s.config.Hosts)
	private := guard.around(editor)
	counted := s.gate.traffic.around(func(w http.ResponseWriter, r *http.Request) {
		if grant := s.admit(w, r, guard); grant != nil && s.live.Moved() {
			refuse(w, http.StatusServiceUnavailable, "`state` in penstock.yaml has changed since the server started", "stop the server, move the folder, and start it again")
		} else if grant != nil {
			public.ServeHTTP(w, r.WithContext(access.With(r.Context(), grant)))
		}
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		protect(w.Header())
		switch isV1 := strings.HasPrefix(r.URL.Path, publicRoot); {
		case !isV1 && r.URL.Path != metricsPath:
			private.ServeHTTP(w, r)
		case isV1 && isPreflight(r):
			answerPreflight(w, r, s.live.Project().Origins)
		default:
			if isV1 {
				share(w.Header(), r, s.live.Project().Origins)
			}
			counted(w, r)
		}
	})
}

// admit answers the request itself if it gives no grant.
func (s *Server) admit(w http.ResponseWriter, r *http.Request, guard guard) *access.Grant {
	secret, given := bearer(r.Header.Get("Authorization"))
	switch {
	// No browser sends an API token unasked, and nobody can guess one, so the host's name does not matter.
	case given && strings.HasPrefix(secret, access.Prefix):
		return s.admitToken(w, r, secret)
	case !given && !guard.hasCookie(r):
		unauthorized(w, "this needs a token", "send `Authorization: Bearer TOKEN`; `penstock token create` makes one")
	case !guard.knowsHost(r):
		refuseHost(w)
	case given && equal(secret, guard.token):
		return access.Owner()
	case given:
		unauthorized(w, "this token is not known", "an API token begins with "+access.Prefix+"; `penstock token create` makes one")
	case !sameOrigin(r):
		refuse(w, http.StatusForbidden, "a page from another origin cannot use the editor's sign-in", "send `Authorization: Bearer TOKEN`")
	case guard.hasKey(r), r.Method == http.MethodGet && (r.URL.Path == metricsPath || r.URL.Path == publicRoot+"openapi.json"):
		return access.Owner()
	default:
		unauthorized(w, "a browser's sign-in reads and adds rows only from the editor's own pages", "send `Authorization: Bearer TOKEN`")
	}
	return nil
}

func (s *Server) admitToken(w http.ResponseWriter, r *http.Request, secret string) *access.Grant {
	grant, err := s.gate.tokens.Admit(r.Context(), secret, time.Now())
	switch refusal, refused := errors.AsType[*access.Refusal](err); {
	case refused && refusal.RetryAfter > 0:
		w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(refusal.RetryAfter.Seconds()))))
		refuse(w, http.StatusTooManyRequests, refusal.Message, refusal.Hint)
	case refused:
		unauthorized(w, refusal.Message, refusal.Hint)
	case err != nil: // the caller is a stranger so far, and is told no path
		refuse(w, http.StatusServiceUnavailable, "the server cannot read its tokens", "`penstock token list` tells its owner why")
	}
	return grant
}

// noRoute says in JSON what a mux would say in text.
func noRoute(routes *http.ServeMux) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		for _, method := range []string{http.MethodGet, http.MethodPost} {
			if _, pattern := routes.Handler(&http.Request{Method: method, URL: r.URL}); pattern != "/" {
				w.Header().Set("Allow", method)
				refuse(w, http.StatusMethodNotAllowed, "this route takes "+method+", not "+r.Method, "")
				return
			}
		}
		refuse(w, http.StatusNotFound, "there is no such route", "the routes are GET /v1/pipes/NAME.json, POST /v1/events/TABLE and GET /v1/openapi.json")
	}
}

func (s *Server) createToken(ctx context.Context, request access.Request) (access.Made, error) {
	return workspace.CreateToken(ctx, s.live.Project(), s.live.State, s.gate.tokens, request)
}
