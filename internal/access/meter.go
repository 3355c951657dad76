package access

import (
	"math"
	"net/http"
	"sync"
	"time"
)

// Latencies are counted in steps of 9%, from 10 µs to 20 minutes.
const (
	quickest         = 10 * time.Microsecond
	stepsPerDoubling = 8
	steps            = 27 * stepsPerDoubling
	minutesKept      = 60
)

// Figures tell how one endpoint or table has been called.
type Figures struct {
	Since time.Time  `json:"since"`
	Last  *time.Time `json:"last,omitempty"`
	Total Tally      `json:"total"`
	// Minutes is the last hour, the oldest first.
	Minutes []Minute `json:"minutes"`
}

// Tally counts requests. Its percentiles are in seconds, within 5%, and leave the refused out.
type Tally struct {
	Requests int64   `json:"requests"`
	Refused  int64   `json:"refused" doc:"Answered with 4xx."`
	Failed   int64   `json:"failed" doc:"Answered with 5xx."`
	P50      float64 `json:"p50"`
	P95      float64 `json:"p95"`
	P99      float64 `json:"p99"`
}

// Minute is the tally of the minute that begins at At.
type Minute struct {
	At time.Time `json:"at"`
	Tally
}

// Meter gathers Figures. Its zero value is ready, and goroutines may share it.
type Meter struct {
	mutex   sync.Mutex
	last    time.Time
	total   counts
	minutes [minutesKept]*counts
}

type counts struct {
	minute                    int64
	requests, refused, failed int64
	latencies                 [steps]int64
}

// IsRefusal tells a request that was turned away, whose speed says nothing of the work.
func IsRefusal(status int) bool {
	return status >= http.StatusBadRequest && status < http.StatusInternalServerError
}

// Record counts a request that ended now.
func (m *Meter) Record(now time.Time, status int, took time.Duration) {
	step := min(int(math.Log2(float64(max(took, quickest))/float64(quickest))*stepsPerDoubling), steps-1)
	minute := now.Unix() / 60
	m.mutex.Lock()
	defer m.mutex.Unlock()
	slot := &m.minutes[minute%minutesKept]
	if *slot == nil || (*slot).minute != minute {
		*slot = &counts{minute: minute}
	}
	m.last = now
	m.total.add(status, step)
	(*slot).add(status, step)
}

func (c *counts) add(status, step int) {
	if c.requests++; IsRefusal(status) {
		c.refused++
		return
	}
	if c.latencies[step]++; status >= http.StatusInternalServerError {
		c.failed++
	}
}

// Figures gives the totals, and the hour up to now.
func (m *Meter) Figures(since, now time.Time) Figures {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	figures := Figures{Since: since.UTC(), Total: m.total.tally(), Minutes: make([]Minute, minutesKept)}
	if !m.last.IsZero() {
		figures.Last = new(m.last.UTC())
	}
	for i := range figures.Minutes {
		minute := now.Unix()/60 - int64(minutesKept-1-i)
		figures.Minutes[i].At = time.Unix(minute*60, 0).UTC()
		if c := m.minutes[minute%minutesKept]; c != nil && c.minute == minute {
			figures.Minutes[i].Tally = c.tally()
		}
	}
	return figures
}

func (c *counts) tally() Tally {
	return Tally{c.requests, c.refused, c.failed, c.percentile(50), c.percentile(95), c.percentile(99)}
}

func (c *counts) percentile(percent int64) (seconds float64) {
	rank := ((c.requests-c.refused)*percent + 99) / 100
	for step, count := range c.latencies {
		if rank -= count; count > 0 && rank <= 0 {
			return quickest.Seconds() * math.Exp2((float64(step)+0.5)/stepsPerDoubling)
		}
	}
	return 0
}
