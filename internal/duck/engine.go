// Package duck is the embedded DuckDB: in memory, spilling to disk, and confined to given files.
package duck

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/duckdb/duckdb-go/v2"

	"penstock/internal/quote"
)

// Version is the engine's release. It is part of every fingerprint, and a test keeps it true.
const Version = "v2.0.0"

// Config sets an engine up.
type Config struct {
	Timezone    string
	MemoryLimit uint64 // in bytes; 0 leaves DuckDB's own, 80% of the machine's memory
	Connections int
}

// Engine is one in-memory database, with a fixed set of connections.
type Engine struct {
	db   *sql.DB
	all  []*conn
	idle chan *conn

	memory  memory
	damaged atomic.Bool
	// allowed is nil until the engine is confined. It tells where each file's links led then, which is
	// what DuckDB goes by.
	allowed map[string]string
	// arrivals are the spare folders, with their links followed.
	arrivals []string
}

// Open starts an engine that never downloads or loads an extension.
func Open(ctx context.Context, config Config) (*Engine, error) {
	connector, err := duckdb.NewConnector("?autoinstall_known_extensions=false&autoload_known_extensions=false", nil)
	if err != nil {
		return nil, fmt.Errorf("starting DuckDB: %w", err)
	}
	engine := &Engine{db: sql.OpenDB(connector), idle: make(chan *conn, config.Connections)}
	if err := engine.configure(ctx, config); err != nil {
		return nil, errors.Join(fmt.Errorf("configuring DuckDB: %w", err), engine.Close())
	}
	return engine, nil
}

func (e *Engine) configure(ctx context.Context, config Config) error {
	for range config.Connections {
		c, err := connect(ctx, e.db)
		if err != nil {
			return err
		}
		e.all = append(e.all, c)
		e.idle <- c
	}
	settings := []string{
		"TimeZone = " + quote.Text(config.Timezone),
		"Calendar = 'gregorian'", // otherwise the machine's locale chooses
		// The first makes 1.50::DOUBLE::VARCHAR from a CSV file "1.50". The second moves a function of
		// a small table above its join with a large one, where it can take ten times as long.
		"disabled_optimizers = 'type_pushdown,projection_pullup'",
		"enable_external_file_cache = false", // the system caches files already, and notices a rewrite
	}
	if config.MemoryLimit > 0 {
		settings = append(settings, fmt.Sprintf("memory_limit = '%dB'", config.MemoryLimit))
	}
	return e.set(ctx, settings...)
}

// Confine limits the engine for good to some folders and files, and says where it may spill.
// It only backs up the check of parse trees, since users' SQL must not read those folders either.
// Spare files are those that later calls may need. One that ends in a slash is a folder where files will arrive.
func (e *Engine) Confine(ctx context.Context, folders []string, spill string, files []string, spare ...string) error {
	if e.allowed != nil {
		if slices.ContainsFunc(files, func(file string) bool { return e.allowed[file] != target(file) && !e.inFolder(file) }) {
			return &Confined{slices.Concat(files, slices.Collect(maps.Keys(e.allowed)))}
		}
		return nil
	}
	var paths []string
	e.allowed = map[string]string{}
	for _, file := range slices.Concat(files, spare) {
		if strings.HasSuffix(file, "/") {
			folders, e.arrivals = append(folders, file), append(e.arrivals, target(file)+"/")
		} else {
			paths, e.allowed[file] = append(paths, file, quote.Unglob(file)), target(file)
		}
	}
	// A cancel midway would leave an engine that only seems confined.
	ctx = context.WithoutCancel(ctx)
	return e.set(ctx,
		"temp_directory = "+quote.Text(spill),
		"allowed_directories = ["+quote.List(folders, func(folder string) string { return quote.Text(folder) + ", " + quote.Text(quote.Unglob(folder)) })+"]",
		"allowed_paths = ["+quote.List(paths, quote.Text)+"]",
		"enable_external_access = false",
		"lock_configuration = true")
}

// inFolder is false for a link that leads out, and for a name that must be escaped, as the engine refuses both.
func (e *Engine) inFolder(file string) bool {
	return file == quote.Unglob(file) && slices.ContainsFunc(e.arrivals, func(folder string) bool { return strings.HasPrefix(target(file), folder) })
}

func target(file string) string {
	if resolved, err := filepath.EvalSymlinks(file); err == nil {
		return resolved
	}
	return file
}

// Confined is the error for files beyond those that an engine was first confined to.
type Confined struct {
	// Files are those that another engine should be given.
	Files []string
}

func (*Confined) Error() string { return "the engine is confined to other files" }

func (e *Engine) set(ctx context.Context, settings ...string) error {
	_, err := e.Exec(ctx, Statement{SQL: "SET GLOBAL " + strings.Join(settings, "; SET GLOBAL ")})
	return err
}

// Damaged reports whether DuckDB has met a fault of its own, after which it may refuse every statement.
func (e *Engine) Damaged() bool { return e.damaged.Load() }

// Close frees the engine's memory and spill files.
func (e *Engine) Close() error {
	var errs []error
	for _, c := range e.all {
		errs = append(errs, c.Close())
	}
	return errors.Join(append(errs, e.db.Close())...)
}
