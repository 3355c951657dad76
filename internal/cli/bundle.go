package cli

import (
	"os"

	"github.com/spf13/cobra"

	"penstock/internal/project"
	"penstock/internal/workspace"
)

func (a *app) bundleCommand() *cobra.Command {
	var output string
	command := &cobra.Command{
		Use:   "bundle PIPE",
		Short: "Print a Python script that runs a pipe anywhere",
		Long: `Print a Python script that holds a pipe and the definitions that it needs.
It runs in any folder that has the data, and needs only penstock itself.

The script takes the flags of "penstock run". No value that is given here is
kept in it: --env, --var and --param only help to find what the pipe reads.`,
		Example: `  penstock bundle sales -o sales.py
  python3 sales.py --dir /srv/shop --env prod`,
		Args: cobra.ExactArgs(1),
		ValidArgsFunction: a.complete(func(p *project.Project) (names []string) {
			for _, pipe := range p.Pipes {
				names = append(names, pipe.Name)
			}
			return names
		}, 0),
		RunE: func(command *cobra.Command, args []string) error {
			return a.inWorkspace(command.Context(), false, func(w *workspace.Workspace) error {
				script, err := w.Bundle(command.Context(), a.request.plan(), args[0])
				if err != nil {
					return err
				}
				if output == "" || output == "-" {
					_, err = a.out.Write(script)
				} else if err = os.WriteFile(output, script, 0o777); err == nil {
					a.console.print("wrote " + output)
				}
				return err
			})
		},
	}
	command.Flags().StringVarP(&output, "output", "o", "", "write the script to `FILE`")
	return a.computes(command)
}
