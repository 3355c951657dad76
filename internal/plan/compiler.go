package plan

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"penstock/internal/diag"
	"penstock/internal/digest"
	"penstock/internal/duck"
	"penstock/internal/project"
	"penstock/internal/quote"
	"penstock/internal/secret"
	"penstock/internal/table"
	"penstock/internal/value"
)

// Request is what a caller chooses.
type Request struct {
	Environment string
	// Vars and Params hold each name's values as they were typed.
	Vars, Params map[string][]string
	// Origins, by the keys of Params, are told what those values decide.
	Origins map[string]*value.Origin
	// Date is run.date, as YYYY-MM-DD. It is today in the project's zone when empty.
	Date string
	// Sampled reads the development sample of each source that has one.
	Sampled bool
	// Drafting lets a mistake in one node's YAML stop only that node, as its pipe is being built.
	Drafting bool
}

// Compiler turns definitions into steps as they are asked for. It is for one goroutine.
type Compiler struct {
	// Environment is the name of the one in use.
	Environment string
	// Tables opens an environment's kept tables. Without it, a plan that has one can only be traced.
	Tables func(ctx context.Context, environment string) (*table.Store, error)

	engine  *duck.Engine
	project *project.Project
	root    string
	params  map[string][]string
	origins map[string]*value.Origin
	fixed   map[string]value.Value // var.NAME and run.date
	secrets *secret.Set            // found when a call first needs them

	sources    map[*project.Source]*Step
	keptTables map[*project.Table]*Step
	files      map[string]*Step // by quoted path
	twins      map[*Step]*Step
	instances  map[string]*instance
	compiling  []*instance
	tables     map[string]bool
	types      map[string]string // as the engine spells them
	usedParams map[string]bool
	templates  map[string]bool // the files of those that were asked for
	sampled    bool
	drafting   bool
	upstream   bool    // a table waits for the pipes that write to it
	unit       *unit   // set while a unit test is compiled
	reads      *[]Read // set while a pipe is traced
	// failure is the first error that is not the project's fault, or a wrong --param.
	failure error
}

// NewCompiler prepares to compile the project whose files are in the folder root.
func NewCompiler(engine *duck.Engine, p *project.Project, root string, request Request) (*Compiler, error) {
	env, problem := p.Environment(request.Environment)
	if problem != nil {
		return nil, problem
	}
	c := &Compiler{
		Environment: env.Name, engine: engine, project: p, root: root, params: request.Params, origins: request.Origins, sampled: request.Sampled, drafting: request.Drafting, types: map[string]string{},
		fixed: map[string]value.Value{}, sources: map[*project.Source]*Step{}, files: map[string]*Step{}, twins: map[*Step]*Step{},
		keptTables: map[*project.Table]*Step{},
		instances:  map[string]*instance{}, tables: map[string]bool{}, usedParams: map[string]bool{}, templates: map[string]bool{},
	}
	if request.Date == "" {
		request.Date = time.Now().In(p.Zone).Format(time.DateOnly)
	}
	var err error
	if c.fixed["run.date"], err = (value.Spec{Type: value.Date}).Parse([]string{request.Date}, p.Zone); err != nil {
		return nil, diag.Usagef("wrong value for --date: %v", err)
	}
	return c, c.resolveVariables(env, request.Vars)
}

func (c *Compiler) resolveVariables(env project.Environment, given map[string][]string) error {
	for _, variable := range c.project.Variables {
		if v, ok := env.Variables[variable.Name.Value]; ok {
			c.fixed["var."+variable.Name.Value] = v
		} else if variable.Default != nil {
			c.fixed["var."+variable.Name.Value] = *variable.Default
		}
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		variable, ok := project.Find(c.project.Variables, name)
		if !ok {
			return diag.Usagef("no variable is named %q", name).Suggest(name, project.Names(c.project.Variables))
		}
		v, err := variable.FromCaller(given[name], c.project.Zone)
		if err != nil {
			return diag.Usagef("wrong value for --var %s: %v", name, err)
		}
		c.fixed["var."+variable.Name.Value] = v
	}
	for _, variable := range c.project.Variables {
		if _, ok := c.fixed["var."+variable.Name.Value]; !ok {
			return variable.Name.Errorf(diag.Usage, "variable %q has no value in environment %q", variable.Name.Value, env.Name).
				Hintf("give it a default, set it in the environment, or pass --var %s=VALUE", variable.Name.Value)
		}
	}
	return nil
}

// Variables shows the value of each variable, and of run.date.
func (c *Compiler) Variables() map[string]string {
	shown := map[string]string{}
	for name, v := range c.fixed {
		shown[name] = v.String()
	}
	return shown
}

// finish reports what went wrong with the call itself. A --param that nothing takes is a typing
// error, and going on would give the rows for the default instead.
func (c *Compiler) finish(ctx context.Context, steps []*Step) error {
	if err := c.failed(ctx); err != nil {
		return err
	}
	var declared []string
	for _, step := range steps {
		if pipe := c.project.Pipe(step.Pipe); pipe != nil {
			if len(pipe.Problems) > 0 {
				return nil // its params may be among what could not be read
			}
			declared = append(declared, project.Names(pipe.Params)...)
		}
	}
	slices.Sort(declared)
	for _, name := range slices.Sorted(maps.Keys(c.params)) {
		if !c.usedParams[name] && !slices.ContainsFunc(declared, func(other string) bool { return strings.EqualFold(name, other) }) {
			return diag.Usagef("no pipe here has a param named %q", name).Suggest(name, slices.Compact(declared))
		}
	}
	return nil
}

func (c *Compiler) failed(ctx context.Context) error { return cmp.Or(ctx.Err(), c.failure) }

// newStep gives a step a table name that no other has.
func (c *Compiler) newStep(name string, place diag.Text) *Step {
	table := name
	for n := 2; c.tables[strings.ToLower(table)]; n++ {
		table = fmt.Sprintf("%s #%d", name, n)
	}
	c.tables[strings.ToLower(table)] = true
	return &Step{Name: name, Place: place, Table: quote.Name(table)}
}

// seal hashes what the step does. Its name is part of that, so that two nodes with the same
// random() are still two draws.
func (c *Compiler) seal(step *Step, parts ...any) {
	if len(step.Problems) > 0 {
		return
	}
	step.Code = digest.Of(duck.Version, c.project.Zone.String(), step.Name, parts)
}

// fail records a problem of the step, or else an error that ends the whole call.
func (c *Compiler) fail(step *Step, err error) {
	if problems := diag.In(err); problems != nil {
		step.Problems = append(step.Problems, problems...)
	} else if c.failure == nil {
		c.failure = err
	}
}
