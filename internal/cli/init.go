package cli

import (
	"fmt"
	"path/filepath"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"penstock/internal/duck"
	"penstock/internal/quote"
	"penstock/internal/workspace"
)

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init [DIR]",
		Short: "Make a small working project",
		Long:  "Make a small working project in DIR, or in the current folder. It overwrites no file.",
		Example: `  penstock init shop
  penstock init`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			dir := a.dir
			if len(args) == 1 {
				dir = a.below(args[0])
			}
			files, err := workspace.Init(dir)
			if err != nil {
				return err
			}
			next := "  penstock run\n  penstock show sales.paid"
			if dir != "." {
				next = "  cd " + quote.Shell(dir) + "\n" + next
			}
			a.console.print(fmt.Sprintf("made %s\nnext:\n%s", strings.Join(files, ", "), next))
			return nil
		},
	}
}

// below takes a relative path from the folder that -C names.
func (a *app) below(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(a.dir, path)
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "version",
		Short:             "Print the versions of Penstock and its engine",
		Example:           "  penstock version",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(*cobra.Command, []string) error {
			_, err := fmt.Fprintln(a.out, "penstock "+version())
			return err
		},
	}
}

func version() string {
	own := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		own = info.Main.Version
	}
	return own + ", DuckDB " + duck.Version
}
