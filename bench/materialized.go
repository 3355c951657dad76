package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const (
	materializedRows = 20_000_000
	onePercent       = materializedRows / 100
	generatedEvents  = `SELECT TIMESTAMP '2025-01-01' + to_seconds(i) AS ts, ['info', 'warn', 'error'][1 + (hash(i) %% 3)::INTEGER] AS level,
		(hash(i, 1) %% 1000)::INTEGER AS host, (hash(i, 2) %% 100000) / 100 AS took FROM range(%d, %d) AS r(i)`
)

// materialized times pipes that follow a table of 20M rows, from a post's answer until an endpoint shows the new rows.
func materialized(r *report) {
	dir := filepath.Join(*work, "materialized")
	check(os.RemoveAll(dir))
	write(filepath.Join(dir, "penstock.yaml"), "name: materialized\n")
	write(filepath.Join(dir, "tables/events.yaml"), "columns: {ts: TIMESTAMP, level: VARCHAR, host: INTEGER, took: DOUBLE}\n")
	bareSQL(dir, "generate.sql", fmt.Sprintf("COPY ("+generatedEvents+") TO 'first.parquet'; COPY ("+generatedEvents+") TO 'more.ndjson'; COPY (SELECT range AS host, 'rack ' || range %% 40 AS rack FROM range(1000)) TO 'hosts.csv'",
		0, materializedRows, materializedRows, materializedRows+onePercent)).run()
	write(filepath.Join(dir, "data/hosts.csv"), read(dir, "hosts.csv"))
	trial{dir: dir, command: []string{*penstock, "append", "events", "first.parquet"}}.run()
	more, posted := read(dir, "more.ndjson"), 0
	for _, pipe := range []struct{ name, sql, count string }{
		{"an aggregate of 3,000 groups", "SELECT level, host, count(*) AS n, sum(took) AS total, avg(took) AS mean, max(ts) AS latest FROM events GROUP BY ALL", "sum(n)"},
		{"a join, row by row", "SELECT ts, level, rack, took / 1000 AS seconds FROM events JOIN hosts USING (host)", "count(*)"},
	} {
		write(filepath.Join(dir, "pipes/follow.yaml"), "nodes:\n  - rows:\n      sql: "+pipe.sql+"\nto: followed\n")
		write(filepath.Join(dir, "pipes/seen.yaml"), "nodes:\n  - rows:\n      sql: SELECT "+pipe.count+" AS n FROM followed\npublish: seen\n")
		rebuild(dir)
		address, token, stop := serveAPI(dir)
		var updates, rebuilds []float64
		for round := range *rounds + 1 {
			time.Sleep(time.Second) // for the compaction that the round before has caused
			call(address+"/v1/events/events", token, more)
			began := time.Now()
			for posted++; !strings.HasSuffix(strings.TrimSpace(call(address+"/v1/pipes/seen.csv", token, "")), fmt.Sprint(materializedRows+posted*onePercent)); {
				time.Sleep(time.Millisecond)
			}
			if took := time.Since(began); round > 0 {
				updates = append(updates, 1000*took.Seconds())
			}
		}
		stop()
		for range min(*rounds, 3) {
			rebuilds = append(rebuilds, 1000*rebuild(dir))
		}
		r.add("materialized, 1% more: "+pipe.name, median(updates), fmt.Sprintf("0.05 × a rebuild of %.0f ms + 50", median(rebuilds)), 0.05*median(rebuilds)+50, "ms", 1)
	}
	check(os.RemoveAll(dir))
}

// rebuild gives the seconds of a forced run by its own record, which leaves out starting the process.
func rebuild(dir string) float64 {
	var report struct{ Seconds float64 }
	check(json.Unmarshal(must(exec.CommandContext(context.Background(), *penstock, "-C", dir, "run", "follow", "--force", "--json").Output()), &report))
	return report.Seconds
}

// call posts NDJSON or, with none, gets an answer.
func call(address, token, body string) string {
	method := http.MethodPost
	if body == "" {
		method = http.MethodGet
	}
	request := must(http.NewRequestWithContext(context.Background(), method, address, strings.NewReader(body)))
	request.Header.Set("Authorization", "Bearer "+token)
	request.Header.Set("Content-Type", "application/x-ndjson")
	response, err := http.DefaultClient.Do(request)
	check(err)
	answer, err := io.ReadAll(response.Body)
	if check(errors.Join(err, response.Body.Close())); response.StatusCode != http.StatusOK {
		check(fmt.Errorf("%s: %s", response.Status, answer))
	}
	return string(answer)
}
