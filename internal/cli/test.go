package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"penstock/internal/diag"
	"penstock/internal/explore"
	"penstock/internal/workspace"
)

func (a *app) testCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "test [NAME…]",
		Short: "Run the unit tests, which read no source",
		Long: `Run the unit tests of the named pipes and templates, or of all. PIPE.NAME names one test.
A unit test gives rows to a node and says which rows to expect. It reads no source, and writes nothing.`,
		Example: `  penstock test
  penstock test sales --json`,
		ValidArgsFunction: a.complete(namesWithUnitTests, 0),
		RunE: func(command *cobra.Command, targets []string) error {
			return a.inWorkspace(command.Context(), false, func(w *workspace.Workspace) error {
				outcomes, err := w.UnitTests(command.Context(), a.request.plan(), targets, a.console)
				if err != nil {
					return err
				}
				if asJSON {
					err = a.printJSON(map[string]any{"tests": outcomes})
				} else {
					err = a.printOutcomes(outcomes)
				}
				if err != nil {
					return err
				}
				return a.concludeTests(outcomes)
			})
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print the outcomes as JSON")
	return a.takesVariables(command)
}

func (a *app) printOutcomes(outcomes []explore.Outcome) error {
	for _, outcome := range outcomes {
		text := fmt.Sprintf("%-6s  %s", outcome.Status, outcome.Name)
		if outcome.Diff != nil {
			text += fmt.Sprintf("\n%s: the rows differ (- is expected but missing, + is there but not expected)", outcome.Place)
		} else if len(outcome.Problems) > 0 {
			text += "\n" + outcome.Problems.Error()
		}
		if _, err := fmt.Fprintln(a.out, harmless(text, "\n")); err != nil {
			return err
		}
		if outcome.Diff != nil {
			if err := a.printDiff(outcome); err != nil {
				return err
			}
		}
	}
	return nil
}

func (a *app) printDiff(outcome explore.Outcome) error {
	rows := make([][]string, len(outcome.Diff))
	for i, row := range outcome.Diff {
		rows[i] = []string{map[string]string{explore.Missing: "-", explore.Unexpected: "+"}[row.Mark]}
		for _, cell := range row.Cells {
			// White space is a difference that a table would hide.
			if cell != nil && (*cell == "" || *cell != strings.TrimSpace(*cell)) {
				cell = new(`"` + *cell + `"`)
			}
			rows[i] = append(rows[i], shownCell(cell))
		}
	}
	return printTable(a.out, make([]bool, len(outcome.Columns)+1), append([]string{" "}, outcome.Columns...), rows)
}

func (a *app) concludeTests(outcomes []explore.Outcome) error {
	if len(outcomes) == 0 {
		a.console.print("no unit tests; they go under `unit_tests:` in a pipe or a template")
		return nil
	}
	passed, status := 0, exit(exitFailed)
	for _, outcome := range outcomes {
		if outcome.Status == "passed" {
			passed++
		}
		for _, problem := range outcome.Problems {
			if problem.Code.Invalid() {
				status = exitInvalid
			}
		}
	}
	if a.console.print(fmt.Sprintf("%d of %s passed", passed, diag.Count(len(outcomes), "unit test"))); passed < len(outcomes) {
		return status
	}
	return nil
}
