package cli

import (
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"penstock/internal/project"
	kept "penstock/internal/table"
	"penstock/internal/workspace"
)

func (a *app) tableList() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{Use: "list", Short: "List the tables, with their rows and how fresh they are", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			all, zone := []workspace.TableInfo{}, time.UTC
			root, err := workspace.Find(a.dir)
			if err != nil {
				return err
			}
			// Each table's pipes may read other files, and a pool gives each an engine that is allowed to.
			pool, ctx := workspace.NewPool(root), command.Context()
			defer pool.Close() //nolint:errcheck // only a cache is left
			err = pool.Use(ctx, nil, func(w *workspace.Workspace) error {
				names, err := w.TableNames(ctx, a.request.environment)
				all, zone = make([]workspace.TableInfo, len(names)), w.Project.Zone
				for i := 0; i < len(names) && err == nil; i++ {
					all[i], err = w.DescribeTable(ctx, a.request.plan(), names[i])
				}
				return err
			})
			switch {
			case err != nil:
				return err
			case asJSON:
				return a.printJSON(map[string]any{"tables": all})
			}
			var rows [][]string
			for _, t := range all {
				changed := "never"
				if !t.Changed.IsZero() {
					changed = t.Changed.In(zone).Format(timeLayout)
				}
				rows = append(rows, []string{t.Name, rowCount(t.Rows), rowCount(&t.Quarantined), strconv.FormatInt(t.Version, 10), changed, standing(t)})
			}
			return printTable(a.out, []bool{false, true, true, true, false, false}, []string{"table", "rows", "quarantined", "version", "changed", "state"}, rows)
		}}
	command.Flags().BoolVar(&asJSON, "json", false, "print as JSON")
	return a.takesVariables(command)
}

func standing(t workspace.TableInfo) string {
	var parts []string
	if len(t.Problems) > 0 {
		return t.Problems[0].Error()
	} else if t.Definition == "" {
		return "no longer defined"
	}
	for _, writer := range t.Writers {
		switch {
		case writer.Failure != "":
			parts = append(parts, writer.Pipe+" failed: "+writer.Failure)
		case writer.Current:
			parts = append(parts, writer.Pipe+" is current")
		default:
			parts = append(parts, writer.Pipe+" is stale")
		}
	}
	return strings.Join(parts, "; ")
}

func (a *app) tableVersions() *cobra.Command {
	var asJSON bool
	command := a.onTable(&cobra.Command{Use: "versions TABLE", Short: "List the versions that a table can be rolled back to"}, 0,
		func(ctx context.Context, w *workspace.Workspace, t *project.Table, tables *kept.Store, _ []string) error {
			versions, err := tables.Versions(ctx, t.Name)
			switch {
			case err != nil:
				return err
			case asJSON:
				return a.printJSON(map[string]any{"versions": versions})
			}
			var rows [][]string
			for _, v := range versions {
				rows = append(rows, []string{strconv.FormatInt(v.Number, 10), v.At.In(w.Project.Zone).Format(timeLayout), rowCount(&v.Rows), string(v.Cause), v.Note})
			}
			return printTable(a.out, []bool{true, false, true, false, false}, []string{"version", "at", "stored rows", "cause", "change"}, rows)
		})
	command.Flags().BoolVar(&asJSON, "json", false, "print as JSON")
	return command
}
