package main

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/goccy/go-yaml"
)

//go:embed retail_kinds.yaml
var retailKinds string

var retailTables = []string{"lineitem", "orders", "part", "customer", "nation"}

func retail(r *report) {
	if !available("projects/retail") {
		return
	}
	pipe, floorSQL := read(*shared, "projects/retail/pipes/margin.yaml"), read(*shared, "projects/retail/floor.sql")
	for _, format := range []string{"parquet", "csv"} {
		dir := retailData(format)
		write(filepath.Join(dir, "penstock.yaml"), "name: retail\n")
		cold := coldRun(dir)
		wipe := cold.before
		cold.before = func(round int) {
			wipe(round)
			write(filepath.Join(dir, "pipes/margin.yaml"), pipe)
		}
		views := ""
		for _, table := range retailTables {
			views += fmt.Sprintf("CREATE VIEW %s AS FROM 'data/%[1]s.%s';\n", table, format)
		}
		again := trial{dir: dir, command: cold.command}
		edited := trial{dir: dir, command: cold.command, before: func(int) {
			write(filepath.Join(dir, "pipes/margin.yaml"), strings.Replace(pipe, "place <= 3", "place <= 2", 1))
		}}
		kinds := trial{dir: dir, command: cold.command, before: func(round int) {
			wipe(round)
			write(filepath.Join(dir, "pipes/margin.yaml"), retailKinds)
		}}
		got := compare(*rounds, bareSQL(dir, "floor.sql", views+floorSQL), cold, again, edited, kinds)
		floor, ours := got[0], got[1]
		r.add("run retail from "+format+", with no sql node", got[4].seconds, "its sql form", ours.seconds, "s", 1.05)
		if format == "csv" {
			r.add("run retail from CSV", ours.seconds, "hand-tuned SQL", floor.seconds, "s", 1.1)
			r.add("  its peak memory", ours.megabytes, "hand-tuned SQL", floor.megabytes, "MB", 0)
			continue
		}
		r.add("run retail from Parquet", ours.seconds, "hand-tuned SQL", floor.seconds, "s", 0.9)
		r.add("  its peak memory", ours.megabytes, "hand-tuned SQL", floor.megabytes, "MB", 1)
		// These are so much slower that one round tells enough.
		steps := compare(1, bareSQL(dir, "views.sql", views+perStep(pipe, "VIEW")), bareSQL(dir, "tables.sql", views+perStep(pipe, "TABLE")))
		r.add("  the same", ours.seconds, "a view per step", steps[0].seconds, "s", 0)
		r.add("  the same", ours.seconds, "a table per step, in memory", steps[1].seconds, "s", 0)
		r.add("run retail again, unchanged", got[2].seconds, "hand-tuned SQL", floor.seconds, "s", 0.05)
		r.add("run retail after an edit to best", got[3].seconds, "hand-tuned SQL", floor.seconds, "s", 0.1)
	}
}

func retailData(format string) string {
	dir := filepath.Join(*work, fmt.Sprintf("retail-%g-%s", *scale, format))
	// The last table to be written marks the data as whole.
	if _, err := os.Stat(filepath.Join(dir, "data/nation."+format)); err != nil {
		script := fmt.Sprintf("CALL dbgen(sf = %g);\n", *scale)
		for _, table := range retailTables {
			script += fmt.Sprintf("COPY %s TO 'data/%[1]s.%s';\n", table, format)
		}
		check(os.MkdirAll(filepath.Join(dir, "data"), 0o777))
		bareSQL(dir, "generate.sql", script).run()
	}
	check(os.MkdirAll(filepath.Join(dir, "floor"), 0o777))
	return dir
}

type writtenNode struct {
	name   string
	SQL    string
	Export struct{ File string }
	Tests  []map[string]string
}

func nodesOf(pipe string) (nodes []writtenNode) {
	var parsed struct{ Nodes []map[string]writtenNode }
	check(yaml.Unmarshal([]byte(pipe), &parsed))
	for _, entry := range parsed.Nodes {
		for name, node := range entry {
			node.name = name
			nodes = append(nodes, node)
		}
	}
	return nodes
}

// perStep is the pipe as tools without a planner run it: one statement for each node and each test.
func perStep(pipe, relation string) string {
	script, last := "", ""
	for _, node := range nodesOf(pipe) {
		if node.SQL == "" {
			script += fmt.Sprintf("COPY %s TO 'floor/%s';\n", last, filepath.Base(node.Export.File))
			continue
		}
		script, last = script+fmt.Sprintf("CREATE %s %s AS %s;\n", relation, node.name, node.SQL), node.name
		for _, test := range node.Tests {
			condition := test["fail_when"]
			if column := test["not_null"]; column != "" {
				condition = column + " IS NULL"
			}
			script += fmt.Sprintf("SELECT count(*) FROM %s WHERE %s;\n", node.name, condition)
		}
	}
	return script
}
