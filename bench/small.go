package main

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

//go:embed jaffle
var projects embed.FS

func manyNodes(r *report) {
	got := compare(*rounds, coldRun(chains(1, 1)), coldRun(chains(20, 10)), coldRun(chains(200, 10)))
	r.add("run 200 nodes in 20 pipes", got[1].seconds, "a run of one node", got[0].seconds, "s", 12)
	r.add("run 2,000 nodes in 200 pipes", got[2].seconds, "a run of 200 nodes", got[1].seconds, "s", 12)
}

// chains makes pipes of small nodes over one file. No two nodes have the same SQL.
func chains(pipes, length int) string {
	dir := filepath.Join(*work, fmt.Sprintf("chains-%d-%d", pipes, length))
	rows := "id,kind,amount\n"
	for i := range 1000 {
		rows += fmt.Sprintf("%d,k%d,%d.5\n", i, i%7, i*37%500)
	}
	write(filepath.Join(dir, "penstock.yaml"), "name: chains\n")
	write(filepath.Join(dir, "data/events.csv"), rows)
	for p := range pipes {
		pipe, input := "nodes:\n", "events"
		for n := range length {
			pipe += fmt.Sprintf("  - n%d:\n      sql: SELECT id, kind, amount + %d AS amount FROM %s WHERE id <> %d\n", n, p, input, p+n)
			input = fmt.Sprint("n", n)
		}
		write(filepath.Join(dir, "pipes", fmt.Sprintf("p%d.yaml", p)), pipe)
	}
	return dir
}

func jaffle(r *report) {
	if !available("data/jaffle_shop") {
		return
	}
	dir := filepath.Join(*work, "jaffle")
	check(os.RemoveAll(dir))
	check(os.CopyFS(dir, must(fs.Sub(projects, "jaffle"))))
	check(os.CopyFS(filepath.Join(dir, "data"), os.DirFS(filepath.Join(*shared, "data/jaffle_shop"))))
	got := compare(2**rounds+1, coldRun(dir), bareSQL(dir, "open.sql", "SELECT 1"))
	r.add("run a tested project on jaffle_shop", got[0].seconds, "opening DuckDB for SELECT 1", got[1].seconds, "s", 6)
}
