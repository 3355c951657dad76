// Package server is Penstock over HTTP: the guards, the editor's pages and its API. It is transport only.
package server

import (
	"context"
	"errors"
	"io/fs"
	"net/http"
	"sync"

	"github.com/danielgtaylor/huma/v2"

	"penstock/internal/folder"
	"penstock/internal/follow"
	"penstock/internal/handout"
	"penstock/internal/job"
	"penstock/internal/preview"
	"penstock/internal/workspace"
)

// Config sets a server up.
type Config struct {
	// Root is the project's folder, and Environment the one that is published, and that the editor starts in.
	Root, Environment string
	Token             string
	// Hosts are the names, beside localhost, by which a browser may reach the server.
	Hosts []string
	// Worker is the command that carries out a run.
	Worker []string
	Pages  fs.FS
	// Warn is told of a fault that no request caused.
	Warn func(error)
	// Say, if set, is told when a table is rebuilt or cannot be updated.
	Say func(warning bool, message string)
}

// Server serves one project.
type Server struct {
	http.Handler
	config    Config
	folder    *folder.Folder
	previews  *preview.Service
	jobs      *job.Runner
	changes   *changes
	downloads *handout.Desk
	outcomes  workspace.Outcomes
	live      *workspace.Live
	endpoints endpoints
	gate      gate

	stop       context.CancelFunc
	background sync.WaitGroup
}

// New starts watching the project.
func New(config Config) (*Server, error) {
	pages, err := newPages(config.Pages)
	if err != nil {
		return nil, err
	}
	s := &Server{config: config, folder: folder.Open(config.Root), changes: newChanges(), downloads: handout.NewDesk()}
	s.previews = preview.New(config.Root, func() { s.changes.announce(cacheChanged) })
	s.jobs = job.NewRunner(config.Root, config.Worker, func() { s.changes.announce(jobsChanged) })
	routes := http.NewServeMux()
	s.describe(routes)
	routes.Handle("GET /api/", http.NotFoundHandler())
	routes.Handle("GET /", pages)

	ctx, stop := context.WithCancel(context.Background())
	s.stop = stop
	if err := s.start(ctx, routes); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	s.background.Go(func() { s.previews.Warm(ctx) })
	s.background.Go(func() {
		if err := s.folder.Watch(ctx, s.filesHaveChanged); err != nil && ctx.Err() == nil {
			config.Warn(err)
		}
	})
	return s, nil
}

// start sets up the routes under /v1/, and the guards around all routes. Whatever a part starts ends with ctx.
func (s *Server) start(ctx context.Context, editor *http.ServeMux) (err error) {
	if s.live, err = workspace.NewLive(ctx, s.config.Root, s.config.Environment); err != nil {
		return err
	}
	s.gate = newGate(s.live)
	public := http.NewServeMux()
	if err := s.serveEndpoints(ctx, public); err != nil {
		return err
	}
	if err := s.serveEvents(ctx, public); err != nil {
		return err
	}
	s.background.Go(func() {
		follow.Run(ctx, follow.Config{Live: s.live, Changed: func() { s.changes.announce(tablesChanged) }, Say: s.say})
	})
	s.Handler = s.guarded(editor, public)
	return nil
}

func (s *Server) say(warning bool, message string) {
	if s.config.Say != nil {
		s.config.Say(warning, message)
	}
}

func (s *Server) filesHaveChanged([]string) {
	s.live.Reload()
	s.changes.announce(filesChanged)
}

// Close cancels the runs, and frees the engines.
func (s *Server) Close() error {
	s.stop()
	s.jobs.Close()
	s.background.Wait()
	if s.live != nil && s.live.Tables != nil {
		return errors.Join(s.previews.Close(), s.live.Tables.Close())
	}
	return s.previews.Close()
}

// Document is the OpenAPI document of the editor's API.
func Document() *huma.OpenAPI { return new(Server).describe(http.NewServeMux()).OpenAPI() }
