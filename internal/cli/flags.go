package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"penstock/internal/plan"
	"penstock/internal/project"
	"penstock/internal/workspace"
)

type requestFlags struct {
	environment, date string
	vars, params      assignments
	sampled           bool
}

func (f requestFlags) plan() plan.Request {
	return plan.Request{Environment: f.environment, Date: f.date, Vars: f.vars, Params: f.params, Sampled: f.sampled}
}

// assignments collects a repeated NAME=VALUE flag. A value may hold commas and equals signs.
type assignments map[string][]string

func (a *assignments) Set(text string) error {
	name, value, ok := strings.Cut(text, "=")
	if !ok || name == "" {
		return errors.New("expected NAME=VALUE")
	}
	if *a == nil {
		*a = assignments{}
	}
	(*a)[name] = append((*a)[name], value)
	return nil
}

func (*assignments) String() string { return "" }
func (*assignments) Type() string   { return "NAME=VALUE" }

// takesVariables adds the flags of a command that expands {{ }}.
func (a *app) takesVariables(command *cobra.Command) *cobra.Command {
	command.Flags().Var(&a.request.vars, "var", "set a variable; repeat it for a list")
	command.Flags().StringVar(&a.request.date, "date", "", "set run.date to `YYYY-MM-DD` (default: today)")
	mustRegister(command.RegisterFlagCompletionFunc("var", a.complete(func(p *project.Project) []string {
		return assignmentsTo(p.Variables)
	}, cobra.ShellCompDirectiveNoSpace)))
	return command
}

// computes adds the flags of a command that compiles pipes.
func (a *app) computes(command *cobra.Command) *cobra.Command {
	command.Flags().Var(&a.request.params, "param", "set a pipe's param; repeat it for a list")
	mustRegister(command.RegisterFlagCompletionFunc("param", a.complete(func(p *project.Project) (all []string) {
		for _, pipe := range p.Pipes {
			all = append(all, assignmentsTo(pipe.Params)...)
		}
		return all
	}, cobra.ShellCompDirectiveNoSpace)))
	return a.takesVariables(command)
}

// samples is computes for a command that can read development samples.
func (a *app) samples(command *cobra.Command) *cobra.Command {
	command.Flags().BoolVar(&a.request.sampled, "sample", false, "read only the development sample of each source that has one")
	return a.computes(command)
}

func namesWithUnitTests(p *project.Project) (names []string) {
	for _, pipe := range slices.Concat(p.Pipes, p.Templates) {
		if pipe.UnitTests.Given() {
			names = append(names, pipe.Name)
		}
	}
	return names
}

func assignmentsTo(declarations []project.Declaration) []string {
	names := project.Names(declarations)
	for i := range names {
		names[i] += "="
	}
	return names
}

// complete offers the project's names that start with what has been typed. It opens no engine.
func (a *app) complete(names func(*project.Project) []string, directive cobra.ShellCompDirective) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		var matches []string
		if _, p, err := workspace.Load(a.dir); err == nil {
			for _, name := range names(p) {
				if strings.HasPrefix(name, typed) {
					matches = append(matches, name)
				}
			}
		}
		if len(matches) == 0 {
			return nil, cobra.ShellCompDirectiveDefault
		}
		return matches, directive | cobra.ShellCompDirectiveNoFileComp
	}
}

func (a *app) completeTargets(command *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	return a.complete(func(p *project.Project) (targets []string) {
		for _, pipe := range p.Pipes {
			targets = append(targets, pipe.Name)
			for _, node := range pipe.NodeNames() {
				targets = append(targets, pipe.Name+"."+node)
			}
		}
		for _, source := range p.Sources {
			targets = append(targets, source.Name)
		}
		return targets
	}, 0)(command, args, typed)
}

func (a *app) completeEnvironments(command *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	return a.complete(func(p *project.Project) (names []string) {
		for _, env := range p.Environments {
			names = append(names, env.Name)
		}
		return names
	}, 0)(command, args, typed)
}
