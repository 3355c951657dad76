// Bench times Penstock beside baselines on the same machine, and prints each ratio with its target.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"text/tabwriter"
)

var (
	penstock = flag.String("penstock", "bin/penstock", "the binary to time")
	shared   = flag.String("shared", "../shared", "the folder of outside projects and data")
	work     = flag.String("work", "bin/bench-data", "where generated data is kept between runs")
	rounds   = flag.Int("rounds", 5, "timings per median")
	only     = flag.String("only", "", "run only the groups that match: retail, nodes, jaffle, xlsx, editor, results, charts, viewer, endpoints, events, materialized")
	python   = flag.String("python", "python3", "a Python with the tools to compare with")
	scale    = flag.Float64("scale", 1, "the TPC-H scale factor")
)

func main() {
	log.SetFlags(0)
	if len(os.Args) == 3 && os.Args[1] == "sql" {
		check(runScript(os.Args[2]))
		return
	}
	flag.Parse()
	for _, path := range []*string{penstock, shared, work} {
		*path = must(filepath.Abs(*path))
	}
	var rows report
	for _, group := range []struct {
		name string
		run  func(*report)
	}{{"retail", retail}, {"nodes", manyNodes}, {"jaffle", jaffle}, {"xlsx", workbooks}, {"editor", editor}, {"results", results}, {"charts", charts}, {"viewer", viewer},
		{"endpoints", endpoints}, {"events", events}, {"materialized", materialized}} {
		if regexp.MustCompile(*only).MatchString(group.name) {
			log.Println("timing", group.name)
			group.run(&rows)
		}
	}
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	must(fmt.Fprintf(out, "work\tPenstock\tbaseline\t\tratio\ttarget\n%s", rows))
	check(out.Flush())
}

// report is the table's rows, with tabs between cells.
type report string

// add compares two figures in a unit. A target of 0 means that the row is only for information.
func (r *report) add(work string, ours float64, baseline string, theirs float64, unit string, target float64) {
	verdict := ""
	if target > 0 && ours <= target*theirs {
		verdict = fmt.Sprintf("%g  met", target)
	} else if target > 0 {
		verdict = fmt.Sprintf("%g  MISSED", target)
	}
	*r += report(fmt.Sprintf("%s\t%.4g %s\t%s\t%.4g %s\t%.3g\t%s\n", work, ours, unit, baseline, theirs, unit, ours/theirs, verdict))
}

// available reports whether an outside folder is there, and says so if it is not.
func available(folder string) bool {
	_, err := os.Stat(filepath.Join(*shared, folder))
	if err != nil {
		log.Printf("skipped, since %s is not in %s", folder, *shared)
	}
	return err == nil
}

// atFailure ends a server that would otherwise outlive the benchmark.
var atFailure = func() {}

func check(err error) {
	if err != nil {
		atFailure()
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
