package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/mattn/go-runewidth"
	"github.com/spf13/cobra"

	"penstock/internal/diag"
	"penstock/internal/explore"
	"penstock/internal/format/output"
	"penstock/internal/plan"
	"penstock/internal/workspace"
)

const defaultLimit = 100

func (a *app) showCommand() *cobra.Command {
	var view plan.View
	var options assignments
	var format, saved string
	command := &cobra.Command{
		Use:   "show TARGET-OR-FILE",
		Short: "Print the current rows of a pipe, a node, a source or a file",
		Long:  "Print the current rows of a pipe, a node, a source or a file.\nIt computes what it needs, and writes no export. A file needs no project.",
		Example: `  penstock show sales.paid
  penstock show sales --filter "revenue > 100" --sort "revenue DESC" --limit 10
  penstock show sales.paid --view "Large orders"
  penstock show sales.paid --failing unique_order_id
  penstock show downloads/orders.csv --limit 0 --format parquet > orders.parquet`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeTargets,
		RunE: func(command *cobra.Command, args []string) error {
			if view.Limit < 0 {
				return diag.Usagef("--limit must be 0 or more")
			}
			var err error
			if view.Reading, err = workspace.ReadingSettings(options); err != nil {
				return err
			}
			ctx := command.Context()
			return a.printRows(ctx, format, looksLikeFile(args[0]), func(w *workspace.Workspace) (*explore.Rows, error) {
				if saved == "" {
					return w.Look(ctx, a.request.plan(), args[0], view, a.console)
				}
				rows, err := w.View(ctx, a.request.plan(), args[0], saved, a.console)
				if err == nil {
					rows.Limit = view.Limit
				}
				return rows, err
			}, func(rows int64) {
				if !command.Flags().Changed("limit") && rows == defaultLimit {
					a.console.print(fmt.Sprintf("note: stopped at %d rows; --limit 0 prints all", defaultLimit))
				}
			})
		},
	}
	command.Flags().IntVar(&view.Limit, "limit", defaultLimit, "print at most `N` rows, or all with 0")
	command.Flags().StringVar(&view.Filter, "filter", "", "keep the rows that match this `SQL` condition")
	command.Flags().StringVar(&view.Sort, "sort", "", "order by these `COLUMNS`, as after ORDER BY")
	command.Flags().StringVar(&view.Failing, "failing", "", "print what fails the node's `TEST`")
	addFormatFlag(command, &format)
	addOptionFlag(command, &options)
	command.Flags().StringVar(&saved, "view", "", "print the rows of the saved view `NAME`")
	for _, other := range []string{"filter", "sort", "failing", "option"} {
		command.MarkFlagsMutuallyExclusive("view", other)
	}
	return a.samples(command)
}

func (a *app) queryCommand() *cobra.Command {
	var format string
	command := &cobra.Command{
		Use:   "query SQL",
		Short: "Run a SELECT over the sources and shared pipes, and print all its rows",
		Example: `  penstock query "SELECT status, count(*) FROM orders GROUP BY ALL"
  penstock query "FROM revenue" --format json
  penstock query "FROM orders WHERE status = {{ status }}" --param status=paid
  penstock query "SUMMARIZE orders"`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, args []string) error {
			ctx := command.Context()
			return a.printRows(ctx, format, false, func(w *workspace.Workspace) (*explore.Rows, error) {
				return w.Query(ctx, a.request.plan(), args[0], a.console)
			}, func(int64) {})
		},
	}
	addFormatFlag(command, &format)
	return a.samples(command)
}

func (a *app) sqlCommand() *cobra.Command {
	return a.computes(&cobra.Command{
		Use:   "sql TARGET",
		Short: "Print a target's plan as a script for a DuckDB shell",
		Long:  "Print a target's plan as a script for a DuckDB shell.\nIt gives the rows of a pipe, a node or a source, or writes an export's file. It runs no tests.",
		Example: `  penstock sql sales
  penstock sql sales.by_region --var floor=100 | duckdb`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeTargets,
		RunE: func(command *cobra.Command, args []string) error {
			return a.inWorkspace(command.Context(), false, func(w *workspace.Workspace) error {
				script, err := w.Script(command.Context(), a.request.plan(), args[0], a.console)
				if err == nil {
					_, err = io.WriteString(a.out, script)
				}
				return err
			})
		},
	})
}

func formatNames() []string { return append([]string{"table"}, output.Names()...) }

func addFormatFlag(command *cobra.Command, format *string) {
	command.Flags().StringVar(format, "format", "table", "print as `FORMAT`: "+strings.Join(formatNames(), ", "))
	mustRegister(command.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formatNames(), cobra.ShellCompDirectiveNoFileComp)))
}

func (a *app) printRows(ctx context.Context, formatName string, anywhere bool, open func(*workspace.Workspace) (*explore.Rows, error), printed func(rows int64)) error {
	format, known := output.Named(formatName)
	if !known && formatName != "table" {
		return diag.Usagef("unknown format %q", formatName).Suggest(formatName, formatNames())
	}
	if format.Binary && terminalWidth(a.out) > 0 {
		return diag.Usagef("%s is not text", formatName).Hintf("send it to a file with > NAME.%s", formatName)
	}
	return a.inWorkspace(ctx, anywhere, func(w *workspace.Workspace) error {
		rows, err := open(w)
		if err != nil {
			return err
		}
		var count int64
		if known {
			count, err = rows.Write(ctx, a.out, format, w.Store.Scratch())
		} else {
			count, err = a.printAsTable(ctx, rows, w.Store.Scratch())
		}
		if err == nil {
			printed(count)
		}
		return err
	})
}

func shortType(name string) string {
	return runewidth.Truncate(strings.ToLower(strings.ReplaceAll(name, " WITH TIME ZONE", "TZ")), 24, "…")
}

func (a *app) printAsTable(ctx context.Context, rows *explore.Rows, scratch string) (count int64, err error) {
	const widestOnTerminal = 60
	onTerminal := terminalWidth(a.out) > 0
	var names, types []string
	var right []bool
	for _, column := range rows.Columns {
		label := shortType(column.Shown().Type)
		if column.IsState() {
			label += " state"
		}
		names, types = append(names, column.Name), append(types, label)
		right = append(right, column.Shown().IsNumber())
	}
	t := newTable(a.out, right, names, types)
	count, err = rows.Write(ctx, io.Discard, output.Cells(func(row []*string) error {
		cells := make([]string, len(row))
		for i, cell := range row {
			if cells[i] = shownCell(cell); onTerminal {
				cells[i] = runewidth.Truncate(cells[i], widestOnTerminal, "…")
			}
		}
		return t.add(cells...)
	}), scratch)
	if err != nil {
		return 0, err
	}
	return count, t.close()
}
