package plan

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"penstock/internal/diag"
	"penstock/internal/jinja"
	"penstock/internal/project"
	"penstock/internal/source"
	"penstock/internal/sqlast"
	"penstock/internal/value"
)

// View chooses which of a target's rows to look at.
type View struct {
	// Failing names a test, to see what fails it.
	Failing string
	// Filter is a SQL condition, and Sort is what follows ORDER BY.
	Filter, Sort string
	// Limit is 0 for all rows.
	Limit int
	// Reading applies when the target is a file.
	Reading source.Settings
}

// Look plans the rows of a target, or of a file. The one goal is a step that gives them.
func (c *Compiler) Look(ctx context.Context, target string, view View) (*Plan, error) {
	goals, in, err := c.target(ctx, target)
	if _, unknown := errors.AsType[*UnknownTarget](err); unknown {
		goals, err = c.file(ctx, target, view.Reading, err)
	} else if err == nil && !reflect.ValueOf(view.Reading).IsZero() {
		err = diag.Usagef("--option is for a file, and %q is not one", target).Hintf("a source's options go in sources/NAME.yaml")
	}
	if err == nil {
		err = in.complete()
	}
	if err != nil {
		return nil, err
	}
	step := goals[0]
	if in != nil && !strings.Contains(target, ".") {
		step = in.output
	}
	if view.Failing != "" && len(step.Problems) == 0 {
		if step, err = failing(step, view.Failing); err != nil {
			return nil, err
		}
	}
	if view.Filter != "" || view.Sort != "" || view.Limit > 0 {
		step = c.narrow(ctx, step, view)
	}
	p := &Plan{Steps: Closure(step), Goals: []*Step{step}}
	if in != nil && in.gate != nil && !slices.Contains(p.Steps, in.gate) {
		p.Steps = append(p.Steps, in.gate)
	}
	return p, c.finish(ctx, p.Steps)
}

// file plans a file or a URL that the caller names. It may lie anywhere, as it is the caller's own choice.
func (c *Compiler) file(ctx context.Context, location string, settings source.Settings, otherwise error) ([]*Step, error) {
	if source.IsURL(location) {
		found, problem := source.Remote(location, settings, diag.Span{})
		if problem != nil {
			return nil, problem
		}
		return []*Step{c.fileStep(found, diag.Text{})}, nil
	}
	base, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	_, known := source.Name(location)
	// A path is taken from the current folder, and failing that from the project's.
	found, problem := source.Find(base, location, settings, diag.Span{})
	if problem != nil && c.root != "" {
		if inProject, missing := source.Find(c.root, location, settings, diag.Span{}); missing == nil {
			found, problem = inProject, nil
		}
	}
	if info, err := os.Stat(location); problem != nil && !known && (err != nil || info.IsDir()) {
		return nil, otherwise
	} else if problem != nil {
		return nil, problem
	}
	if relative, err := filepath.Rel(c.root, found.Files[0].Path); err == nil && found.Pattern == "" && reflect.ValueOf(settings).IsZero() {
		if step := c.sourceAt(ctx, relative); step != nil {
			return []*Step{step}, nil
		}
	}
	return []*Step{c.fileStep(found, diag.Text{})}, nil
}

func failing(step *Step, test string) (*Step, error) {
	var names []string
	for _, check := range step.Checks {
		if strings.EqualFold(check.Name, test) {
			return check.Query, nil
		}
		names = append(names, check.Name)
	}
	return nil, diag.Usagef("%s has no test named %q", step.Name, test).Suggest(test, names)
}

func (c *Compiler) narrow(ctx context.Context, rows *Step, view View) *Step {
	condition, clauses := diag.Text{Value: "true"}, diag.Builder{}
	if view.Filter != "" {
		condition = diag.Argument("--filter", view.Filter)
	}
	if view.Sort != "" {
		sort := diag.Argument("--sort", view.Sort)
		clauses.Add(sort.Format(" ORDER BY %s\n", sort))
	}
	if view.Limit > 0 {
		clauses.Add(diag.Text{Value: " LIMIT " + strconv.Itoa(view.Limit)})
	}
	step := c.newStep("the rows of "+rows.Name, diag.Text{})
	n := names{c: c, in: &instance{pipe: &project.Pipe{}}, step: step, owner: rows}
	c.compileFilter(ctx, n, diag.Text{Value: rows.Table}, condition, clauses.Text(), nil)
	// An export's own problems, such as a wrong path, would otherwise go unseen.
	step.Gate = rows
	return step
}

// Condition expands a sample's filter, and checks it as a filter node's is: it is one expression over one row.
func (c *Compiler) Condition(ctx context.Context, label, written string) (diag.Text, jinja.Bindings, error) {
	values, step := jinja.Bindings{}, &Step{}
	expanded, problem := jinja.SQL(diag.Argument(label, written), jinja.Scope{Fixed: c.fixed}, values)
	if problem != nil {
		return diag.Text{}, nil, problem
	}
	condition := &sqlast.Expression{SQL: expanded}
	query, err := sqlast.ParseExpressions(ctx, c.engine, []*sqlast.Expression{condition})
	if err != nil {
		return diag.Text{}, nil, err
	}
	if query.Draws { // each page would be cut from other rows
		return diag.Text{}, nil, expanded.Errorf(diag.Forbidden, "this condition cannot depend on chance").Hintf("for a sample, choose random rows instead")
	} else if query.Volatile {
		// The rows that a condition has found are remembered by its text, so this has them found again each minute.
		condition.SQL = condition.SQL.Format("%s /* %s */", condition.SQL, diag.Text{Value: time.Now().UTC().Format("2006-01-02 15:04")})
	}
	c.refusePlaceholders(step, query.Params, values)
	return condition.SQL, values.UsedIn(condition.SQL.Value), step.Problems.Err()
}

// Output plans the rows of a pipe that is no part of the project.
func (c *Compiler) Output(ctx context.Context, pipe *project.Pipe) (*Plan, error) {
	return c.planOf(ctx, c.instantiate(ctx, pipe, nil).output)
}

// Query plans a SELECT over the sources and shared pipes. Each --param is text to its template.
func (c *Compiler) Query(ctx context.Context, sql string) (*Plan, error) {
	in := &instance{pipe: &project.Pipe{}, params: map[string]value.Value{}}
	for name, texts := range c.params {
		v, err := value.Spec{Type: value.String, List: len(texts) > 1}.Parse(texts, c.project.Zone)
		if err != nil {
			return nil, diag.Usagef("wrong value for --param %s: %v", name, err)
		}
		in.params[name], c.usedParams[name] = v, jinja.Mentions(sql, name)
	}
	step, values := c.newStep("the query", diag.Text{}), jinja.Bindings{}
	if expanded, problem := jinja.SQL(diag.Argument("query", sql), c.scope(in), values); problem != nil {
		c.fail(step, problem)
	} else {
		c.compileQuery(ctx, names{c: c, in: in, step: step}, expanded, values)
	}
	return c.planOf(ctx, step)
}

func (c *Compiler) planOf(ctx context.Context, step *Step) (*Plan, error) {
	p := &Plan{Steps: Closure(step), Goals: []*Step{step}}
	if problems := p.Problems(); len(problems) > 0 {
		return nil, problems
	}
	return p, c.finish(ctx, p.Steps)
}
