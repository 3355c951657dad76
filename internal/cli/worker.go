package cli

import (
	"github.com/spf13/cobra"

	"penstock/internal/job"
)

// workerCommand is hidden, since only the editor's server has a use for it.
func (a *app) workerCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "worker",
		Short:  "Carry out one run for the editor",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return job.Work(command.Context(), a.dir, command.InOrStdin(), a.out)
		},
	}
}
