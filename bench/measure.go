package main

import (
	"context"
	"database/sql"
	"errors"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"

	_ "github.com/duckdb/duckdb-go/v2"
)

// trial is a whole process, timed from start to exit.
type trial struct {
	dir     string
	command []string
	// before, when set, prepares each round, and is not timed.
	before func(round int)
}

// figure is a trial's median time and peak memory.
type figure struct{ seconds, megabytes float64 }

// compare takes the trials in turn in each round, so that a noisy moment hits them all.
func compare(rounds int, trials ...trial) []figure {
	seconds, megabytes := make([][]float64, len(trials)), make([][]float64, len(trials))
	for round := range rounds {
		for i, t := range trials {
			if t.before != nil {
				t.before(round)
			}
			once := t.run()
			seconds[i], megabytes[i] = append(seconds[i], once.seconds), append(megabytes[i], once.megabytes)
		}
	}
	figures := make([]figure, len(trials))
	for i := range figures {
		figures[i] = figure{median(seconds[i]), median(megabytes[i])}
	}
	return figures
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}

func (t trial) run() figure {
	process := exec.CommandContext(context.Background(), t.command[0], t.command[1:]...)
	process.Dir = t.dir
	began := time.Now()
	if output, err := process.CombinedOutput(); err != nil {
		log.Fatalf("%v in %s: %v\n%s", t.command, t.dir, err, output)
	}
	peak := float64(process.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1e6
	if runtime.GOOS == "linux" {
		peak *= 1024 // Linux counts in KiB, and macOS in bytes
	}
	return figure{time.Since(began).Seconds(), peak}
}

// coldRun is `penstock run` with no state and no exports.
func coldRun(dir string) trial {
	return trial{dir: dir, command: []string{*penstock, "run"}, before: func(int) {
		check(errors.Join(os.RemoveAll(filepath.Join(dir, ".penstock")), os.RemoveAll(filepath.Join(dir, "out"))))
	}}
}

// bareSQL is a script on the same embedded DuckDB, in a process with no Penstock in it.
func bareSQL(dir, name, script string) trial {
	write(filepath.Join(dir, name), script)
	return trial{dir: dir, command: []string{must(os.Executable()), "sql", name}}
}

func runScript(path string) error {
	db, err := sql.Open("duckdb", "?autoinstall_known_extensions=false&autoload_known_extensions=false")
	if err != nil {
		return err
	}
	_, err = db.ExecContext(context.Background(), string(must(os.ReadFile(path))))
	return errors.Join(err, db.Close())
}

func write(path, content string) {
	check(os.MkdirAll(filepath.Dir(path), 0o777))
	check(os.WriteFile(path, []byte(content), 0o666))
}

func read(path ...string) string { return string(must(os.ReadFile(filepath.Join(path...)))) }
