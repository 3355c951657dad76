package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/mattn/go-runewidth"
	"github.com/spf13/cobra"

	"penstock/internal/diag"
	"penstock/internal/plan"
	"penstock/internal/stats"
	"penstock/internal/workspace"
)

func (a *app) statsCommand() *cobra.Command {
	var options assignments
	var asJSON bool
	command := &cobra.Command{
		Use:   "stats TARGET-OR-FILE",
		Short: "Describe each column: NULLs, distinct values, range, histogram and top values",
		Example: `  penstock stats sales.paid
  penstock stats downloads/orders.csv --json`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeTargets,
		RunE: func(command *cobra.Command, args []string) error {
			reading, err := workspace.ReadingSettings(options)
			if err != nil {
				return err
			}
			return a.inWorkspace(command.Context(), looksLikeFile(args[0]), func(w *workspace.Workspace) error {
				statistics, err := w.Statistics(command.Context(), a.request.plan(), args[0], plan.View{Reading: reading}, a.console)
				if err != nil {
					return err
				} else if asJSON {
					return a.printJSON(statistics)
				}
				return printStatistics(a.out, statistics)
			})
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print as JSON, with the histograms' bins")
	addOptionFlag(command, &options)
	return a.samples(command)
}

func printStatistics(out io.Writer, statistics stats.Statistics) error {
	const widest = 26
	short := func(value *string) string {
		if value == nil {
			return ""
		}
		return runewidth.Truncate(shownCell(value), widest, "…")
	}
	var rows [][]string
	for _, column := range statistics.Columns {
		distinct, nulls := humanize.Comma(column.Distinct), "0"
		if column.Approximate {
			distinct = "~" + distinct
		}
		if column.Nulls > 0 {
			// Rounding must not make it look like none or like all.
			share := min(max(100*float64(column.Nulls)/float64(statistics.Rows), 0.1), 99.9)
			if column.Nulls == statistics.Rows {
				share = 100
			}
			nulls = fmt.Sprintf("%s (%.1f%%)", humanize.Comma(column.Nulls), share)
		}
		var top []string
		for _, value := range column.Top {
			if top = append(top, short(&value.Value)); value.Count != nil {
				top[len(top)-1] += " (" + humanize.Comma(*value.Count) + ")"
			}
		}
		rows = append(rows, []string{column.Name, shortType(column.Type), nulls, distinct, short(column.Min), short(column.Max),
			sparkline(column.Histogram) + strings.Join(top, ", ")})
	}
	err := printTable(out, []bool{false, false, true, true, false, false, false}, []string{"column", "type", "nulls", "distinct", "min", "max", "values"}, rows)
	if err == nil {
		_, err = fmt.Fprintln(out, "\n"+diag.Count(statistics.Rows, "row"))
	}
	return err
}

// sparkline gives an empty bin a dot, so that one value does not look like none.
func sparkline(bins []stats.Bin) string {
	if len(bins) == 0 {
		return ""
	}
	bars, line := []rune("·▁▂▃▄▅▆▇█"), make([]rune, len(bins))
	most := max(1, slices.MaxFunc(bins, func(a, b stats.Bin) int { return int(a.Count - b.Count) }).Count)
	for i, bin := range bins {
		line[i] = bars[(bin.Count*8+most-1)/most]
	}
	return string(line)
}
