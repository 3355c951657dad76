package cli

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"penstock/internal/diag"
	"penstock/internal/project"
	"penstock/internal/quote"
	kept "penstock/internal/table"
	"penstock/internal/workspace"
)

func (a *app) tableCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "table",
		Short: "List the kept tables, and see, undo or delete their rows",
		Long:  "A kept table is defined in tables/, or filled by a pipe's `to:`. Each environment has its own.",
		Example: `  penstock table list
  penstock table versions logs
  penstock table delete logs --where "level = 'debug'"
  penstock table rollback logs 41`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(a.tableList(), a.tableVersions(), a.tableRollback(), a.tableDelete(), a.tableDrop())
	return command
}

// onTable makes a command whose first argument names a table.
func (a *app) onTable(command *cobra.Command, more int, work func(context.Context, *workspace.Workspace, *project.Table, *kept.Store, []string) error) *cobra.Command {
	command.Args = cobra.ExactArgs(1 + more)
	command.ValidArgsFunction = a.complete(func(p *project.Project) (names []string) {
		for _, t := range p.Tables {
			names = append(names, t.Name)
		}
		return names
	}, cobra.ShellCompDirectiveNoFileComp)
	command.RunE = func(command *cobra.Command, args []string) error {
		ctx := command.Context()
		return a.inWorkspace(ctx, false, func(w *workspace.Workspace) error {
			t, tables, err := w.StoredTable(ctx, a.request.environment, args[0])
			if err != nil {
				return err
			}
			return work(ctx, w, t, tables, args[1:])
		})
	}
	return command
}

func (a *app) tableRollback() *cobra.Command {
	return a.onTable(&cobra.Command{Use: "rollback TABLE VERSION", Short: "Give a table the rows of an earlier version, as a new version"}, 1,
		func(ctx context.Context, _ *workspace.Workspace, t *project.Table, tables *kept.Store, args []string) error {
			number, err := strconv.ParseInt(args[0], 10, 64)
			if err != nil {
				return diag.Usagef("%q is not the number of a version", args[0]).Hintf("`penstock table versions %s` lists them", quote.Shell(t.Name))
			}
			outdated, err := tables.Rollback(ctx, t.Name, number)
			if err != nil {
				return err
			}
			a.console.print(fmt.Sprintf("%s has the rows of version %d again", t.Name, number))
			for _, pipe := range outdated {
				a.console.print("note: the next run of pipe " + pipe + " rebuilds its rows, and a running server does so at once")
			}
			return nil
		})
}

func (a *app) tableDelete() *cobra.Command {
	var where string
	command := a.onTable(&cobra.Command{Use: "delete TABLE --where SQL", Short: "Delete the rows that match a condition, as a new version"}, 0,
		func(ctx context.Context, w *workspace.Workspace, t *project.Table, _ *kept.Store, _ []string) error {
			if strings.TrimSpace(where) == "" {
				return diag.Usagef("say which rows to delete, with --where").Hintf("--where true deletes them all")
			}
			deleted, err := w.DeleteRows(ctx, a.request.plan(), t.Name, where)
			if err != nil {
				return err
			}
			a.console.print("deleted " + diag.Count(deleted, "row") + " of " + t.Name)
			for _, pipe := range t.Writers {
				a.console.print("note: the rows of pipe " + pipe.Name + " stay, since they are kept equal to its output")
			}
			return nil
		})
	command.Flags().StringVar(&where, "where", "", "the `SQL` condition")
	return a.takesVariables(command)
}

func (a *app) tableDrop() *cobra.Command {
	var sure bool
	command := a.onTable(&cobra.Command{Use: "drop TABLE --yes", Short: "Erase a table's rows, versions and quarantine for good"}, 0,
		func(ctx context.Context, _ *workspace.Workspace, t *project.Table, tables *kept.Store, _ []string) error {
			if !sure {
				return diag.Usagef("dropping %q cannot be undone", t.Name).Hintf("add --yes, or keep its versions with `penstock table delete %s --where true`", quote.Shell(t.Name))
			}
			if err := tables.Drop(ctx, t.Name); err != nil {
				return err
			}
			a.console.print("dropped " + t.Name)
			if len(t.Columns) == 0 {
				return nil
			}
			return tables.Drop(ctx, kept.QuarantineOf(t.Name).Name)
		})
	command.Flags().BoolVar(&sure, "yes", false, "do it, though it cannot be undone")
	return command
}
