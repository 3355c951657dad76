package server

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"penstock/internal/diag"
	"penstock/internal/digest"
	"penstock/internal/node"
	"penstock/internal/plan"
	"penstock/internal/preview"
	"penstock/internal/project"
	"penstock/internal/spec"
	"penstock/internal/workspace"
)

// Project is what the folder defines.
type Project struct {
	ID           string       `json:"id" doc:"Tells this folder from others that were served at the same address."`
	Name         string       `json:"name"`
	Environment  string       `json:"environment" doc:"The one to start in."`
	Environments []string     `json:"environments"`
	Pipes        []Definition `json:"pipes"`
	Templates    []Definition `json:"templates"`
	Sources      []Source     `json:"sources"`
	Tables       []Table      `json:"tables"`
	Problems     diag.List    `json:"problems" doc:"Those of penstock.yaml, which stop everything."`
}

// Definition is a pipe or a template.
type Definition struct {
	Name        string   `json:"name"`
	File        string   `json:"file"`
	Description string   `json:"description"`
	Nodes       int      `json:"nodes"`
	SharedAs    []string `json:"shared_as,omitempty"`
	Published   string   `json:"published,omitempty" doc:"The name of its endpoint."`
	To          string   `json:"to,omitempty" doc:"The table that it is materialized into."`
	Inputs      []string `json:"inputs,omitempty"`
	Params      []string `json:"params,omitempty"`
}

// Source is a table that files give.
type Source struct {
	Name       string `json:"name"`
	Location   string `json:"location" doc:"Empty for a URL, which may hold a secret."`
	Definition string `json:"definition"`
	Sample     string `json:"sample,omitempty"`
}

// Table is one that Penstock keeps.
type Table struct {
	Name        string `json:"name"`
	Definition  string `json:"definition"`
	Description string `json:"description"`
	Declared    bool   `json:"declared,omitempty" doc:"A file in tables/ gives its columns, so it takes events."`
	Of          string `json:"of,omitempty" doc:"The table whose quarantine it is."`
}

// Specs describe what may be written, for the forms.
type Specs struct {
	Kinds    []string    `json:"kinds"`
	Node     *spec.Field `json:"node"`
	Pipe     *spec.Field `json:"pipe"`
	Template *spec.Field `json:"template"`
}

// Inspection asks how a source is read.
type Inspection struct {
	Environment string `json:"environment,omitempty"`
	Source      string `json:"source"`
}

type inEnvironment struct {
	Environment string `query:"environment"`
}

func (s *Server) projectRoutes(api huma.API) {
	route(api, "GET /api/project", "get-project", "List the definitions", func(context.Context, *struct{}) (Project, error) {
		return s.project()
	})
	route(api, "GET /api/overview", "get-overview", "Tell what each pipe reads and writes, and how it stands",
		func(ctx context.Context, in *inEnvironment) (preview.Overview, error) {
			return s.previews.Overview(ctx, in.Environment)
		})
	route(api, "GET /api/specs", "get-specs", "Describe the settings of pipes and nodes", func(context.Context, *struct{}) (Specs, error) {
		return Specs{Kinds: node.Shape.OneOf, Node: node.Shape, Pipe: project.PipeShape, Template: project.TemplateShape}, nil
	})
	route(api, "GET /api/functions", "list-functions", "List the functions of SQL", func(ctx context.Context, _ *struct{}) (all []workspace.Function, err error) {
		err = s.previews.Use(ctx, nil, func(w *workspace.Workspace) (err error) {
			all, err = w.Functions(ctx)
			return err
		})
		return all, err
	})
	route(api, "POST /api/inspect", "inspect-source", "Tell how a source is read", func(ctx context.Context, in *struct{ Body Inspection }) (workspace.Reading, error) {
		return s.previews.Inspect(ctx, plan.Request{Environment: in.Body.Environment}, in.Body.Source)
	})
}

func (s *Server) project() (Project, error) {
	listed := Project{ID: digest.Of(s.config.Root), Environments: []string{}, Pipes: []Definition{}, Templates: []Definition{}, Sources: []Source{}, Tables: []Table{}, Problems: diag.List{}}
	p, err := workspace.Drafts{}.Load(s.config.Root)
	if err != nil {
		listed.Problems = diag.In(err)
		return listed, nil // the editor shows these, and lets the user mend them
	}
	listed.Name, listed.Environment = p.Name, cmp.Or(s.config.Environment, p.Environments[0].Name)
	listed.Pipes, listed.Templates = definitions(p.Pipes), definitions(p.Templates)
	for _, environment := range p.Environments {
		listed.Environments = append(listed.Environments, environment.Name)
	}
	for _, source := range p.Sources {
		shown := Source{Name: source.Name, Definition: source.Definition}
		if !source.Remote {
			shown.Location = diag.Masked(source.Location.Value) // a URL may have been given as the file
		}
		if source.Sample.Partial() {
			shown.Sample = source.Sample.String()
		}
		listed.Sources = append(listed.Sources, shown)
	}
	for _, kept := range p.Tables {
		shown := Table{Name: kept.Name, Definition: kept.Definition, Description: kept.Description, Declared: len(kept.Columns) > 0}
		if kept.Of != nil {
			shown.Of = kept.Of.Name
		}
		listed.Tables = append(listed.Tables, shown)
	}
	return listed, nil
}

func definitions(pipes []*project.Pipe) []Definition {
	values := func(texts []diag.Text) (all []string) {
		for _, text := range texts {
			all = append(all, text.Value)
		}
		return all
	}
	listed := make([]Definition, len(pipes))
	for i, pipe := range pipes {
		listed[i] = Definition{Name: pipe.Name, File: pipe.File, Description: pipe.Description, Nodes: len(pipe.Nodes),
			SharedAs: slices.CompactFunc(values(pipe.Aliases), strings.EqualFold), Published: pipe.Published.Value,
			Inputs: values(pipe.Inputs), Params: project.Names(pipe.Params)}
		if pipe.To != nil {
			listed[i].To = pipe.To.Table.Value
		}
	}
	return listed
}
