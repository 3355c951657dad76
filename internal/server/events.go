package server

import (
	"context"
	"net/http"
)

func (s *Server) serveEvents(context.Context, *http.ServeMux) error { return nil }
