package server

import (
	"cmp"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"penstock/internal/access"
	"penstock/internal/workspace"
)

const (
	// unknownName stands for every name that the project lacks, so that callers cannot add labels.
	unknownName = "(unknown)"
	// statusAbandoned is nginx's, for a caller who left before the answer.
	statusAbandoned = 499
)

// traffic counts the requests to each endpoint and table.
type traffic struct {
	since             time.Time
	endpoints, tables *ledger
}

// ledger is the traffic of one route.
type ledger struct {
	// declared spells a name as the project does, or is empty.
	declared func(name string) string
	requests *prometheus.CounterVec
	seconds  *prometheus.HistogramVec
	accounts sync.Map // by name in lower case
}

type account struct {
	access.Meter
	name string
}

func newTraffic(live *workspace.Live, registry *prometheus.Registry) *traffic {
	newLedger := func(route, label string, declared func(string) string) *ledger {
		l := &ledger{declared: declared,
			requests: prometheus.NewCounterVec(prometheus.CounterOpts{Name: "penstock_" + route + "_requests_total",
				Help: "Requests, by " + label + " and HTTP status."}, []string{label, "status"}),
			seconds: prometheus.NewHistogramVec(prometheus.HistogramOpts{Name: "penstock_" + route + "_request_duration_seconds",
				Help:    "Time to the last byte of the answer, for requests that were not refused with 4xx.",
				Buckets: []float64{.0001, .00025, .0005, .001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10, 30, 60}}, []string{label})}
		registry.MustRegister(l.requests, l.seconds)
		return l
	}
	return &traffic{since: time.Now(),
		endpoints: newLedger("endpoint", "endpoint", func(name string) string {
			if pipe := live.Project().Readable(name); pipe != nil && strings.EqualFold(pipe.Published.Value, name) {
				return pipe.Published.Value
			}
			return ""
		}),
		tables: newLedger("event", "table", func(name string) string {
			if table := live.Project().Table(name); table != nil {
				return table.Name
			}
			return ""
		})}
}

// Endpoint takes the name that a pipe is published under.
func (t *traffic) Endpoint(name string) access.Figures { return t.endpoints.figures(name, t.since) }

// Table tells of the posts of events.
func (t *traffic) Table(name string) access.Figures { return t.tables.figures(name, t.since) }

func (l *ledger) figures(name string, since time.Time) access.Figures {
	if found, ok := l.accounts.Load(strings.ToLower(name)); ok {
		return found.(*account).Figures(since, time.Now())
	}
	return new(access.Meter).Figures(since, time.Now())
}

// account keeps a name that the project has had, since an endpoint goes on serving through a broken edit.
func (l *ledger) account(name string) *account {
	found, ok := l.accounts.Load(strings.ToLower(name))
	if !ok {
		name = cmp.Or(strings.ToValidUTF8(l.declared(name), "?"), unknownName)
		if found, ok = l.accounts.Load(strings.ToLower(name)); !ok {
			found, _ = l.accounts.LoadOrStore(strings.ToLower(name), &account{name: name})
		}
	}
	return found.(*account)
}

func (l *ledger) record(name string, status int, started time.Time) {
	took, a := time.Since(started), l.account(name)
	a.Record(started.Add(took), status, took)
	if l.requests.WithLabelValues(a.name, strconv.Itoa(status)).Inc(); !access.IsRefusal(status) {
		l.seconds.WithLabelValues(a.name).Observe(took.Seconds())
	}
}

// ledgerOf is nil for a route that is not counted.
func (t *traffic) ledgerOf(address string) (l *ledger, name string) {
	if file, ok := strings.CutPrefix(address, publicRoot+"pipes/"); ok {
		return t.endpoints, strings.TrimSuffix(file, path.Ext(file))
	} else if table, ok := strings.CutPrefix(address, publicRoot+"events/"); ok {
		return t.tables, table
	}
	return nil, ""
}

func (t *traffic) around(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		l, name := t.ledgerOf(r.URL.Path)
		if l == nil {
			next(w, r)
			return
		}
		// A panic is how an answer that has begun is broken off.
		watched, started, status := &statusWriter{ResponseWriter: w}, time.Now(), http.StatusInternalServerError
		defer func() {
			if (status == 0 || status >= http.StatusInternalServerError) && r.Context().Err() != nil {
				status = statusAbandoned
			}
			l.record(name, cmp.Or(status, http.StatusOK), started)
		}()
		next(watched, r)
		status = watched.status
	}
}

type statusWriter struct {
	http.ResponseWriter
	status int
}

func (w *statusWriter) WriteHeader(status int) {
	w.status = cmp.Or(w.status, status)
	w.ResponseWriter.WriteHeader(status)
}

func (w *statusWriter) Write(bytes []byte) (int, error) {
	w.status = cmp.Or(w.status, http.StatusOK)
	return w.ResponseWriter.Write(bytes)
}

// Unwrap is for http.ResponseController.
func (w *statusWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func metricsHandler(registry *prometheus.Registry) http.HandlerFunc {
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	metrics := promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
	return func(w http.ResponseWriter, r *http.Request) {
		if !access.From(r.Context()).MayWatch() {
			refuse(w, http.StatusForbidden, "this token may not read the metrics", "make one with `penstock token create NAME --metrics`")
			return
		}
		metrics.ServeHTTP(w, r)
	}
}
