package jinja

import (
	"net/url"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/value"
)

// Path expands a file's path. Only fixed values may appear in it, and they appear as text.
func Path(source diag.Text, fixed map[string]value.Value) (diag.Text, *diag.Diagnostic) {
	return expandLocation(source, fixed, &pathSink{})
}

// URL is Path with each value escaped, except one at the very start, which gives the server.
func URL(source diag.Text, fixed map[string]value.Value) (diag.Text, *diag.Diagnostic) {
	return expandLocation(source, fixed, &pathSink{escape: true})
}

func expandLocation(source diag.Text, fixed map[string]value.Value, path *pathSink) (diag.Text, *diag.Diagnostic) {
	problem := expand(source, Scope{Fixed: fixed}, path)
	if problem != nil && strings.Contains(problem.Hint, "`params:`") {
		problem.Hintf("a path or a URL may use var.NAME and run.date, but no param")
	}
	return source.Becomes(path.String()), problem
}

type pathSink struct {
	strings.Builder
	escape bool
}

func (p *pathSink) text(t diag.Text) { p.WriteString(t.Value) }

func (p *pathSink) value(at tag, v value.Value) *diag.Diagnostic {
	if v.List || v.Null {
		return at.Errorf(diag.Template, "%s must be one value here, but is %s", at.Value, v)
	}
	if p.escape && p.Len() > 0 {
		p.WriteString(strings.ReplaceAll(url.QueryEscape(v.String()), "+", "%20"))
	} else {
		p.WriteString(v.String())
	}
	return nil
}

func (p *pathSink) name(at tag, _ ...string) *diag.Diagnostic {
	return at.Errorf(diag.Template, "a path takes values, not SQL names")
}
