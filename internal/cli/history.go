package cli

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mattn/go-runewidth"
	"github.com/spf13/cobra"

	"penstock/internal/run"
	"penstock/internal/store"
	"penstock/internal/workspace"
)

func (a *app) historyCommand() *cobra.Command {
	var asJSON bool
	var filter store.Filter
	command := &cobra.Command{
		Use:   "history [RUN]",
		Short: "List past runs, or print the whole record of one",
		Long: fmt.Sprintf(`List past runs, or print the whole record of one: its nodes, its log and its SQL.
RUN is a number, or "last". The newest %d runs of each pipe are kept.`, store.RunsKept),
		Example: `  penstock history
  penstock history --pipe sales --limit 5
  penstock history last
  penstock history 12 --json`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions([]string{"last"}, cobra.ShellCompDirectiveNoFileComp),
		RunE: func(command *cobra.Command, args []string) error {
			ctx := command.Context()
			return a.inWorkspace(ctx, false, func(w *workspace.Workspace) error {
				if len(args) == 1 {
					report, err := w.Report(ctx, a.request.environment, args[0])
					switch {
					case err != nil:
						return err
					case asJSON:
						return a.printJSON(report)
					}
					return printReport(a.out, report, w.Project.Zone)
				}
				filter.Environment = a.request.environment
				runs, err := w.Runs(ctx, filter)
				switch {
				case err != nil:
					return err
				case asJSON:
					return a.printJSON(map[string]any{"runs": runs})
				}
				return printRuns(a.out, runs, w.Project.Zone)
			})
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print as JSON")
	command.Flags().StringVar(&filter.Pipe, "pipe", "", "list only the runs of the pipe `NAME`")
	command.Flags().IntVar(&filter.Limit, "limit", 0, "list only the newest `N` runs")
	return command
}

const timeLayout = time.DateTime + " MST"

func printRuns(out io.Writer, runs []store.Run, zone *time.Location) error {
	var rows [][]string
	for _, r := range runs {
		rows = append(rows, []string{strconv.FormatInt(r.ID, 10), r.Status, r.Started.In(zone).Format(timeLayout),
			run.Seconds(r.Seconds), r.User, runewidth.Truncate(strings.Join(r.Pipes, ", "), 60, "…")})
	}
	return printTable(out, []bool{true, false, false, true, false, false}, []string{"run", "status", "started", "took", "by", "pipes"}, rows)
}

func printReport(out io.Writer, report *run.Report, zone *time.Location) error {
	var text strings.Builder
	for _, line := range [][2]string{
		{"run", fmt.Sprintf("%d, %s", report.ID, report.Status)},
		{"started", fmt.Sprintf("%s by %s, from the %s", report.Started.In(zone).Format(timeLayout), report.User, report.Trigger)},
		{"took", run.Seconds(report.Seconds)},
		{"command", report.Command},
		{"environment", report.Environment},
		{"commit", report.Commit},
		{"values", listValues(report.Variables)},
	} {
		if line[1] != "" {
			fmt.Fprintf(&text, "%-12s %s\n", line[0], line[1])
		}
	}
	var rows [][]string
	for _, node := range report.Nodes {
		status := node.Status
		if node.Reused {
			status += " (reused)"
		}
		rows = append(rows, []string{node.Name, status, rowCount(node.Rows), node.Error + node.Note + node.File})
	}
	text.WriteString("\n")
	if err := printTable(&text, []bool{false, false, true, false}, []string{"node", "status", "rows", "detail"}, rows); err != nil {
		return err
	}
	for i, entry := range report.Log {
		if i == 0 {
			text.WriteString("\n")
		}
		fmt.Fprintf(&text, "%s  %s\n", entry.At.In(zone).Format(time.TimeOnly), logLine(entry))
	}
	for _, statement := range report.Statements {
		comment := strings.Join(statement.Nodes, ", ")
		if len(statement.Values) > 0 {
			comment += "; with " + listValues(statement.Values)
		}
		fmt.Fprintf(&text, "\n-- %s\n%s;\n", harmless(comment, ""), statement.SQL)
	}
	_, err := io.WriteString(out, harmless(text.String(), "\n\t"))
	return err
}

func listValues(values map[string]string) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		parts = append(parts, name+" = "+values[name])
	}
	return strings.Join(parts, ", ")
}
