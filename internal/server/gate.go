package server

import (
	"context"
	"net/http"
	"sync"

	"github.com/prometheus/client_golang/prometheus"

	"penstock/internal/access"
)

// gate stands before the routes that API tokens open.
type gate struct {
	once    sync.Once
	metrics *prometheus.Registry
}

// registry holds what /metrics shows.
func (g *gate) registry() *prometheus.Registry {
	g.once.Do(func() { g.metrics = prometheus.NewRegistry() })
	return g.metrics
}

func (s *Server) guarded(_ context.Context, editor, public *http.ServeMux) (http.Handler, error) {
	all := http.NewServeMux()
	all.Handle("/", editor)
	all.HandleFunc("/v1/", func(w http.ResponseWriter, r *http.Request) {
		public.ServeHTTP(w, r.WithContext(access.With(r.Context(), access.Owner())))
	})
	return newGuard(s.config.Token, s.config.Hosts).around(all), nil
}
