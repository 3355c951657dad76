package e2e

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"testing"
)

// shipper sends numbered batches, each until it has been acknowledged.
type shipper struct {
	name, rows, acknowledged int
}

// batch has one more row, which does not fit.
func (s *shipper) batch() (key, body string) {
	key = fmt.Sprintf("%d-%d", s.name, s.acknowledged)
	padding := strings.Repeat("x", 500)
	return key, numberedLines(s.rows, fmt.Sprintf(`{"batch":%q,"size":%d,"n":%%d,"padding":%q}`, key, s.rows, padding)) + fmt.Sprintf(`{"misfit":%q}`, key)
}

// ship reports false once the server has gone.
func (s *shipper) ship(server editor) bool {
	key, body := s.batch()
	got := server.postRows("events", body, "Idempotency-Key", key)
	if got.status == http.StatusOK && got.body == fmt.Sprintf(`{"successful_rows":%d,"quarantined_rows":1}`+"\n", s.rows) {
		s.acknowledged++
		return true
	}
	if got.status != 0 {
		server.Errorf("batch %s: %d %s", key, got.status, got.body)
	}
	return false
}

func TestAKilledServerHasEachAcknowledgedRowOnce(t *testing.T) {
	t.Parallel()
	const kills = 15
	p := newProject(t, map[string]string{
		"tables/events.yaml": "columns: {batch: VARCHAR, size: INTEGER, n: INTEGER, padding: VARCHAR}\n",
		// The server is also killed while it keeps these current.
		"pipes/copy.yaml":  "nodes:\n  - rows: {sql: 'SELECT batch, n FROM events'}\nto: copied\n",
		"pipes/count.yaml": "nodes:\n  - rows: {sql: 'SELECT batch, count(*) AS n FROM copied GROUP BY batch'}\nto: counted\n",
	})
	// The sizes take each way in: memory, a file and a segment.
	shippers := []*shipper{{0, 1, 0}, {1, 1, 0}, {2, 1, 0}, {3, 20, 0}, {4, 300, 0}, {5, 2500, 0}}
	random := rand.New(rand.NewPCG(1, 1))
	for round := range kills {
		s := p.start(ownersToken, "serve", "--addr", "127.0.0.1:0")
		killer, after := round%len(shippers), 1+random.IntN(3)
		var clients sync.WaitGroup
		for i, client := range shippers {
			clients.Go(func() {
				for sent := 0; (i != killer || sent < after) && client.ship(s.editor); {
					sent++
				}
				if i == killer {
					_ = s.process.Process.Kill()
				}
			})
		}
		clients.Wait()
		p.equal("how it ended", fmt.Sprint(s.process.Wait()), "signal: killed")
		p.checkShipped(shippers, 1)
	}
	s := p.start(ownersToken, "serve", "--addr", "127.0.0.1:0")
	for _, client := range shippers {
		p.equal("the last retry", client.ship(s.editor), true)
	}
	s.interrupt()
	p.checkShipped(shippers, 0)
	p.ok("run")
	batches := p.texts("FROM counted", "SELECT batch, count(*) FROM events GROUP BY batch")
	p.equal("the materialized counts", batches[0], batches[1])
}

// checkShipped allows each shipper some batches that were stored, but whose answers were lost.
func (p project) checkShipped(shippers []*shipper, unanswered int) {
	p.Helper()
	stored := map[string]bool{}
	for line := range strings.Lines(p.selected(`SELECT batch, rows = size AND different = size AND misfits = 1
		FROM (SELECT batch, any_value(size) AS size, count(*) AS rows, count(DISTINCT n) AS different FROM events GROUP BY batch)
		FULL JOIN (SELECT raw ->> 'misfit' AS batch, count(*) AS misfits FROM events_quarantine GROUP BY ALL) USING (batch)`)) {
		key, whole, _ := strings.Cut(strings.TrimSpace(line), ",")
		p.equal("batch "+key+" is there whole, and once", whole, "true")
		stored[key] = true
	}
	for _, client := range shippers {
		for n := range client.acknowledged + unanswered {
			key := fmt.Sprintf("%d-%d", client.name, n)
			p.equal("acknowledged batch "+key+" is stored", stored[key] || n >= client.acknowledged, true)
			delete(stored, key)
		}
	}
	p.equal("batches that were never sent", len(stored), 0)
}
