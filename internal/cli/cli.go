// Package cli is the command line: flags, printing and wiring.
package cli

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"penstock/internal/diag"
	"penstock/internal/workspace"
)

// The exit statuses.
const (
	exitFailed    = 1
	exitInvalid   = 2
	exitCancelled = 130
)

// exit ends a command that has already said why.
type exit int

func (exit) Error() string { return "the command failed" }

type app struct {
	out     io.Writer
	console *console
	args    []string
	dir     string
	request requestFlags
	// started tells a command's own errors from those of parsing the call.
	started bool
}

// Main runs the process's command line, and returns its exit status.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal then ends the process outright
	// Writing to a closed pipe must be an error rather than death, so that scratch files are removed.
	signal.Ignore(syscall.SIGPIPE)
	return Execute(ctx, os.Args[1:], os.Stdout, os.Stderr)
}

// Execute runs one call, and returns its exit status.
func Execute(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	a := &app{out: stdout, console: newConsole(stderr), args: args}
	root := a.rootCommand()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	command, err := root.ExecuteContextC(ctx)
	if err != nil && !a.started {
		err = diag.Usagef("%v", err).Hintf("see `%s --help`", command.CommandPath())
	}
	return a.conclude(ctx, err)
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "penstock",
		Short: "Run tested SQL pipes on files",
		Long: `Penstock runs pipes: lists of small SQL nodes that read the files in data/.
It tests them, writes their exports, and shows the rows after any node.

A TARGET is a pipe, a pipe's node (sales.paid), the rows that a node turned away
(sales.paid.rejects), a source (orders, or source:orders) or a kept table
(logs, or table:logs).`,
		Example: `  penstock demo
  penstock init shop && cd shop
  penstock run
  penstock show sales.paid`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRun: func(*cobra.Command, []string) {
			a.started = true
		},
	}
	root.PersistentFlags().StringVarP(&a.dir, "dir", "C", ".", "work in the project that holds `DIR`")
	root.PersistentFlags().StringVar(&a.request.environment, "env", "", "use the environment `NAME` (default: the first)")
	mustRegister(root.MarkPersistentFlagDirname("dir"))
	mustRegister(root.RegisterFlagCompletionFunc("env", a.completeEnvironments))
	root.AddCommand(a.demoCommand(), a.serveCommand(), a.workerCommand(), a.initCommand(),
		a.checkCommand(), a.runCommand(), a.testCommand(), a.showCommand(), a.statsCommand(), a.queryCommand(),
		a.sqlCommand(), a.inspectCommand(), a.statusCommand(), a.historyCommand(), a.appendCommand(), a.tableCommand(), a.tokenCommand(),
		a.detachCommand(), a.bundleCommand(), a.schemaCommand(), a.versionCommand())
	return root
}

// conclude prints the error, and chooses the exit status.
func (a *app) conclude(ctx context.Context, err error) int {
	status, _ := errors.AsType[exit](err)
	switch {
	case err == nil, errors.Is(err, syscall.EPIPE):
		return 0
	case ctx.Err() != nil:
		a.console.print("cancelled")
		return exitCancelled
	case status != 0:
		return int(status)
	}
	problems := problemsIn(err)
	status = exitFailed
	for _, problem := range problems {
		if problem.File == "" {
			a.console.print("penstock: " + problem.Render())
		} else {
			a.console.print(problem.Render())
		}
		if problem.Code.Invalid() {
			status = exitInvalid
		}
	}
	return int(status)
}

func problemsIn(err error) diag.List {
	if problems := diag.In(err); problems != nil {
		return problems
	}
	return diag.List{diag.Span{}.Errorf(diag.Compute, "%v", err)}
}

// inWorkspace opens the project for the length of work. With anywhere, no project is needed.
func (a *app) inWorkspace(ctx context.Context, anywhere bool, work func(*workspace.Workspace) error) error {
	w, err := workspace.Open(ctx, a.dir)
	if _, outside := errors.AsType[*workspace.NoProject](err); outside && anywhere {
		w, err = workspace.OpenEmpty(ctx)
	}
	if err != nil {
		return err
	}
	if err = work(w); err != nil {
		compiler, _ := w.Compiler(a.request.plan()) // without one, no value has been put to use
		err = w.Hiding(compiler, err)
	}
	if closing := w.Close(); closing != nil {
		a.console.print("warning: " + closing.Error())
	}
	return err
}

func (a *app) printJSON(value any) error {
	encoder := json.NewEncoder(a.out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// mustRegister is for set-up that fails only on a misspelt flag name.
func mustRegister(err error) {
	if err != nil {
		panic(err)
	}
}
