package preview

import (
	"context"
	"io/fs"
	"maps"
	"slices"

	"penstock/internal/diag"
	"penstock/internal/edit"
	"penstock/internal/plan"
	"penstock/internal/project"
	"penstock/internal/workspace"
)

// Draft is a definition as the canvas draws it. Making one reads no source.
type Draft struct {
	File string `json:"file"`
	Text string `json:"text"`
	// Outline is nil if the text is not YAML.
	Outline   *edit.Outline `json:"outline,omitempty"`
	Boxes     []plan.Box    `json:"boxes"`
	Output    string        `json:"output"`
	Templates []string      `json:"templates,omitempty" doc:"The files of those that the pipe uses."`
	Params    []Param       `json:"params,omitempty" doc:"The pipe's, also in an opened component."`
	Edited    string        `json:"edited,omitempty" doc:"The node that the last edit made or changed."`
	Notes     []string      `json:"notes,omitempty" doc:"Of what detaching did."`
}

// Param is one that a preview or a run may be given.
type Param struct {
	Name string `json:"name"`
	// Default is nil if a value is required.
	Default *string `json:"default,omitempty"`
}

// Draft applies edits, of which there may be none, to what is open.
func (s *Service) Draft(ctx context.Context, subject Subject, file string, edits []edit.Edit) (draft Draft, err error) {
	drafts := workspace.Drafts{}
	maps.Copy(drafts, subject.Drafts)
	if _, given := drafts[file]; !given && len(edits) > 0 {
		return draft, diag.Usagef("the edits are for %q, whose text is not among the drafts", file)
	}
	for _, e := range edits {
		if e.Op == edit.Detach {
			if draft.Notes, err = s.detach(ctx, subject, drafts, e.Node); err != nil {
				return draft, err
			}
			continue
		}
		edited, err := edit.Apply(ctx, file, drafts[file], e, s.tracer(subject, file))
		if err != nil {
			return draft, err
		}
		if e.Op == edit.Offer && e.Name != "" {
			if err := s.checkOffer(drafts, file, edited.Text); err != nil {
				return draft, err
			}
		}
		drafts[file], draft.Edited = edited.Text, edited.Node
	}
	err = s.drafts.Use(ctx, drafts, func(w *workspace.Workspace) error {
		compiler, err := w.Compiler(subject.request(true))
		if err != nil {
			return err
		}
		canvas, err := compiler.Canvas(ctx, subject.Pipe, subject.Within)
		if canvas == nil {
			return err
		}
		// A wrong param leaves the graph whole, and the check reports it.
		draft.File, draft.Boxes, draft.Output = canvas.Definition.File, append([]plan.Box{}, canvas.Boxes...), canvas.Output
		draft.Templates, draft.Params = canvas.Templates, paramsOf(w.Project.Pipe(subject.Pipe))
		draft.Text, draft.Outline = outline(w, draft.File)
		return ctx.Err()
	})
	return draft, err
}

// detach changes the pipe's text among the drafts.
func (s *Service) detach(ctx context.Context, subject Subject, drafts workspace.Drafts, node string) (notes []string, err error) {
	err = s.drafts.Use(ctx, drafts, func(w *workspace.Workspace) error {
		detached, err := w.Detach(ctx, plan.Request{Environment: subject.Environment, Params: subject.Params}, subject.Pipe+"."+node, &watcher{})
		if err == nil {
			drafts[detached.File], notes = string(detached.Content), slices.Concat(detached.Warnings, detached.Notes)
		}
		return err
	})
	return notes, err
}

func paramsOf(pipe *project.Pipe) []Param {
	params := make([]Param, len(pipe.Params))
	for i, declared := range pipe.Params {
		if params[i].Name = declared.Name.Value; declared.Default != nil {
			params[i].Default = new(declared.Default.String())
		}
	}
	return params
}

// outline leaves a file that cannot be read to the check.
func outline(w *workspace.Workspace, file string) (string, *edit.Outline) {
	text, _ := fs.ReadFile(w.Files, file)
	outline, _ := edit.Read(file, string(text))
	return string(text), outline
}

func (s *Service) tracer(subject Subject, file string) edit.Tracer {
	return func(ctx context.Context, text string) (traced plan.Traced, err error) {
		drafts := workspace.Drafts{}
		maps.Copy(drafts, subject.Drafts)
		drafts[file] = text
		err = s.drafts.Use(ctx, drafts, func(w *workspace.Workspace) error {
			definition := w.Project.DefinedIn(file)
			if definition == nil {
				return diag.Usagef("%s is not a pipe or a template", file)
			}
			compiler, err := w.Compiler(Subject{Environment: subject.Environment}.request(true))
			if err == nil {
				traced, err = compiler.Reads(ctx, definition)
			}
			return err
		})
		return traced, err
	}
}
