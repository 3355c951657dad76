package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"penstock/internal/diag"
	"penstock/internal/schema"
	"penstock/internal/workspace"
)

func (a *app) schemaCommand() *cobra.Command {
	var write bool
	var names []string
	for _, file := range schema.Files() {
		names = append(names, file.Name)
	}
	command := &cobra.Command{
		Use:   "schema [" + strings.Join(names, "|") + "]",
		Short: "Print the JSON Schema of a project's files, for completion in text editors",
		Example: `  penstock schema pipe
  penstock schema --write`,
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: names,
		RunE: func(_ *cobra.Command, args []string) error {
			switch {
			case write && len(args) > 0:
				return diag.Usagef("--write writes every schema, so it takes no name")
			case write:
				return a.writeSchemas()
			case len(args) == 0:
				return a.printJSON(schema.Any())
			}
			for _, file := range schema.Files() {
				if file.Name == args[0] {
					return a.printJSON(file.Schema())
				}
			}
			return diag.Usagef("no kind of file is named %q", args[0]).Suggest(args[0], names)
		},
	}
	command.Flags().BoolVar(&write, "write", false, "write the schemas to the project's .schemas/ folder, as init does")
	return command
}

func (a *app) writeSchemas() error {
	root, err := workspace.Find(a.dir)
	if err != nil {
		return err
	}
	written, err := workspace.WriteSchemas(root)
	if err == nil {
		a.console.print("wrote " + strings.Join(written, ", "))
	}
	return err
}
