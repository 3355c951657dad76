package server

import (
	"context"
	"net/http"
)

type endpoints struct{}

func (s *Server) serveEndpoints(context.Context, *http.ServeMux) error { return nil }
