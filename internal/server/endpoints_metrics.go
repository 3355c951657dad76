package server

import (
	"github.com/prometheus/client_golang/prometheus"

	"penstock/internal/endpoint"
)

func (e endpoints) measure(registry *prometheus.Registry) {
	type figure func(endpoint.Figures) int64
	read := func(f figure) func() float64 { return func() float64 { return float64(f(e.Figures())) } }
	counter := func(name, help string, f figure) {
		registry.MustRegister(prometheus.NewCounterFunc(prometheus.CounterOpts{Name: "penstock_endpoint_" + name, Help: help}, read(f)))
	}
	gauge := func(name, help string, f figure) {
		registry.MustRegister(prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: "penstock_endpoint_" + name, Help: help}, read(f)))
	}
	counter("cache_hits_total", "Answers that needed no query of their own.", func(f endpoint.Figures) int64 { return f.Hits })
	counter("cache_misses_total", "Answers that were computed, other than volatile ones.", func(f endpoint.Figures) int64 { return f.Misses })
	counter("plans_total", "Plans that were prepared.", func(f endpoint.Figures) int64 { return f.Plans })
	counter("resident_files_total", "Copies of sources and segments of tables that were brought into memory.", func(f endpoint.Figures) int64 { return f.Resident })
	counter("unprepared_queries_total", "Queries that no prepared plan answered.", func(f endpoint.Figures) int64 { return f.Unprepared })
	gauge("cache_bytes", "The size of the response cache.", func(f endpoint.Figures) int64 { return f.CachedBytes })
	gauge("queries_in_flight", "Queries that are running.", func(f endpoint.Figures) int64 { return f.InFlight })
	gauge("queries_queued", "Queries that are waiting for their turn.", func(f endpoint.Figures) int64 { return f.Queued })
}
