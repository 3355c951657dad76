package cli

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/mattn/go-runewidth"
	"github.com/spf13/cobra"

	"penstock/internal/diag"
	"penstock/internal/project"
	"penstock/internal/source"
	"penstock/internal/workspace"
)

func (a *app) inspectCommand() *cobra.Command {
	var pin, asJSON bool
	var options assignments
	command := &cobra.Command{
		Use:   "inspect FILE-OR-SOURCE",
		Short: "Tell how a file is read: its layout, its types, and what decided them",
		Example: `  penstock inspect data/orders.csv
  penstock inspect budget.xlsx --option sheet=2025 --option range=B4:H
  penstock inspect data/orders.csv --option date_format=%d/%m/%Y --pin`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			settings, err := workspace.ReadingSettings(options)
			if err != nil {
				return err
			}
			return a.inWorkspace(command.Context(), looksLikeFile(args[0]), func(w *workspace.Workspace) error {
				found, err := w.Inspect(command.Context(), a.request.plan(), args[0], settings, a.console.Begin)
				if err != nil {
					return err
				}
				if shown := found.Describe(); asJSON {
					err = a.printJSON(shown)
				} else {
					err = printInspection(a.out, shown)
				}
				if err != nil || !pin {
					return err
				}
				path, err := w.Pin(found)
				if err == nil {
					a.console.print("wrote " + path)
				}
				return err
			})
		},
	}
	command.Flags().BoolVar(&pin, "pin", false, "write these decisions to sources/NAME.yaml")
	command.Flags().BoolVar(&asJSON, "json", false, "print as JSON")
	addOptionFlag(command, &options)
	return a.computes(command)
}

func addOptionFlag(command *cobra.Command, options *assignments) {
	command.Flags().Var(options, "option", "read a file with this option: format, "+strings.Join(project.OptionKeys, ", "))
}

// looksLikeFile reports whether a target can be looked at without a project.
func looksLikeFile(target string) bool {
	_, known := source.Name(target)
	info, err := os.Stat(target)
	return known || source.IsURL(target) || (err == nil && !info.IsDir())
}

func printInspection(out io.Writer, shown workspace.Reading) error {
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %s, %s, %s", shown.Source, shown.Format, diag.Count(shown.Rows, "row"), diag.Count(len(shown.Columns), "column"))
	if shown.Files > 1 {
		text.WriteString(", " + diag.Count(shown.Files, "file"))
	}
	text.WriteString("\n")
	for _, fact := range shown.Layout {
		fmt.Fprintf(&text, "  %-14s %s\n", fact.Label, harmless(fact.Value, ""))
	}
	var rows [][]string
	for _, column := range shown.Columns {
		value, line := "", ""
		if column.Line > 0 {
			value, line = runewidth.Truncate(strconv.Quote(column.Value), 40, "…"), strconv.FormatInt(column.Line, 10)
		}
		rows = append(rows, []string{column.Name, column.Type, value, line, column.Why})
	}
	text.WriteString("\n")
	if err := printTable(&text, []bool{false, false, false, true, false}, []string{"column", "type", "decided by", "line", "why"}, rows); err != nil {
		return err
	}
	for i, note := range shown.Notes {
		if i == 0 {
			text.WriteString("\n")
		}
		fmt.Fprintf(&text, "%s: %s\n", note.Level, note.Message)
	}
	_, err := io.WriteString(out, harmless(text.String(), "\n"))
	return err
}
