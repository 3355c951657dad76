package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"net"
	"net/url"
	"os"
	"strings"
	"syscall"
	"time"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"penstock/internal/access"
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
		Short: "Serve the editor, the endpoints and events",
		Long:  "Serve the editor and the routes under /v1/, and print a link that signs a browser in.\nThe owner's token comes from PENSTOCK_TOKEN, or else is new at each start.",
		Example: `  penstock serve
  penstock serve --addr 127.0.0.1:8080 --no-open`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(command *cobra.Command, _ []string) error { return a.serve(command.Context(), flags, "/") },
	})
}

// serve ends without an error when it is interrupted, which is how a server is meant to stop.
func (a *app) serve(ctx context.Context, flags serveFlags, page string) error {
	config, endpoints, err := a.serverConfig(flags)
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
	httpServer, listener := server.Timed(editor, listener, time.Minute)
	httpServer.BaseContext = func(net.Listener) context.Context { return ctx }
	served := make(chan error, 1)
	go func() { served <- httpServer.Serve(listener) }()
	a.announce(listener.Addr().(*net.TCPAddr), config, endpoints, page, flags)
	select {
	case err = <-served:
	case <-ctx.Done():
		ending, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
		defer cancel()
		_ = httpServer.Shutdown(ending) // each request has been cancelled, and one that lingers is cut off
	}
	return errors.Join(err, editor.Close())
}

func (a *app) serverConfig(flags serveFlags) (config server.Config, endpoints int, err error) {
	if strings.HasPrefix(os.Getenv("PENSTOCK_TOKEN"), access.Prefix) {
		return config, 0, diag.Usagef("PENSTOCK_TOKEN holds an API token, which would become the owner's").
			Hintf("unset it, or give it a secret that does not begin with %s", access.Prefix)
	}
	root, p, err := workspace.Load(a.dir)
	if err != nil {
		return config, 0, err
	}
	environment, problem := p.Environment(a.request.environment)
	if problem != nil {
		return config, 0, problem
	}
	self, err := os.Executable()
	named, _, _ := net.SplitHostPort(flags.address) // listening reports a wrong one
	return server.Config{
		Root: root, Environment: environment.Name, Token: cmp.Or(os.Getenv("PENSTOCK_TOKEN"), rand.Text()), Hosts: append(flags.hosts, cmp.Or(named, "localhost")),
		Worker: []string{self, "-C", root, "worker"}, Pages: web.Pages(), Warn: func(err error) { a.console.print("warning: " + err.Error()) },
		Say: func(warning bool, message string) { a.console.print(noteLevel(warning) + ": " + message) },
	}, len(workspace.EndpointNames(p)), err
}

func listen(ctx context.Context, address string) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", cmp.Or(address, defaultAddress))
	if address == "" && errors.Is(err, syscall.EADDRINUSE) {
		return listen(ctx, "127.0.0.1:0")
	}
	return listener, err
}

func (a *app) announce(address *net.TCPAddr, config server.Config, endpoints int, page string, flags serveFlags) {
	shown := *address
	if !address.IP.IsLoopback() {
		a.console.print("warning: other machines can reach this address, and plain HTTP does not hide the token; put TLS in front")
	}
	if address.IP.IsUnspecified() {
		shown.IP = net.IPv4(127, 0, 0, 1)
	}
	plain := url.URL{Scheme: "http", Host: shown.String(), Path: page}
	link := plain
	link.RawQuery = url.Values{"token": {config.Token}}.Encode()
	where := link.String() + " ("
	// A token that was given is a lasting secret, and stays out of logs.
	if os.Getenv("PENSTOCK_TOKEN") != "" {
		where = plain.String() + " (sign in with PENSTOCK_TOKEN; "
	}
	a.console.print("the editor is at " + where + "Ctrl+C stops it); serving " + diag.Count(endpoints, "endpoint") + " of " + config.Environment)
	if !flags.noOpen {
		go func() {
			browser.Stdout, browser.Stderr = io.Discard, io.Discard
			_ = browser.OpenURL(link.String()) // with no browser, the link is there to copy
		}()
	}
}
