// Package schema derives the JSON Schemas of a project's files, and the reference of the node
// kinds, from the specs that validate them.
package schema

import (
	"slices"

	"penstock/internal/node"
	"penstock/internal/project"
	"penstock/internal/source"
	"penstock/internal/spec"
)

const draft = "http://json-schema.org/draft-07/schema#"

// File is a kind of definition file.
type File struct {
	Name string
	// Pattern matches such files within a project.
	Pattern string
	shape   *spec.Field
}

// Files lists the kinds of definition file.
func Files() []File {
	return []File{
		{"project", project.File, project.SettingsShape},
		{"source", "sources/**/*.yaml", project.SourceShape(source.Formats())},
		{"table", "tables/**/*.yaml", project.TableShape},
		{"pipe", "pipes/**/*.yaml", withNodes(project.PipeShape)},
		{"template", "templates/**/*.yaml", withNodes(project.TemplateShape)},
	}
}

// withNodes fills in the parts that package project leaves to package node.
func withNodes(shape *spec.Field) *spec.Field {
	filled := spec.RecordOf(slices.Clone(shape.Fields)...)
	body := node.Shape.Needed()
	filled.Field("nodes").Of = &spec.Field{Type: spec.Map, Required: true, Of: &body, Doc: "A node: its name, with its settings below it."}
	filled.Field("unit_tests").Of = node.UnitTestShape
	return filled
}

// Schema describes one kind of file.
func (f File) Schema() spec.Schema {
	shape := f.shape.Needed()
	schema := shape.Schema()
	schema["$schema"], schema["title"] = draft, "Penstock "+f.Name
	return schema
}

// Any describes any definition file, and holds each kind under `definitions`.
func Any() spec.Schema {
	definitions, choices := spec.Schema{}, []spec.Schema{}
	for _, file := range Files() {
		schema := file.Schema()
		delete(schema, "$schema")
		definitions[file.Name], choices = schema, append(choices, spec.Schema{"$ref": "#/definitions/" + file.Name})
	}
	return spec.Schema{"$schema": draft, "title": "Penstock definition", "anyOf": choices, "definitions": definitions}
}
