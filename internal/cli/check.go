package cli

import (
	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"penstock/internal/diag"
	"penstock/internal/workspace"
)

func (a *app) checkCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "check [TARGET…]",
		Short: "Validate the files and bind all SQL, without computing a node",
		Example: `  penstock check
  penstock check sales --env prod --json`,
		ValidArgsFunction: a.completeTargets,
		RunE: func(command *cobra.Command, targets []string) error {
			problems, nodes := diag.List{}, 0
			err := a.inWorkspace(command.Context(), false, func(w *workspace.Workspace) error {
				p, found, err := w.Check(command.Context(), a.request.plan(), targets, a.console)
				if err != nil {
					return err
				}
				problems = append(problems, found...)
				for _, step := range p.Steps {
					if step.Node != "" {
						nodes++
					}
				}
				return nil
			})
			if err != nil {
				problems = problemsIn(err)
			}
			if asJSON {
				if err := a.printJSON(map[string]any{"problems": problems}); err != nil {
					return err
				}
			}
			if err != nil {
				return err
			}
			if len(problems) == 0 {
				a.console.print("no problems in " + diag.Count(nodes, "node"))
				return nil
			}
			a.console.print(problems.Error() + "\n" + diag.Count(len(problems), "problem"))
			return exit(exitInvalid)
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "also print the problems as JSON")
	return a.computes(command)
}

func (a *app) statusCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "status [TARGET…]",
		Short: "Tell which nodes are valid, which are stale, and why",
		Example: `  penstock status
  penstock status sales --var floor=500 --json`,
		ValidArgsFunction: a.completeTargets,
		RunE: func(command *cobra.Command, targets []string) error {
			return a.inWorkspace(command.Context(), false, func(w *workspace.Workspace) error {
				statuses, err := w.Status(command.Context(), a.request.plan(), targets, a.console)
				if err != nil {
					return err
				}
				if asJSON {
					return a.printJSON(map[string]any{"nodes": statuses})
				}
				var rows [][]string
				for _, status := range statuses {
					rows = append(rows, []string{status.Name, status.Status, rowCount(status.Rows), status.Cause})
				}
				return printTable(a.out, []bool{false, false, true, false}, []string{"node", "status", "rows", "cause"}, rows)
			})
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print as JSON")
	return a.computes(command)
}

func rowCount(rows *int64) string {
	if rows == nil {
		return ""
	}
	return humanize.Comma(*rows)
}
