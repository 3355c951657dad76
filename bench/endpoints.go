package main

import (
	"bufio"
	"context"
	"database/sql"
	"flag"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"

	"github.com/duckdb/duckdb-go/v2"
	_ "modernc.org/sqlite"
)

var datasette = flag.String("datasette", "datasette", "the Datasette to compare endpoints with, if it is installed")

const (
	keys = 10_000
	// keyedRows has each key about a hundred times, in no order.
	keyedRows = "SELECT (hash(i) % 10000)::BIGINT AS key, i % 1000 AS amount FROM range(1000000) AS rows(i)"
	totalPipe = "params: [{name: key, type: int}]\nnodes:\n  - total:\n      sql: SELECT sum(amount) AS total FROM sales WHERE key = {{ key }}\npublish: total\n"
)

// The bare handler is this program again, so that it has a process of its own.
func init() {
	if len(os.Args) == 2 && os.Args[1] == "bare-endpoint" {
		log.Fatal(serveBare())
	}
}

func endpoints(r *report) {
	dir := filepath.Join(*work, "endpoints")
	check(os.RemoveAll(dir))
	write(filepath.Join(dir, "penstock.yaml"), "name: endpoints\n")
	write(filepath.Join(dir, "pipes/total.yaml"), totalPipe)
	check(os.Mkdir(filepath.Join(dir, "data"), 0o777))
	bareSQL(dir, "rows.sql", "COPY ("+keyedRows+") TO 'data/sales.csv'").run()
	address, token, stop := serveAPI(dir)
	defer stop()
	bare, stopBare := startServer(dir, must(os.Executable()), "bare-endpoint")
	defer stopBare()

	// Each load has keys of its own, so that none is ever asked for again.
	requests := keys / 2 / (*rounds + 1)
	byKey := func(address, path string, clients, first int) *load {
		return &load{address: address, token: token, clients: clients, request: func(n int) (string, string) { return path + strconv.Itoa(first+n), "" }}
	}
	const ours = "/v1/pipes/total.json?key="
	loads := []*load{byKey(address, ours, 8, 0), byKey(address, ours, 64, keys/2), byKey(bare, "/?key=", 8, 0)}
	if program, err := exec.LookPath(*datasette); err == nil {
		other, stopOther := startDatasette(dir, program)
		defer stopOther()
		loads = append(loads, byKey(other, "/sales/total.json?key=", 8, 0))
	} else {
		log.Printf("skipped Datasette, since %s is not installed", *datasette)
	}
	took := compareLoads(requests, loads...)
	r.add("endpoint: a new key, 8 clients", took[0], "a bare handler", took[2], "µs", 1.11)
	if len(took) > 3 {
		r.add("endpoint: a new key, 8 clients", took[0], "Datasette, with an index", took[3], "µs", 0.5)
	}
	// Two loads that take the same time differ by a few percent either way.
	r.add("endpoint: a new key, 64 clients", took[1], "8 clients", took[0], "µs", 1.05)

	took = compareLoads(20_000, &load{address: address, token: token, clients: 8, request: fixedPath(ours + "1")},
		&load{address: address, token: token, clients: 8, request: fixedPath("/healthz")})
	r.add("endpoint: a repeated key, 8 clients", took[0], "/healthz", took[1], "µs", 2)
}

// serveBare holds the rows in memory, and has a connection for each core and one more.
func serveBare() error {
	ctx := context.Background()
	db := sql.OpenDB(must(duckdb.NewConnector("?autoinstall_known_extensions=false&autoload_known_extensions=false", nil)))
	db.SetMaxOpenConns(runtime.GOMAXPROCS(0) + 1)
	db.SetMaxIdleConns(runtime.GOMAXPROCS(0) + 1)
	must(db.ExecContext(ctx, "CREATE TABLE sales AS FROM 'data/sales.csv'"))
	query := must(db.PrepareContext(ctx, "SELECT sum(amount) FROM sales WHERE key = $1"))
	listener := must(new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0"))
	log.Print("http://", listener.Addr())
	return http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var total any
		check(query.QueryRowContext(ctx, must(strconv.Atoi(r.URL.Query().Get("key")))).Scan(&total))
		must(fmt.Fprintf(w, `{"data":[{"total":%v}]}`, total))
	}))
}

// startDatasette gives it its best case: an immutable file, and an index that covers the query.
func startDatasette(dir, program string) (address string, stop func()) {
	ctx, from, to := context.Background(), openFile(""), must(sql.Open("sqlite", filepath.Join(dir, "sales.db")))
	var rows string
	check(from.QueryRowContext(ctx, "SELECT to_json(list([key, amount]))::VARCHAR FROM ("+keyedRows+")").Scan(&rows))
	must(to.ExecContext(ctx, "CREATE TABLE sales (key INTEGER, amount INTEGER)"))
	must(to.ExecContext(ctx, "INSERT INTO sales SELECT value ->> 0, value ->> 1 FROM json_each(?)", rows))
	must(to.ExecContext(ctx, "CREATE INDEX by_key ON sales (key, amount)"))
	check(from.Close())
	check(to.Close())
	write(filepath.Join(dir, "metadata.json"), `{"databases": {"sales": {"queries": {"total": "SELECT sum(amount) AS total FROM sales WHERE key = :key"}}}}`)
	return startServer(dir, program, "serve", "-i", "sales.db", "-m", "metadata.json", "-h", "127.0.0.1", "-p", "0")
}

// startServer waits until a program has printed its address.
func startServer(dir string, command ...string) (address string, stop func()) {
	process := exec.CommandContext(context.Background(), command[0], command[1:]...)
	process.Dir = dir
	said := bufio.NewReader(must(process.StderrPipe()))
	check(process.Start())
	others := atFailure
	atFailure = func() {
		_ = process.Process.Kill() // it may have ended
		others()
	}
	for address == "" {
		address = regexp.MustCompile(`http://[\d.:]+`).FindString(must(said.ReadString('\n')))
	}
	go func() { _, _ = io.Copy(os.Stderr, said) }()
	return address, func() {
		check(process.Process.Kill())
		_ = process.Wait() // it was killed
	}
}
