package view

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/yamldoc"
)

// Fault is a problem with one of a view's settings: source, params, fields.N, filters.N, pivot, sort or chart.
type Fault struct {
	Setting string
	*diag.Diagnostic
}

func (f *Fault) Unwrap() error { return f.Diagnostic }

// blame is nil if there is no problem.
func blame(setting string, problem *diag.Diagnostic) error {
	if problem == nil {
		return nil
	}
	return &Fault{setting, problem}
}

func nth(list string, index int) string { return fmt.Sprintf("%s.%d", list, index) }

// rewordings turn what is said of a pipe into what is true of its view. The first that fits is used.
var rewordings = []struct {
	// from is the start of the setting at which the problem lies, and to the one at fault, if that is another.
	from, to, message, hint string
	pattern                 *regexp.Regexp
}{
	{from: "sort", pattern: missingColumn, message: "the result has no column $1 to sort by", hint: "sort by another column"},
	{pattern: missingColumn, message: "there is no column $1"},
	{pattern: regexp.MustCompile(`^no node, source or shared pipe is named (.*)`), to: "source", message: "no source or shared pipe is named $1"},
	{pattern: regexp.MustCompile(`^pipe .* (is a draft|is shared under).*`), to: "source", message: "$0"},
	{pattern: regexp.MustCompile(`^pipe .* needs a value for its param (.*)`), to: "params", message: "the param $1 needs a value", hint: "give it one"},
	{from: "params", pattern: regexp.MustCompile(`(?s)^the table function (.*) is not allowed`), message: `"$1" is not a shared pipe, so it takes no params`, hint: "remove them"},
	{
		from: "pivot", pattern: regexp.MustCompile(`^(.* more than .*), and a pivot (adds at most .*)`),
		message: "$1, and a pivot $2", hint: "add a filter, choose fewer values, or move a column from Columns to Rows",
	},
	{
		from: "pivot", pattern: regexp.MustCompile(`^the input has no rows.*`),
		message: "no rows are left, so the pivot has no columns", hint: "loosen the filters, or choose a column for Rows",
	},
	{from: "fields", pattern: regexp.MustCompile(`^(.* works on many rows), and.*`), message: "$1, and a field on one", hint: "use the pivot, or turn the view into a pipe"},
}

var (
	missingColumn = regexp.MustCompile(`^column (".*") is not in the input of .*`)
	// ofPipes is a hint that only the author of a pipe could follow, unless it merely offers names.
	ofPipes     = regexp.MustCompile("\\bnode\\b|\\bFROM\\b|`params:`")
	offersNames = regexp.MustCompile(`^(did you mean|choose from) `)
)

// Explain traces a problem in the pipe's text to the setting behind it, and words it for someone who has not seen that text.
func (p Pipe) Explain(d *diag.Diagnostic) *Fault {
	fault := &Fault{p.settingAt(d.Span), &diag.Diagnostic{Code: d.Code, Message: d.Message, Hint: d.Hint}}
	if ofPipes.MatchString(d.Hint) && !offersNames.MatchString(d.Hint) {
		fault.Hint = ""
	}
	for _, r := range rewordings {
		if !strings.HasPrefix(fault.Setting, r.from) || !r.pattern.MatchString(d.Message) {
			continue
		}
		fault.Message = r.pattern.ReplaceAllString(d.Message, r.message)
		fault.Setting, fault.Hint = cmp.Or(r.to, fault.Setting), cmp.Or(r.hint, fault.Hint)
		break
	}
	return fault
}

// settingAt blames the source for a place that no setting made.
func (p Pipe) settingAt(span diag.Span) string {
	file := yamldoc.Edit("", []byte(p.Text))
	root, _ := file.Tree()
	start, end := file.Bounds(span)
	for i, s := range p.steps {
		body := root.Get("nodes").Items[i].Items[0]
		if first, last := file.Lines(body); span.Line < first || span.Line > last {
			continue
		}
		switch settings := body.Get(s.kind); {
		case body.Get("from") != nil && body.Get("from").Covers(start):
			return "source"
		case s.kind == "compute":
			at := slices.IndexFunc(settings.Get("columns").Items, func(field *yamldoc.Tree) bool { return field.Covers(start) })
			return s.blamed[max(at, 0)]
		case s.kind == "filter":
			_, to := file.Within(settings, start, end)
			return s.blamed[strings.Count(settings.Text[:to], "\n")]
		}
		return s.blamed[0]
	}
	return "source"
}
