package server

import (
	"context"
	"net/http"
)

type gate struct{}

func (s *Server) guarded(_ context.Context, editor, public *http.ServeMux) (http.Handler, error) {
	all := http.NewServeMux()
	all.Handle("/", editor)
	all.Handle("/v1/", public)
	return newGuard(s.config.Token, s.config.Hosts).around(all), nil
}
