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

const (
	groupedEvents = "SELECT level, host, count(*) AS n, sum(took) AS total, avg(took) AS mean, max(ts) AS latest FROM %s GROUP BY ALL"
	filesOfEvents = 10
)

// materialized times pipes that follow 20M rows, from the arrival of 1% more until an endpoint shows them.
func materialized(r *report) {
	dir := filepath.Join(*work, "materialized")
	check(errors.Join(os.RemoveAll(dir), os.MkdirAll(filepath.Join(dir, "in"), 0o777)))
	defer func() { check(os.RemoveAll(dir)) }()
	write(filepath.Join(dir, "penstock.yaml"), "name: materialized\n")
	write(filepath.Join(dir, "tables/events.yaml"), "columns: {ts: TIMESTAMP, level: VARCHAR, host: INTEGER, took: DOUBLE}\n")
	write(filepath.Join(dir, "sources/files.yaml"), "file: in/*.csv\n")
	copying := func(first, end int, file string) string {
		return fmt.Sprintf("COPY ("+generatedEvents+") TO '%s';\n", first, end, file)
	}
	script := "COPY (SELECT range AS host, 'rack ' || range % 40 AS rack FROM range(1000)) TO 'hosts.csv';\n" + copying(0, materializedRows, "first.parquet") +
		copying(materializedRows, materializedRows+onePercent, "more.ndjson") + copying(materializedRows, materializedRows+onePercent, "more.csv")
	for i, each := 0, materializedRows/filesOfEvents; i < filesOfEvents; i++ {
		script += copying(i*each, (i+1)*each, fmt.Sprintf("in/first-%d.csv", i))
	}
	bareSQL(dir, "generate.sql", script).run()
	write(filepath.Join(dir, "data/hosts.csv"), read(dir, "hosts.csv"))
	trial{dir: dir, command: []string{*penstock, "append", "events", "first.parquet"}}.run()

	posts, files := 0, 0
	post := func(address, token string) int {
		call(address+"/v1/events/events", token, read(dir, "more.ndjson"))
		posts++
		return posts
	}
	follows(r, dir, "events into 3,000 groups", fmt.Sprintf(groupedEvents, "events"), "sum(n)", post)
	follows(r, dir, "events joined row by row", "SELECT ts, level, rack, took / 1000 AS seconds FROM events JOIN hosts USING (host)", "count(*)", post)
	follows(r, dir, "a CSV file into 3,000 groups", fmt.Sprintf(groupedEvents, "files"), "sum(n)", func(string, string) int {
		files++
		write(filepath.Join(dir, ".arriving"), read(dir, "more.csv"))
		check(os.Rename(filepath.Join(dir, ".arriving"), filepath.Join(dir, fmt.Sprintf("in/later-%03d.csv", files))))
		return files
	})
}

// follows times one pipe. Count gives the input's rows from its table, and add tells how often it has added 1%.
func follows(r *report, dir, name, sql, count string, add func(address, token string) int) {
	write(filepath.Join(dir, "pipes/follow.yaml"), "nodes:\n  - rows:\n      sql: "+sql+"\nto: followed\n")
	write(filepath.Join(dir, "pipes/seen.yaml"), "nodes:\n  - rows:\n      sql: SELECT "+count+" AS n FROM followed\npublish: seen\n")
	rebuild(dir)
	address, token, stop := serveAPI(dir)
	var updates, rebuilds []float64
	for round := range *rounds + 1 {
		time.Sleep(time.Second) // for the compaction that the round before has caused
		rows := fmt.Sprint(materializedRows + onePercent*add(address, token))
		began := time.Now()
		for !strings.HasSuffix(strings.TrimSpace(call(address+"/v1/pipes/seen.csv", token, "")), rows) {
			time.Sleep(2 * time.Millisecond)
		}
		if took := time.Since(began); round > 0 {
			updates = append(updates, 1000*took.Seconds())
		}
	}
	stop()
	for range min(*rounds, 3) {
		rebuilds = append(rebuilds, 1000*rebuild(dir))
	}
	r.add("materialized, 1% more: "+name, median(updates), fmt.Sprintf("0.05 × a rebuild of %.0f ms + 50", median(rebuilds)), 0.05*median(rebuilds)+50, "ms", 1)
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
