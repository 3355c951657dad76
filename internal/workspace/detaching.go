package workspace

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"penstock/internal/compute"
	"penstock/internal/detach"
	"penstock/internal/diag"
	"penstock/internal/explore"
	"penstock/internal/plan"
	"penstock/internal/project"
	"penstock/internal/tabular"
)

// Detached is a pipe's file with one use replaced. It has not been saved.
type Detached struct {
	*detach.Result
	// File is its path within the project.
	File string

	original []byte
}

// Detach replaces the use that a target names, as PIPE.NODE, with its template's nodes.
func (w *Workspace) Detach(ctx context.Context, request plan.Request, target string, monitor compute.Monitor) (*Detached, error) {
	name, node, _ := strings.Cut(target, ".")
	pipe := w.Project.Pipe(name)
	if pipe == nil {
		var known []string
		for _, other := range w.Project.Pipes {
			known = append(known, other.Name)
		}
		return nil, diag.Usagef("no pipe is named %q", name).Suggest(name, known)
	} else if node == "" {
		return nil, diag.Usagef("name the node to detach, as in %s.NODE", pipe.Name)
	}
	job := detach.Job{Node: node, Pipe: pipe.File, Files: map[string][]byte{}}
	job.Check = func(files map[string][]byte) (*detach.Checked, error) {
		return w.checkEdited(ctx, request, pipe.Name, files, monitor)
	}
	for _, definition := range append([]*project.Pipe{pipe}, w.Project.Templates...) {
		// Loading the project reports a file that cannot be read.
		if content, err := fs.ReadFile(w.Files, definition.File); err == nil {
			job.Files[definition.File] = content
		}
	}
	result, err := job.Run()
	if err != nil {
		return nil, err
	}
	return &Detached{result, pipe.File, job.Files[pipe.File]}, nil
}

// checkEdited opens a workspace of its own, since the edited project may read other files.
func (w *Workspace) checkEdited(ctx context.Context, request plan.Request, name string, files map[string][]byte, monitor compute.Monitor) (_ *detach.Checked, err error) {
	edited, err := Open(ctx, w.Root)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, edited.Close()) }()
	drafts := Drafts{}
	for path, content := range files {
		drafts[path] = string(content)
	}
	if edited.Project, err = drafts.Load(w.Root); err != nil {
		return nil, err
	} else if edited.Project.Pipe(name) == nil {
		return nil, diag.Usagef("pipe %q was removed meanwhile", name)
	}
	checked := &detach.Checked{Project: edited.Project, Columns: map[*plan.Step][]tabular.Column{}}
	p, err := edited.session(ctx, request, func(c *plan.Compiler) (_ *plan.Plan, err error) {
		if checked.Trace, err = c.Trace(ctx, edited.Project.Pipe(name)); err != nil {
			return nil, err
		}
		_, checked.UnitTests, err = c.UnitTests(ctx, []string{name})
		return checked.Plan, err
	}, Looking(compute.Nothing), monitor)
	if err != nil {
		return nil, err
	}
	checked.Problems, err = explore.Check(ctx, p.session, p.Plan)
	for _, step := range p.Steps {
		checked.Columns[step] = p.session.Columns(step)
	}
	return checked, err
}

// Save replaces the pipe's file all at once, unless something else has changed it.
func (w *Workspace) Save(d *Detached) error {
	path, err := filepath.EvalSymlinks(filepath.Join(w.Root, d.File))
	if err != nil {
		return err
	}
	scratch := w.Store.Scratch()
	if err := os.WriteFile(scratch, d.Content, 0o666); err != nil {
		return err
	}
	if current, err := os.ReadFile(path); err != nil {
		return err
	} else if !bytes.Equal(current, d.original) {
		return diag.Span{File: d.File}.Errorf(diag.File, "the file changed meanwhile, so it was left alone").Hintf("run the command again")
	}
	_, err = w.Store.Publish(scratch, path)
	return err
}
