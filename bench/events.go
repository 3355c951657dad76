package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"penstock/internal/table"
	"penstock/internal/tabular"
)

var eventColumns = []tabular.Column{
	{Name: "id", Type: "BIGINT"}, {Name: "ts", Type: "TIMESTAMP"}, {Name: "level", Type: "VARCHAR"}, {Name: "user_id", Type: "INTEGER"},
	{Name: "path", Type: "VARCHAR"}, {Name: "elapsed", Type: "DOUBLE"}, {Name: "cached", Type: "BOOLEAN"}, {Name: "message", Type: "VARCHAR"},
}

// eventLines are rows of a web server's log, of about 190 bytes each.
func eventLines(count int) []string {
	random, start := rand.New(rand.NewPCG(1, 2)), time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	lines := make([]string, count)
	for i := range lines {
		lines[i] = fmt.Sprintf(`{"id":%d,"ts":%q,"level":%q,"user_id":%d,"path":"/products/%d","elapsed":%.3f,"cached":%t,"message":"served request %016x"}`+"\n",
			i, start.Add(time.Duration(i)*37*time.Millisecond).Format("2006-01-02T15:04:05.000Z"), []string{"info", "info", "warning", "error"}[random.IntN(4)],
			random.IntN(100_000), random.IntN(5000), random.ExpFloat64()*40, random.IntN(2) == 0, random.Uint64())
	}
	return lines
}

func events(r *report) {
	dir, lines := filepath.Join(*work, "events"), eventLines(1_000_000)
	for _, rows := range []int{1000, 20_000, len(lines)} {
		eventBatches(r, dir, lines[:rows])
	}
	singleEvents(r, dir, lines)
}

// serveEvents starts a server with an empty table.
func serveEvents(dir string) (address, token string, stop func()) {
	check(os.RemoveAll(dir))
	definition := "columns:\n"
	for _, column := range eventColumns {
		definition += "  " + column.Name + ": " + column.Type + "\n"
	}
	write(filepath.Join(dir, "penstock.yaml"), "name: events\n")
	write(filepath.Join(dir, "tables/logs.yaml"), definition)
	return serveAPI(dir)
}

func singleEvents(r *report, dir string, lines []string) {
	address, token, stop := serveEvents(dir)
	defer stop()
	each := compareLoads(40_000,
		&load{address: address, token: token, clients: 64, request: func(n int) (string, string) { return "/v1/events/logs", lines[n%len(lines)] }},
		&load{address: address, token: token, clients: 64, request: fixedPath("/healthz")})
	r.add("events: single rows from 64 clients", each[0], "/healthz", each[1], "µs", 3.33)
}

// eventBatches times a post to its answer, and an engine that is running already to a checkpointed file.
func eventBatches(r *report, dir string, lines []string) {
	address, token, stop := serveEvents(dir)
	defer stop()
	body, path := strings.Join(lines, ""), filepath.Join(dir, "bare", "batch.ndjson")
	write(path, body)
	post := &load{address: address, token: token, clients: 1, request: func(int) (string, string) { return "/v1/events/logs", body }}
	var ours, bare []float64
	for round := range *rounds + 1 {
		db := openFile(filepath.Join(dir, "bare", fmt.Sprint(round, ".duckdb")))
		check(db.PingContext(context.Background()))
		began := time.Now()
		_, err := db.ExecContext(context.Background(), "CREATE TABLE logs AS "+table.ReadNDJSON(path, eventColumns)+"; CHECKPOINT")
		bare = append(bare, time.Since(began).Seconds()*1e3)
		check(errors.Join(err, db.Close()))
		ours = append(ours, post.run(1)/1e3)
		// The server compacts in the background, which would slow the baseline down.
		time.Sleep(time.Duration(2 * ours[round] * float64(time.Millisecond)))
	}
	r.add(fmt.Sprintf("events: a batch of %d rows", len(lines)), median(ours[1:]), "DuckDB loading it", median(bare[1:]), "ms", 2)
}
