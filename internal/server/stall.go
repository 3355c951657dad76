package server

import (
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"time"
)

// Timed makes an HTTP server, and the listener for it to serve, that drop a caller who makes no progress
// for as long as stall. Nothing limits a whole request, since uploads, downloads and event streams may take hours.
func Timed(handler http.Handler, listener net.Listener, stall time.Duration) (*http.Server, net.Listener) {
	timed := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ContentLength != 0 {
			body := &timedBody{ReadCloser: r.Body, connection: http.NewResponseController(w), stall: stall}
			body.extend() // for a body that only net/http reads, to discard it
			r = new(*r)   // net/http looks at its own request's body afterwards
			r.Body = body
		}
		handler.ServeHTTP(w, r)
	})
	// Idle connections outlast those of common proxies, which would otherwise send on one as it closes.
	return &http.Server{Handler: timed, ReadHeaderTimeout: stall / 6, IdleTimeout: 11 * stall}, timedListener{listener, stall}
}

type timedBody struct {
	io.ReadCloser
	connection *http.ResponseController
	stall      time.Duration
	ended      bool
}

func (b *timedBody) extend() {
	_ = b.connection.SetReadDeadline(time.Now().Add(b.stall)) // a closed connection fails the read
}

func (b *timedBody) Read(buffer []byte) (int, error) {
	// After the body, net/http reads on to notice a hang-up, and a deadline would look like one.
	if !b.ended {
		b.extend()
	}
	n, err := b.ReadCloser.Read(buffer)
	b.ended = b.ended || err != nil
	return n, err
}

type timedListener struct {
	net.Listener
	stall time.Duration
}

func (l timedListener) Accept() (net.Conn, error) {
	connection, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return timedConn{connection, l.stall}, nil
}

type timedConn struct {
	net.Conn
	stall time.Duration
}

func (c timedConn) Write(bytes []byte) (written int, err error) {
	for {
		if err := c.SetWriteDeadline(time.Now().Add(c.stall)); err != nil {
			return written, err
		}
		n, err := c.Conn.Write(bytes[written:])
		if written += n; n == 0 || !errors.Is(err, os.ErrDeadlineExceeded) {
			return written, err
		}
	}
}

// CloseWrite is how net/http gets a refusal through to a caller who is still sending.
func (c timedConn) CloseWrite() error {
	if tcp, ok := c.Conn.(*net.TCPConn); ok {
		return tcp.CloseWrite()
	}
	return nil
}
