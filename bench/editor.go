package main

import (
	"context"
	"database/sql"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	// allowance is what the editor may add to the bare query, and pause how long it waits after a key. Both are in ms.
	allowance = 50
	pause     = 250
)

func editor(r *report) {
	b := startBrowser()
	defer b.stop()
	if available("projects/retail") {
		previews(r, b)
	}
	longPipe(r, b)
}

// samples holds the times of the editor and of the bare query, for each of several acts.
type samples map[string][2][]float64

func (s samples) add(act string, ours, bare float64) {
	s[act] = [2][]float64{append(s[act][0], ours), append(s[act][1], bare)}
}

// report shows the act with the median gap to its bare query, and the one with the worst.
func (s samples) report(r *report, work string) {
	var acts []string
	for act := range s {
		acts = append(acts, act)
	}
	gap := func(act string) float64 { return median(s[act][0]) - median(s[act][1]) }
	slices.SortFunc(acts, func(a, b string) int { return int(1000 * (gap(a) - gap(b))) })
	for _, act := range acts {
		log.Printf("  %s, %s: %.0f ms; bare %.0f ms", work, act, median(s[act][0]), median(s[act][1]))
	}
	for i, act := range []string{acts[(len(acts)-1)/2], acts[len(acts)-1]} {
		r.add(fmt.Sprintf("%s (%s: %s)", work, []string{"median", "worst"}[i], act), median(s[act][0]), "the bare query + 50 ms", median(s[act][1])+allowance, "ms", 1)
	}
}

func previews(r *report, b *browser) {
	dir := retailData("csv")
	pipe := read(*shared, "projects/retail/pipes/margin.yaml")
	write(filepath.Join(dir, "penstock.yaml"), "name: retail\n")
	write(filepath.Join(dir, "pipes/margin.yaml"), pipe)
	coldRun(dir).before(0)
	db := storedSources(dir)
	defer func() { check(db.Close()) }()
	link, stop := serve(dir, "margin")
	defer stop()

	clicks, edits, stored := samples{}, samples{}, []float64{}
	for round := range *rounds + 1 {
		// Another first day gives every node a new key. The first round only stores the sources.
		pipe := strings.Replace(pipe, "1993-01-01", time.Date(1993, 1, 1+round, 0, 0, 0, 0, time.UTC).Format(time.DateOnly), 1)
		write(filepath.Join(dir, "pipes/margin.yaml"), pipe)
		if round == 1 {
			clicks, edits, stored = samples{}, samples{}, nil
		}
		b.call("open", link)
		b.call("rest", "returns")
		for _, node := range []string{"lines", "priced", "with_orders", "with_parts", "with_nations", "margins", "by_mode", "top_customers", "monthly"} {
			took := b.call("click", node)
			b.call("rest", node)
			clicks.add(node, took, bareQuery(db, pipe, node))
		}
		stored = append(stored, b.call("click", "by_mode"), b.call("click", "top_customers"), b.call("click", "monthly"))
		for _, edit := range [][2]string{{"best", "place <= 3"}, {"by_mode", "line_count"}, {"margins", "* 0.6"}} {
			node, after, digit := edit[0], edit[1], "0"
			b.call("click", node)
			b.call("rest", node)
			took := b.call("type", node, after, digit)
			b.call("rest", node)
			edits.add(node, took-pause, bareQuery(db, strings.ReplaceAll(pipe, after, after+digit), node))
		}
	}
	clicks.report(r, "editor: click a node")
	edits.report(r, "editor: edit, after the pause")
	r.add("editor: click a stored result", median(stored), "the allowance", allowance, "ms", 1)
}

// storedSources has the files as tables in a DuckDB file, on a connection that stays open.
func storedSources(dir string) *sql.DB {
	db := openFile(filepath.Join(dir, "floor/sources.duckdb"))
	for _, table := range retailTables {
		must(db.ExecContext(context.Background(), fmt.Sprintf("CREATE TABLE IF NOT EXISTS %s AS FROM '%s/data/%[1]s.csv'; CHECKPOINT", table, dir)))
	}
	return db
}

func openFile(path string) *sql.DB {
	return must(sql.Open("duckdb", path+"?autoinstall_known_extensions=false&autoload_known_extensions=false"))
}

// bareQuery fetches a node's first rows from the nodes above it as plain CTEs.
func bareQuery(db *sql.DB, pipe, goal string) float64 {
	var ctes []string
	for _, node := range nodesOf(pipe) {
		if node.SQL != "" {
			ctes = append(ctes, node.name+" AS NOT MATERIALIZED ("+node.SQL+")")
		}
		if node.name == goal {
			break
		}
	}
	return timeQuery(db, "WITH "+strings.Join(ctes, ", ")+" FROM "+goal+" LIMIT 101")
}

// timeQuery is in ms.
func timeQuery(db *sql.DB, query string) float64 {
	began := time.Now()
	rows := must(db.QueryContext(context.Background(), query))
	for rows.Next() {
		continue
	}
	check(rows.Err())
	return time.Since(began).Seconds() * 1000
}

func longPipe(r *report, b *browser) {
	dir := chains(1, 500)
	var painted, frames []float64
	for range *rounds {
		check(os.RemoveAll(filepath.Join(dir, ".penstock")))
		link, stop := serve(dir, "p0")
		painted = append(painted, b.call("open", link))
		frames = append(frames, b.call("pan"))
		stop()
	}
	r.add("editor: first paint of 500 nodes", median(painted), "the limit", 1000, "ms", 1)
	// A screen's clock is never exactly 60 a second.
	r.add("editor: a frame while they are panned", 1000/median(frames), "60 frames a second", 1000.0/60, "ms", 1.02)
}
