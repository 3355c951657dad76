package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"penstock/internal/diag"
	"penstock/internal/ingest"
	"penstock/internal/source"
	"penstock/internal/workspace"
)

func (a *app) appendCommand() *cobra.Command {
	var file ingest.File
	var options assignments
	var asJSON bool
	command := &cobra.Command{
		Use:   "append TABLE FILE",
		Short: "Add a file's rows to a kept table",
		Long: `Add a file's rows to a table that is defined in tables/. FILE is CSV, JSON, XLSX or Parquet, or - for standard input.
Rows that do not fit go to TABLE_quarantine. If the file cannot be read to its end, nothing is added.`,
		Example: `  penstock append logs monday.ndjson.gz
  penstock append orders export.csv --option date_format=%d/%m/%Y --idempotency-key export-2026-03
  producer | penstock append logs -`,
		Args:              cobra.ExactArgs(2),
		ValidArgsFunction: a.completeAppend,
		RunE: func(command *cobra.Command, args []string) (err error) {
			file.Table, file.Path, file.Input = args[0], args[1], command.InOrStdin()
			if file.Settings, err = workspace.ReadingSettings(options); err == nil && command.Flags().Changed("idempotency-key") {
				err = ingest.CheckKey(file.Key)
			}
			if err != nil {
				return err
			}
			ctx := command.Context()
			return a.inWorkspace(ctx, false, func(w *workspace.Workspace) error {
				_, end := a.console.Begin("appending " + file.Shown())
				result, err := ingest.Append(ctx, w, a.request.environment, file)
				if end(); err != nil {
					return err
				}
				if a.tellAppended(file, result); asJSON {
					err = a.printJSON(struct {
						ingest.Result
						Repeated bool `json:"repeated,omitempty"`
					}{result, result.Repeated})
				}
				// The rows are stored, so a failure from here on must not make anyone append them again.
				if untidy := ingest.Tidy(ctx, w, a.request.environment, result.Table); untidy != nil && ctx.Err() == nil {
					a.console.print("warning: the table could not be compacted: " + untidy.Error())
				}
				return err
			})
		},
	}
	command.Flags().StringVar(&file.Key, "idempotency-key", "", "add nothing if the file has been appended under this `KEY` before")
	command.Flags().BoolVar(&asJSON, "json", false, "print the counts as JSON")
	addOptionFlag(command, &options)
	return command
}

func (a *app) tellAppended(file ingest.File, result ingest.Result) {
	for _, note := range result.Notes {
		a.console.print(noteLevel(note.Warning) + ": " + source.Note{File: file.Shown(), Note: note}.String())
	}
	for _, r := range result.Rejections {
		a.console.print(fmt.Sprintf("warning: %s: %s", diag.Span{File: file.Shown(), Line: int(r.Line)}, r.Reason))
	}
	summary := fmt.Sprintf("added %s to %s", diag.Count(result.Accepted, "row"), result.Table)
	if result.Quarantined > 0 {
		summary += fmt.Sprintf(", and %s to %s", diag.Count(result.Quarantined, "row"), result.Quarantine())
	}
	if result.Repeated {
		summary = "added nothing: an earlier call with this key " + summary
	}
	a.console.print(summary)
}

func (a *app) completeAppend(command *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveDefault
	}
	return a.complete(workspace.EventTableNames, 0)(command, args, typed)
}
