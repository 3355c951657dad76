package server

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"strings"

	"github.com/prometheus/client_golang/prometheus"

	"penstock/internal/access"
	"penstock/internal/diag"
	"penstock/internal/ingest"
	"penstock/internal/source"
	"penstock/internal/tabular"
	"penstock/internal/workspace"
)

const idempotencyHeader = "Idempotency-Key"

var groundStatus = map[ingest.Ground]int{
	ingest.Malformed:    http.StatusBadRequest,
	ingest.Unsupported:  http.StatusUnsupportedMediaType,
	ingest.TooLarge:     http.StatusRequestEntityTooLarge,
	ingest.KeyReused:    http.StatusConflict,
	ingest.UnknownTable: http.StatusNotFound,
	ingest.Undefined:    http.StatusServiceUnavailable,
	ingest.Busy:         http.StatusTooManyRequests,
}

// events answers the posts to kept tables.
type events struct {
	service *ingest.Service
	rows    *prometheus.CounterVec
	warn    func(error)
}

// posted is the answer to a post. Only CSV can have notes.
type posted struct {
	ingest.Result
	Notes []tabular.Note `json:"notes,omitempty"`
}

func (s *Server) serveEvents(ctx context.Context, public *http.ServeMux) error {
	e := &events{service: ingest.New(s.live), warn: s.config.Warn, rows: prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "penstock_event_rows_total", Help: "Posted rows that were stored, by table and by whether they were accepted or quarantined.",
	}, []string{"table", "outcome"})}
	public.Handle("POST /v1/events/{table}", e)
	s.background.Go(func() {
		<-ctx.Done()
		_ = e.service.Close() // its engines hold nothing that lasts
	})
	return s.gate.metrics.Register(e.rows)
}

func (e *events) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("table")
	if !access.From(r.Context()).MayAppend(name) {
		refuse(w, http.StatusForbidden, fmt.Sprintf("this token may not append to %q", name), "make one with `penstock token create NAME --append TABLE`")
		return
	}
	post := ingest.Post{Table: name, Body: r.Body, Size: r.ContentLength}
	var result ingest.Result
	err := describePost(r, &post)
	if err == nil {
		result, err = e.service.Post(r.Context(), post)
	}
	if err != nil {
		e.fail(w, r, err)
		return
	}
	if result.Repeated {
		w.Header().Set("Idempotent-Replayed", "true")
	} else {
		e.rows.WithLabelValues(result.Table, "accepted").Add(float64(result.Accepted))
		e.rows.WithLabelValues(result.Table, "quarantined").Add(float64(result.Quarantined))
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(posted{result, result.Notes}) // the caller has gone
}

func (e *events) fail(w http.ResponseWriter, r *http.Request, err error) {
	refusal, ok := errors.AsType[*ingest.Refusal](err)
	if !ok {
		if r.Context().Err() == nil {
			e.warn(fmt.Errorf("storing events in %q: %w", r.PathValue("table"), err))
		}
		refuse(w, http.StatusInternalServerError, "the rows could not be stored", "the server's log says why; send them again with the same Idempotency-Key")
		return
	}
	problem := diag.In(refusal.Cause)[0]
	message, hint := problem.Error(), problem.Hint
	switch refusal.Ground {
	case ingest.UnknownTable:
		if !access.From(r.Context()).IsOwner() {
			hint = "" // it names other tables
		}
	case ingest.Busy, ingest.Undefined:
		w.Header().Set("Retry-After", "1")
	default:
	}
	refuse(w, groundStatus[refusal.Ground], message, hint)
}

// describePost reads the headers, and the options in the query.
func describePost(r *http.Request, post *ingest.Post) (err error) {
	refusal := func(ground ingest.Ground, problem *diag.Diagnostic) error {
		return &ingest.Refusal{Ground: ground, Cause: problem}
	}
	if r.URL.RawQuery != "" {
		query, err := url.ParseQuery(r.URL.RawQuery)
		if err != nil {
			return refusal(ingest.Malformed, diag.Usagef("the query cannot be read: %v", err).Hintf("write ; as %%3B and %% as %%25"))
		}
		if post.Settings, err = workspace.ReadingSettings(query); err != nil {
			problem := diag.In(err)[0]
			return refusal(ingest.Malformed, diag.Usagef("in the query: %s", problem.Message).Hintf("%s", problem.Hint))
		}
	}
	if keys := r.Header.Values(idempotencyHeader); len(keys) > 0 {
		post.Key = strings.Join(keys, ", ")
		if err := ingest.CheckKey(post.Key); err != nil {
			return err
		}
	}
	switch coding := strings.ToLower(r.Header.Get("Content-Encoding")); coding {
	case "", "identity", "gzip", "x-gzip":
	default:
		return refusal(ingest.Unsupported, diag.Usagef("the Content-Encoding %.40q is not known", coding).Hintf("use gzip, or none"))
	}
	// Any other type, such as curl's default, says nothing, so the body has to tell.
	mediaType, parameters, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	if strings.HasPrefix(mediaType, "multipart/") {
		return refusal(ingest.Unsupported, diag.Usagef("the rows must be the body itself, not a part of a form").Hintf("with curl, use --data-binary @FILE"))
	}
	post.Format = cmp.Or(post.Format, source.FormatOfMedia(mediaType))
	if charset := strings.ToLower(parameters["charset"]); charset != "utf-8" && charset != "us-ascii" && post.Format == "csv" {
		post.Options.Encoding = cmp.Or(post.Options.Encoding, charset)
	}
	return nil
}
