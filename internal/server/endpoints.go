package server

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"strings"

	"penstock/internal/access"
	"penstock/internal/endpoint"
)

// endpoints answers for the published pipes.
type endpoints struct{ *endpoint.Service }

var refusalStatus = map[endpoint.Reason]int{
	endpoint.Invalid:     http.StatusBadRequest,
	endpoint.Forbidden:   http.StatusForbidden,
	endpoint.Unknown:     http.StatusNotFound,
	endpoint.Busy:        http.StatusTooManyRequests,
	endpoint.Unavailable: http.StatusServiceUnavailable,
	endpoint.Late:        http.StatusGatewayTimeout,
	endpoint.Failed:      http.StatusInternalServerError,
}

func (s *Server) serveEndpoints(ctx context.Context, public *http.ServeMux) (err error) {
	if s.endpoints.Service, err = endpoint.New(ctx, s.live, s.config.Warn); err != nil {
		return err
	}
	public.HandleFunc("GET /v1/pipes/{file...}", s.endpoints.answer)
	public.HandleFunc("GET /v1/openapi.json", s.describePublic)
	s.endpoints.measure(s.gate.metrics)
	s.background.Go(func() {
		s.followDefinitions(ctx)
		if err := s.endpoints.Close(); err != nil {
			s.config.Warn(err)
		}
	})
	return nil
}

func (s *Server) followDefinitions(ctx context.Context) {
	for seen := 0; ctx.Err() == nil; {
		versions, changed := s.changes.current()
		if versions.Files != seen {
			seen = versions.Files
			s.endpoints.Refresh()
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}

func (e endpoints) answer(w http.ResponseWriter, r *http.Request) {
	request := endpoint.Request{Name: r.PathValue("file"), Query: r.URL.RawQuery, Grant: access.From(r.Context())}
	if dot := strings.LastIndexByte(request.Name, '.'); dot >= 0 {
		request.Name, request.Format = request.Name[:dot], strings.ToLower(request.Name[dot+1:])
	}
	reply, err := e.Answer(r.Context(), request)
	header := w.Header()
	if reply.Warning != "" {
		header.Set("Penstock-Warning", strings.Trim(strconv.QuoteToASCII(reply.Warning), `"`))
	}
	if err != nil {
		refuseRows(w, err)
		return
	}
	defer reply.Close()
	// The tag is weak, since the time taken and the compression may differ.
	tag := `W/"` + reply.Tag + `"`
	header.Set("Etag", tag)
	header.Set("Cache-Control", "private, no-cache")
	header.Set("Penstock-Cache", reply.Cache)
	header.Add("Vary", "Accept-Encoding, Authorization")
	if matchesTag(r.Header["If-None-Match"], tag) {
		w.WriteHeader(http.StatusNotModified)
		return
	}
	header.Set("Content-Type", endpoint.MediaTypes[request.Format])
	send := reply.Send
	if reply.Compressible() && acceptsGzip(r.Header["Accept-Encoding"]) {
		header.Set("Content-Encoding", "gzip")
		send = reply.SendZipped
	} else {
		header.Set("Content-Length", strconv.FormatInt(reply.Size, 10))
	}
	if r.Method != http.MethodHead && send(w) != nil {
		panic(http.ErrAbortHandler) // so that no client takes a part for the whole
	}
}

func refuseRows(w http.ResponseWriter, err error) {
	refusal, ok := errors.AsType[*endpoint.Refusal](err)
	if !ok {
		refuse(w, http.StatusServiceUnavailable, "the request was cancelled", "")
		return
	}
	if refusal.Reason == endpoint.Busy {
		w.Header().Set("Retry-After", "1")
	}
	refuse(w, refusalStatus[refusal.Reason], refusal.Error(), refusal.Hint)
}

func matchesTag(lines []string, tag string) bool {
	for _, line := range lines {
		for given := range strings.SplitSeq(line, ",") {
			if given = strings.TrimSpace(given); given == "*" || given == tag || "W/"+given == tag {
				return true
			}
		}
	}
	return false
}

func acceptsGzip(lines []string) bool {
	for _, line := range lines {
		for offer := range strings.SplitSeq(strings.ToLower(line), ",") {
			if coding, weight, weighted := strings.Cut(offer, ";"); strings.TrimSpace(coding) == "gzip" {
				quality, _ := strconv.ParseFloat(strings.TrimPrefix(strings.TrimSpace(weight), "q="), 64) // one that is malformed counts as 0
				return !weighted || quality > 0
			}
		}
	}
	return false
}
