package server

import (
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// oneCaller is a listener with one connection, over which time can be made to pass.
type oneCaller chan net.Conn

func (l oneCaller) Accept() (net.Conn, error) {
	if connection, open := <-l; open {
		return connection, nil
	}
	return nil, net.ErrClosed
}
func (l oneCaller) Close() error { close(l); return nil }
func (oneCaller) Addr() net.Addr { return &net.TCPAddr{} }

func TestOnlyACallerWhoStallsIsDropped(t *testing.T) {
	const post, get = "POST / HTTP/1.1\r\nHost: x\r\nContent-Length: 100\r\n\r\n", "GET / HTTP/1.1\r\nHost: x\r\n\r\n"
	upload := func(_ http.ResponseWriter, r *http.Request) error {
		if _, err := io.ReadAll(r.Body); err != nil {
			return err
		}
		_, _ = r.Body.Read(make([]byte, 1))
		time.Sleep(time.Hour) // the work, or a quiet event stream
		return r.Context().Err()
	}
	download := func(w http.ResponseWriter, _ *http.Request) error {
		_, err := io.WriteString(w, strings.Repeat("x", 100_000))
		return err
	}
	send := func(caller net.Conn) { _, _ = caller.Write([]byte("x")) }
	receive := func(caller net.Conn) { _, _ = io.ReadFull(caller, make([]byte, 1000)) }
	for name, c := range map[string]struct {
		request string
		handle  func(http.ResponseWriter, *http.Request) error
		step    func(net.Conn)
		steps   int
		want    error
	}{
		"a slow upload":      {post, upload, send, 100, nil},
		"a stalled upload":   {post, upload, send, 50, os.ErrDeadlineExceeded},
		"a long answer":      {get, upload, nil, 0, nil},
		"a slow download":    {get, download, receive, 100, nil},
		"a stalled download": {get, download, receive, 50, os.ErrDeadlineExceeded},
	} {
		synctest.Test(t, func(t *testing.T) {
			ended, callers := make(chan error, 1), make(oneCaller, 1)
			server, listener := Timed(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { ended <- c.handle(w, r) }), callers, time.Minute)
			caller, connection := net.Pipe()
			callers <- connection
			go func() { _ = server.Serve(listener) }()
			_, _ = io.WriteString(caller, c.request)
			for range c.steps {
				time.Sleep(50 * time.Second)
				c.step(caller)
			}
			if err := <-ended; !errors.Is(err, c.want) {
				t.Errorf("%s: %v", name, err)
			}
			_ = errors.Join(caller.Close(), server.Close())
			time.Sleep(time.Second) // net/http lingers before it closes
		})
	}
}
