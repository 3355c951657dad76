package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"penstock/internal/diag"
	"penstock/internal/quote"
	"penstock/internal/run"
	"penstock/internal/store"
	"penstock/internal/workspace"
)

func (a *app) runCommand() *cobra.Command {
	var force, reuseDownloads, asJSON bool
	command := &cobra.Command{
		Use:   "run [TARGET…]",
		Short: "Compute, test and publish what is out of date",
		Long: `Compute, test and publish what is out of date: by default, every pipe.
A file is replaced only after every test above it has passed. A failed node
blocks what depends on it, and everything else still finishes.`,
		Example: `  penstock run
  penstock run sales --env prod --var floor=500
  penstock run sales.paid --force --json`,
		ValidArgsFunction: a.completeTargets,
		RunE: func(command *cobra.Command, targets []string) error {
			var report *run.Report
			err := a.inWorkspace(command.Context(), false, func(w *workspace.Workspace) (err error) {
				report, err = w.Run(command.Context(), a.request.plan(), targets, run.Options{
					Heading:        a.heading(),
					Force:          force,
					ReuseDownloads: reuseDownloads,
					Watcher:        &runPrinter{console: a.console, said: map[*diag.Diagnostic]bool{}},
				})
				return err
			})
			if report != nil {
				a.console.print(report.Summary())
			}
			if asJSON {
				if printing := a.printRunJSON(report, err); err == nil && report.Status == run.Finished {
					err = printing
				}
			}
			switch {
			case err != nil || report.Status == run.Finished:
				return err
			case report.Invalid():
				return exit(exitInvalid)
			}
			return exit(exitFailed)
		},
	}
	command.Flags().BoolVar(&force, "force", false, "compute and write everything, even if it is up to date")
	command.Flags().BoolVar(&reuseDownloads, "reuse-downloads", false, "take a copy under an hour old instead of fetching a URL again")
	command.Flags().BoolVar(&asJSON, "json", false, "print the outcome as one JSON object")
	return a.samples(command)
}

func (a *app) heading() store.Run {
	words := []string{"penstock"}
	for _, arg := range a.args {
		words = append(words, quote.Shell(arg))
	}
	return store.Run{Trigger: "command line", Command: strings.Join(words, " ")}
}

func (a *app) printRunJSON(report *run.Report, err error) error {
	if report == nil {
		return a.printJSON(map[string]any{"id": nil, "status": run.Failed, "nodes": []run.Node{}, "error": err.Error(), "problems": problemsIn(err)})
	}
	brief := *report
	brief.Statements = nil // `history RUN --json` has them
	return a.printJSON(brief)
}

// runPrinter prints a line for each node that did something.
type runPrinter struct {
	*console
	said map[*diag.Diagnostic]bool
}

func (p *runPrinter) Event(event run.Event) {
	switch node := event.Node; {
	case event.Log != nil:
		p.print(logLine(*event.Log))
	case node == nil || (node.Status == run.Finished && node.Reused):
	default:
		p.print(strings.TrimSpace(fmt.Sprintf("%-8s  %s  %s", node.Status, node.Name, node.Detail())))
		for _, problem := range node.Problems {
			if !p.said[problem] {
				p.print(problem.Render())
			}
			p.said[problem] = true
		}
	}
}

func logLine(entry run.Log) string {
	if entry.Node == "" {
		return fmt.Sprintf("%-8s  %s", entry.Level, entry.Message)
	}
	return fmt.Sprintf("%-8s  %s  %s", entry.Level, entry.Node, entry.Message)
}
