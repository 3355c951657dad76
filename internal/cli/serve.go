package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"syscall"
	"time"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"penstock/internal/diag"
	"penstock/internal/server"
	"penstock/internal/workspace"
	"penstock/web"
)

const defaultAddress = "127.0.0.1:4747"

type serveFlags struct {
	address string
	hosts   []string
	noOpen  bool
}

func (f *serveFlags) addTo(command *cobra.Command) *cobra.Command {
	command.Flags().StringVar(&f.address, "addr", "", "listen on `HOST:PORT` (default: "+defaultAddress+", or a free port)")
	command.Flags().StringArrayVar(&f.hosts, "host", nil, "also answer to the host `NAME`, as behind a proxy")
	command.Flags().BoolVar(&f.noOpen, "no-open", false, "do not open a browser")
	return command
}

func (a *app) serveCommand() *cobra.Command {
	var flags serveFlags
	return flags.addTo(&cobra.Command{
		Use:   "serve",
		Short: "Open the editor",
		Long:  "Serve the editor, and print a link that signs a browser in.\nThe token comes from PENSTOCK_TOKEN, or else is new at each start.",
		Example: `  penstock serve
  penstock serve --addr 127.0.0.1:8080 --no-open`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(command *cobra.Command, _ []string) error { return a.serve(command.Context(), flags, "/") },
	})
}

// serve ends without an error when it is interrupted, which is how a server is meant to stop.
func (a *app) serve(ctx context.Context, flags serveFlags, page string) error {
	config, err := a.serverConfig(flags)
	if err != nil {
		return err
	}
	listener, err := listen(ctx, flags.address)
	if err != nil {
		return diag.Usagef("%v", err).Hintf("choose another address with --addr")
	}
	editor, err := server.New(config)
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	httpServer := &http.Server{Handler: editor, ReadHeaderTimeout: 10 * time.Second, BaseContext: func(net.Listener) context.Context { return ctx }}
	served := make(chan error, 1)
	go func() { served <- httpServer.Serve(listener) }()
	a.announce(listener.Addr().(*net.TCPAddr), config.Token, page, flags)
	select {
	case err = <-served:
	case <-ctx.Done():
		ending, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
		defer cancel()
		_ = httpServer.Shutdown(ending) // each request has been cancelled, and one that lingers is cut off
	}
	return errors.Join(err, editor.Close())
}

func (a *app) serverConfig(flags serveFlags) (server.Config, error) {
	root, p, err := workspace.Load(a.dir)
	if err != nil {
		return server.Config{}, err
	}
	environment, problem := p.Environment(a.request.environment)
	if problem != nil {
		return server.Config{}, problem
	}
	self, err := os.Executable()
	named, _, _ := net.SplitHostPort(flags.address) // listening reports a wrong one
	return server.Config{
		Root: root, Environment: environment.Name, Token: cmp.Or(os.Getenv("PENSTOCK_TOKEN"), rand.Text()), Hosts: append(flags.hosts, cmp.Or(named, "localhost")),
		Worker: []string{self, "-C", root, "worker"}, Pages: web.Pages(), Warn: func(err error) { a.console.print("warning: " + err.Error()) },
	}, err
}

func listen(ctx context.Context, address string) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", cmp.Or(address, defaultAddress))
	if address == "" && errors.Is(err, syscall.EADDRINUSE) {
		return listen(ctx, "127.0.0.1:0")
	}
	return listener, err
}

func (a *app) announce(address *net.TCPAddr, token, page string, flags serveFlags) {
	shown := *address
	if !address.IP.IsLoopback() {
		a.console.print("warning: other machines can reach this address, and plain HTTP does not hide the token; put TLS in front")
	}
	if address.IP.IsUnspecified() {
		shown.IP = net.IPv4(127, 0, 0, 1)
	}
	plain := url.URL{Scheme: "http", Host: shown.String(), Path: page}
	link := plain
	link.RawQuery = url.Values{"token": {token}}.Encode()
	// A token that was given is a lasting secret, and stays out of logs.
	if os.Getenv("PENSTOCK_TOKEN") != "" {
		a.console.print("the editor is at " + plain.String() + " (sign in with PENSTOCK_TOKEN; Ctrl+C stops it)")
	} else {
		a.console.print("the editor is at " + link.String() + " (Ctrl+C stops it)")
	}
	if !flags.noOpen {
		go func() {
			browser.Stdout, browser.Stderr = io.Discard, io.Discard
			_ = browser.OpenURL(link.String()) // with no browser, the link is there to copy
		}()
	}
}
