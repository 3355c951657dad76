// Package detach replaces a use of a template with the template's nodes, as the pipe's own. It writes
// nothing: it returns the pipe's new text, once that compiles to the same steps as the old.
package detach

import (
	"maps"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/plan"
	"penstock/internal/project"
	"penstock/internal/tabular"
)

// Checked is a pipe that has been compiled and bound.
type Checked struct {
	*plan.Trace
	Project  *project.Project
	Columns  map[*plan.Step][]tabular.Column
	Problems diag.List
	// UnitTests are compiled, but not run.
	UnitTests []*plan.UnitTest
}

// Job is one node to detach.
type Job struct {
	Node string
	// Files holds the content of the pipe's file and of the templates, by path.
	Files map[string][]byte
	Pipe  string // the path of its file
	// Check loads the project with these files in the place of its own, and checks the pipe.
	Check func(files map[string][]byte) (*Checked, error)
}

// Result is the pipe without the use.
type Result struct {
	Content []byte
	// Notes tell what was added and renamed, and Warnings what a pipe's own nodes cannot do as the use did.
	Notes, Warnings []string
}

// Run works out the pipe's new content.
func (j Job) Run() (*Result, error) {
	before, err := j.Check(j.Files)
	if err != nil {
		return nil, err
	}
	use, err := findUse(before, j.Node)
	if err != nil {
		return nil, err
	}
	result, refusal := j.try(use, false)
	if diag.In(refusal) != nil {
		// A literal takes its type from what it meets, and a {{ value }} does not.
		if exact, err := j.try(use, true); err == nil {
			return exact, nil
		}
	}
	return result, refusal
}

// usage is the node to detach, in its pipe.
type usage struct {
	pipe     *Checked
	template *plan.TracedUse
	index    int
	name     diag.Text
}

func findUse(pipe *Checked, name string) (usage, error) {
	// What a node reads is not known unless it compiles.
	for _, step := range plan.Closure(pipe.Goals...) {
		if step.Pipe == pipe.Name && len(step.Problems) > 0 {
			return usage{}, pipe.Problems
		}
	}
	index := pipe.Node(name)
	if index < 0 {
		problem := diag.Usagef("%s has no node named %q", pipe.Title(), name)
		if outer, _, _ := strings.Cut(name, "."); pipe.Node(outer) >= 0 {
			return usage{}, problem.Hintf("only a pipe's own node can be detached, so start with %s.%s", pipe.Name, outer)
		}
		return usage{}, problem.Suggest(name, pipe.NodeNames())
	}
	u := usage{pipe: pipe, template: pipe.Use(index), index: index, name: pipe.Nodes[index].Name}
	if u.template == nil {
		return u, u.name.Errorf(diag.Usage, "node %q uses no template, so there is nothing to detach", u.name.Value)
	}
	above := plan.Closure(pipe.NodeSteps[index])
	problems := slices.DeleteFunc(slices.Clone(pipe.Problems), func(problem *diag.Diagnostic) bool {
		return !strings.HasPrefix(problem.Node, pipe.NodeSteps[index].Name+".") && problem.Node != "" &&
			!slices.ContainsFunc(above, func(step *plan.Step) bool { return step.Name == problem.Node })
	})
	if len(problems) > 0 {
		return u, problems
	}
	return u, nil
}

func (j Job) try(use usage, exact bool) (*Result, error) {
	d, err := j.draft(use, exact)
	if err != nil {
		return nil, err
	}
	content, after, err := j.check(d)
	if err == nil && use.pipe.Output.Value == "" && d.losesOutput(after) {
		d.nameOutput()
		content, after, err = j.check(d)
	}
	if err != nil {
		return nil, err
	}
	if problems := d.compare(after); len(problems) > 0 {
		return nil, problems
	}
	return &Result{Content: content, Notes: d.notes, Warnings: d.lostGates(after)}, nil
}

// draft starts with the fewest nodes, and keeps each name that turns out to be needed.
func (j Job) draft(use usage, exact bool) (*draft, error) {
	kept := map[string]bool{}
	for {
		d := newDraft(j, newLayout(use, maps.Clone(kept)), exact)
		if d.rewrite(); len(d.obstacles) == 0 {
			d.assemble()
			return d, nil
		}
		for _, o := range d.obstacles {
			if o.keep == "" || d.kept[o.keep] {
				return nil, o.problem
			}
			kept[o.keep] = true
		}
	}
}

func (j Job) check(d *draft) ([]byte, *Checked, error) {
	if _, problem := d.inner.file.Bytes(); problem != nil {
		return nil, nil, problem
	}
	content, problem := d.outer.file.Bytes()
	if problem != nil {
		return nil, nil, problem
	}
	files := maps.Clone(j.Files)
	files[j.Pipe] = content
	after, err := j.Check(files)
	return content, after, err
}
