package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"penstock/internal/access"
	"penstock/internal/project"
	"penstock/internal/workspace"
)

// keyring is the tokens of the environment that the call names.
type keyring struct {
	*access.Store
	project            *project.Project
	state, environment string
}

func (a *app) keyring() (keyring, error) {
	root, p, err := workspace.Load(a.dir)
	if err != nil {
		return keyring{}, err
	}
	environment, problem := p.Environment(a.request.environment)
	if problem != nil {
		return keyring{}, problem
	}
	state := workspace.StateDir(root, p)
	return keyring{access.At(state, environment.Name), p, state, environment.Name}, nil
}

func (a *app) withKeyring(work func(context.Context, keyring, []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		k, err := a.keyring()
		if err != nil {
			return err
		}
		return work(command.Context(), k, args)
	}
}

func (a *app) tokenCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "token",
		Short: "Make, list and revoke API tokens",
		Long: `Make, list and revoke the tokens with which programs read endpoints and post events.
Tokens belong to one environment. A running server sees each change at once.`,
		Example: `  penstock token create dashboard --read revenue
  penstock token list
  penstock token revoke dashboard`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.PersistentFlags().BoolVar(&asJSON, "json", false, "print as JSON")
	command.AddCommand(a.createTokenCommand(&asJSON), a.listTokensCommand(&asJSON), a.revokeTokenCommand(&asJSON))
	return command
}

func (a *app) createTokenCommand(asJSON *bool) *cobra.Command {
	var request access.Request
	command := &cobra.Command{
		Use:   "create NAME",
		Short: "Make a token, and print its secret once",
		Example: `  penstock token create dashboard --read revenue,orders --expires 90d
  penstock token create acme --read orders --param customer=acme --rate 600/m
  TOKEN=$(penstock token create app --append logs)`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.withKeyring(func(ctx context.Context, k keyring, args []string) error {
			request.Name = args[0]
			made, err := workspace.CreateToken(ctx, k.project, k.state, k.Store, request)
			switch {
			case err != nil:
				return err
			case *asJSON:
				return a.printJSON(made)
			}
			a.console.print(fmt.Sprintf("made token %q in %s (%s); its secret is not shown again", made.Name, k.environment, describeScope(made.Scope)))
			_, err = fmt.Fprintln(a.out, made.Secret)
			return err
		}),
	}
	flags := command.Flags()
	flags.StringSliceVar(&request.Read, "read", nil, "let it read the endpoint `NAME`; repeat it for several")
	flags.StringSliceVar(&request.Append, "append", nil, "let it post events to `TABLE`; repeat it for several")
	flags.BoolVar(&request.Metrics, "metrics", false, "let it read /metrics")
	flags.Var((*assignments)(&request.Fixed), "param", "fix a param of its endpoints; repeat it for a list")
	flags.StringVar(&request.Expires, "expires", "", "end it after a `TIME` such as 30d, or at the start of a date (default: never)")
	flags.StringVar(&request.Rate, "rate", "", "allow at most `N/s`, N/m, N/h or N/d requests (default: any number)")
	mustRegister(command.RegisterFlagCompletionFunc("read", a.complete(workspace.EndpointNames, cobra.ShellCompDirectiveNoFileComp)))
	mustRegister(command.RegisterFlagCompletionFunc("append", a.complete(workspace.EventTableNames, cobra.ShellCompDirectiveNoFileComp)))
	return command
}

func (a *app) listTokensCommand(asJSON *bool) *cobra.Command {
	return &cobra.Command{
		Use:               "list",
		Short:             "List the tokens, without their secrets",
		Example:           "  penstock token list --env prod",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.withKeyring(func(ctx context.Context, k keyring, _ []string) error {
			tokens, err := k.List(ctx)
			switch {
			case err != nil:
				return err
			case *asJSON:
				return a.printJSON(map[string]any{"tokens": tokens})
			case len(tokens) == 0:
				a.console.print(k.environment + " has no tokens; `penstock token create` makes one")
				return nil
			}
			var rows [][]string
			for _, t := range tokens {
				expires := "never"
				if t.Expires != nil {
					expires = t.Expires.In(k.project.Zone).Format(timeLayout)
				}
				rows = append(rows, []string{t.Name, t.Hint + "…", t.Status, t.Created.In(k.project.Zone).Format(timeLayout), expires, t.Rate, describeScope(t.Scope)})
			}
			heading := []string{"name", "secret", "status", "created", "expires", "rate", "scope"}
			return printTable(a.out, make([]bool, len(heading)), heading, rows)
		}),
	}
}

func (a *app) revokeTokenCommand(asJSON *bool) *cobra.Command {
	return &cobra.Command{
		Use:               "revoke NAME",
		Short:             "End a token for good",
		Example:           "  penstock token revoke dashboard",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.withKeyring(func(ctx context.Context, k keyring, args []string) error {
			if err := k.Revoke(ctx, args[0]); err != nil {
				return err
			} else if *asJSON {
				return a.printJSON(map[string]string{"name": args[0], "status": access.Revoked})
			}
			a.console.print(fmt.Sprintf("revoked token %q in %s", args[0], k.environment))
			return nil
		}),
	}
}

func describeScope(scope access.Scope) string {
	var parts []string
	if len(scope.Read) > 0 {
		parts = append(parts, "read "+strings.Join(scope.Read, ", "))
	}
	for _, name := range slices.Sorted(maps.Keys(scope.Fixed)) {
		parts = append(parts, name+" = "+strings.Join(scope.Fixed[name], ", "))
	}
	if len(scope.Append) > 0 {
		parts = append(parts, "append "+strings.Join(scope.Append, ", "))
	}
	if scope.Metrics {
		parts = append(parts, "metrics")
	}
	return strings.Join(parts, "; ")
}
