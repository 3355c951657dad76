package cli

import (
	"github.com/spf13/cobra"

	"penstock/internal/plan"
	"penstock/internal/workspace"
)

// withoutNotes keeps out what binding a pipe twice would say twice, and what `check` says anyway.
type withoutNotes struct{ *console }

func (withoutNotes) Note(*plan.Step, bool, string) {}

func (a *app) detachCommand() *cobra.Command {
	var dryRun bool
	command := &cobra.Command{
		Use:   "detach PIPE.NODE",
		Short: "Replace a use of a template with the template's nodes",
		Example: `  penstock detach sales.tidy --dry-run
  penstock detach sales.tidy`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeTargets,
		RunE: func(command *cobra.Command, args []string) error {
			return a.inWorkspace(command.Context(), false, func(w *workspace.Workspace) error {
				detached, err := w.Detach(command.Context(), a.request.plan(), args[0], withoutNotes{a.console})
				if err != nil {
					return err
				}
				if dryRun {
					_, err = a.out.Write(detached.Content)
				} else {
					err = w.Save(detached)
				}
				if err != nil {
					return err
				}
				for _, note := range detached.Notes {
					a.console.print(note)
				}
				for _, warning := range detached.Warnings {
					a.console.print("warning: " + warning)
				}
				if !dryRun {
					a.console.print("wrote " + detached.File)
				}
				return nil
			})
		},
	}
	command.Flags().BoolVar(&dryRun, "dry-run", false, "print the new file instead of writing it")
	return a.computes(command)
}
