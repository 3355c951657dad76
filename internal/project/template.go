package project

import (
	"io/fs"
	"slices"
	"strings"
	"time"

	"penstock/internal/diag"
	"penstock/internal/spec"
	"penstock/internal/yamldoc"
)

// Exposed is an output of a template.
type Exposed struct {
	Name diag.Text
	// From is a node of the template, or an output of one such as checked.rejects.
	From diag.Text
}

// Input finds one of a template's inputs, and returns its name as declared.
func (p *Pipe) Input(name string) (string, bool) {
	i := slices.IndexFunc(p.Inputs, func(input diag.Text) bool { return strings.EqualFold(input.Value, name) })
	if i < 0 {
		return "", false
	}
	return p.Inputs[i].Value, true
}

func loadTemplate(files fs.FS, file string, zone *time.Location) *Pipe {
	return load(files, file, TemplateShape, zone, func(template *Pipe, r *yamldoc.Reader, fields yamldoc.Fields) {
		template.Template = true
		for _, name := range r.Texts(fields["inputs"]) {
			checkName(r, name, "an input")
			_, isParam := Find(template.Params, name.Value)
			if _, twice := template.Input(name.Value); twice || isParam || template.Node(name.Value) >= 0 {
				r.Errorf(name, "the name %q is taken by another input, a param or a node", name.Value)
			}
			template.Inputs = append(template.Inputs, name)
		}
		for _, output := range (&spec.Reader{Reader: r}).Read(TemplateShape.Field("outputs"), fields["outputs"]).Items {
			template.expose(r, Exposed{Name: output.Key, From: output.Text})
		}
	})
}

func (p *Pipe) expose(r *yamldoc.Reader, output Exposed) {
	name := output.Name.Value
	switch {
	case strings.Contains(name, "."):
		r.Errorf(output.Name, "an output's name cannot hold a dot").Hintf("name it, as in `outputs: {kept: checked, rejects: checked.rejects}`")
	case slices.ContainsFunc(p.Outputs, func(other Exposed) bool { return strings.EqualFold(other.Name.Value, name) }):
		r.Errorf(output.Name, "two outputs are named %q", name)
	case p.Node(name) >= 0 && !strings.EqualFold(name, output.From.Value):
		r.Errorf(output.Name, "output %q has the name of another node", name).Hintf("rename one of them")
	}
	p.Outputs = append(p.Outputs, output)
}

func (p *Project) addTemplate(template *Pipe) {
	p.Templates = append(p.Templates, template)
	if other := p.Template(template.Name); other != nil {
		clash(diag.Span{File: template.File}, template.Name, other.File, &template.Problems, &other.Problems)
		return
	}
	p.templates[strings.ToLower(template.Name)] = template
}

// Template finds a template by the name of its file.
func (p *Project) Template(name string) *Pipe { return p.templates[strings.ToLower(name)] }
