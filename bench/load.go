package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"
)

// load is clients that each keep a connection, and send a request as soon as the last is answered.
type load struct {
	// address is a URL of the server, and token is sent as a bearer's.
	address, token string
	clients        int
	// request is told how many came before it, in every round. With a body it is a POST of NDJSON.
	request func(n int) (path, body string)

	sent atomic.Int64
}

// fixedPath is the request of a load that always asks the same.
func fixedPath(path string) func(int) (string, string) {
	return func(int) (string, string) { return path, "" }
}

// run sends so many requests, and gives the microseconds that the server takes for each: the time of all, shared among them.
// It writes them by hand, since the clients share the server's cores. Any status but 200 ends the benchmark.
func (l *load) run(requests int) float64 {
	host, last := must(url.Parse(l.address)).Host, l.sent.Load()+int64(requests)
	connections := make([]net.Conn, l.clients)
	for i := range connections {
		connections[i] = must(new(net.Dialer).DialContext(context.Background(), "tcp", host))
	}
	var clients sync.WaitGroup
	began := time.Now()
	for _, connection := range connections {
		clients.Go(func() {
			answers := bufio.NewReader(connection)
			for n := l.sent.Add(1); n <= last; n = l.sent.Add(1) {
				l.exchange(connection, answers, host, int(n-1))
			}
			check(connection.Close())
		})
	}
	clients.Wait()
	l.sent.Store(last)
	return time.Since(began).Seconds() * 1e6 / float64(requests)
}

func (l *load) exchange(to io.Writer, from *bufio.Reader, host string, n int) {
	const piece = 256 << 10 // copying a large body whole would count as the server's time
	path, body := l.request(n)
	if body == "" {
		must(fmt.Fprintf(to, "GET %s HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\n\r\n", path, host, l.token))
	} else {
		must(fmt.Fprintf(to, "POST %s HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\nContent-Type: application/x-ndjson\r\nContent-Length: %d\r\n\r\n%s",
			path, host, l.token, len(body), body[:min(len(body), piece)]))
		for rest := body[min(len(body), piece):]; rest != ""; rest = rest[min(len(rest), piece):] {
			must(io.WriteString(to, rest[:min(len(rest), piece)]))
		}
	}
	response, err := http.ReadResponse(from, nil)
	check(err)
	if response.StatusCode != http.StatusOK {
		check(fmt.Errorf("%s: %s: %s", path, response.Status, must(io.ReadAll(response.Body))))
	}
	must(io.Copy(io.Discard, response.Body))
	check(response.Body.Close())
}

// compareLoads takes the loads in turn in each round, after one that is not timed, and gives their medians.
func compareLoads(requests int, loads ...*load) []float64 {
	times := make([][]float64, len(loads))
	for round := range *rounds + 1 {
		for i, l := range loads {
			if took := l.run(requests); round > 0 {
				times[i] = append(times[i], took)
			}
		}
	}
	medians := make([]float64, len(loads))
	for i := range medians {
		medians[i] = median(times[i])
	}
	return medians
}

// serveAPI starts `penstock serve`, and gives its address and its owner's token.
func serveAPI(dir string) (address, token string, stop func()) {
	link, stop := serve(dir, "")
	parsed := must(url.Parse(link))
	return "http://" + parsed.Host, parsed.Query().Get("token"), stop
}
