package jinja

import (
	"strings"

	"penstock/internal/diag"
	"penstock/internal/value"
)

// Path expands a file's path. Only fixed values may appear in it, and they appear as text.
func Path(source diag.Text, fixed map[string]value.Value) (diag.Text, *diag.Diagnostic) {
	var path pathSink
	problem := expand(source, Scope{Fixed: fixed}, &path)
	if problem != nil && strings.Contains(problem.Hint, "`params:`") {
		problem.Hintf("a path may use var.NAME and run.date, but no param")
	}
	return source.Becomes(path.String()), problem
}

type pathSink struct{ strings.Builder }

func (p *pathSink) text(t diag.Text) { p.WriteString(t.Value) }

func (p *pathSink) value(at tag, v value.Value) *diag.Diagnostic {
	if v.List || v.Null {
		return at.Errorf(diag.Template, "%s must be one value in a path, but is %s", at.Value, v)
	}
	p.WriteString(v.String())
	return nil
}

func (p *pathSink) name(at tag, _ string) *diag.Diagnostic {
	return at.Errorf(diag.Template, "a path takes values, not SQL names")
}
