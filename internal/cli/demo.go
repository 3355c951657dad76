package cli

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"penstock/internal/demo"
	"penstock/internal/diag"
	"penstock/internal/ingest"
	"penstock/internal/project"
	"penstock/internal/run"
	"penstock/internal/workspace"
)

const demoFolder = "penstock-demo"

func (a *app) demoCommand() *cobra.Command {
	var flags serveFlags
	return flags.addTo(&cobra.Command{
		Use:   "demo [DIR]",
		Short: "Make a sample shop, run it and open the editor",
		Long:  "Make a sample shop in DIR, by default " + demoFolder + ", run it and open the editor.\nA demo that is there already is opened as you left it.",
		Example: `  penstock demo
  penstock demo shop --no-open`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			a.dir = a.below(append(args, demoFolder)[0])
			if !isDemo(a.dir) {
				if err := a.makeDemo(command); err != nil {
					return err
				}
			}
			return a.serve(command.Context(), flags, "/pipes/"+demo.Showpiece)
		},
	})
}

func isDemo(dir string) bool {
	_, settings := os.Stat(filepath.Join(dir, project.File))
	_, showpiece := os.Stat(filepath.Join(dir, "pipes", demo.Showpiece+".yaml"))
	return errors.Join(settings, showpiece) == nil
}

func (a *app) makeDemo(command *cobra.Command) error {
	if err := demo.Write(a.dir); err != nil {
		return diag.Usagef("%v", err)
	}
	a.console.print("made a shop in " + a.dir)
	// An append and a run read different files, so each needs an engine of its own.
	err := a.inWorkspace(command.Context(), false, func(w *workspace.Workspace) error {
		events := ingest.File{Table: demo.EventsTable, Path: "-", Input: bytes.NewReader(demo.Events())}
		_, err := ingest.Append(command.Context(), w, a.request.environment, events)
		return err
	})
	if err != nil {
		return err
	}
	return a.inWorkspace(command.Context(), false, func(w *workspace.Workspace) error {
		if _, err := workspace.WriteSchemas(w.Root); err != nil {
			return err
		}
		report, err := w.Run(command.Context(), a.request.plan(), nil, run.Options{Heading: a.heading(), Watcher: quiet{a.console}})
		if report != nil {
			a.console.print(report.Summary())
		}
		return err
	})
}

// quiet shows a run's progress, and leaves its log to the editor.
type quiet struct{ *console }

func (quiet) Event(run.Event) {}
