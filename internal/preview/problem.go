package preview

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/edit"
	"penstock/internal/plan"
	"penstock/internal/view"
	"penstock/internal/workspace"
)

// Problem is a diagnostic with its place on the canvas and in the form.
type Problem struct {
	diag.Diagnostic
	// Box is empty for a problem of the whole pipe.
	Box string `json:"box,omitempty"`
	// Place is nil for a problem in another file.
	Place *edit.Place `json:"place,omitempty"`
	// Setting is the part of a view that is at fault: source, params, fields.N, filters.N, pivot or sort.
	Setting string `json:"setting,omitempty"`
}

// placer places problems on a canvas. The zero placer leaves them as they are.
type placer struct {
	canvas  *plan.Canvas
	outline *edit.Outline
}

func newPlacer(w *workspace.Workspace, canvas *plan.Canvas) placer {
	_, outline := outline(w, canvas.Definition.File)
	return placer{canvas, outline}
}

func (p placer) place(problems diag.List) []Problem {
	placed := []Problem{}
	for _, d := range problems.Sorted() {
		if problem := p.placeOne(d); !p.onlyUnset(problem) {
			placed = append(placed, problem)
		}
	}
	return placed
}

func (p placer) placeOne(d *diag.Diagnostic) Problem {
	problem := Problem{Diagnostic: *d}
	if p.outline != nil && d.File == p.canvas.Definition.File && d.Line > 0 {
		place := p.outline.Locate(d.Span)
		problem.Place, problem.Box = &place, place.Node
		p.pointAtMissingKey(problem)
	} else if p.canvas != nil {
		problem.Box = p.boxOf(d)
	}
	return problem
}

var missingKey = regexp.MustCompile(`^"(\w+)" is required`)

// pointAtMissingKey moves a problem to the empty field. In the text it can stand only at the record, or at its first key.
func (p placer) pointAtMissingKey(problem Problem) {
	match, node := missingKey.FindStringSubmatch(problem.Message), p.node(problem.Box)
	if match == nil || node == nil || slices.Contains(problem.Place.Path[max(len(problem.Place.Path)-1, 0):], match[1]) {
		return
	}
	path := problem.Place.Path
	if len(path) > 0 && node.Body.At(path).Shape != edit.Map {
		path = path[:len(path)-1]
	}
	*problem.Place = edit.Place{Node: node.Name, Path: append(slices.Clip(path), match[1])}
}

// boxOf finds the node that a problem inside a template belongs to, or the table that it lies above.
func (p placer) boxOf(problem *diag.Diagnostic) string {
	for _, box := range p.canvas.Boxes {
		if problem.Node == box.Step.Name || (box.Role == plan.NodeRole && strings.HasPrefix(problem.Node, box.Step.Name+".")) {
			return box.ID
		}
	}
	for _, box := range p.canvas.Boxes {
		isAbove := func(step *plan.Step) bool {
			return step.Name == problem.Node || slices.Contains(step.Problems, problem)
		}
		if box.Role != plan.NodeRole && box.Of == "" && slices.ContainsFunc(plan.Closure(box.Step), isAbove) {
			return box.ID
		}
	}
	return ""
}

// onlyUnset reports whether a problem says no more than that nothing has been filled in yet.
func (p placer) onlyUnset(problem Problem) bool {
	if problem.Place == nil {
		return false
	} else if problem.Box == "" {
		return len(p.outline.Nodes) == 0 && strings.Contains(problem.Message, "at least one node")
	}
	node, path := p.node(problem.Box), problem.Place.Path
	if node == nil || len(node.Unset) == 0 || (problem.Code != diag.YAML && node.Kind != "sql") {
		return false
	}
	return len(path) == 0 || (path[0] == node.Kind && (len(path) == 1 || slices.Contains(node.Unset, path[1])))
}

func (p placer) node(name string) *edit.Node {
	if p.outline == nil {
		return nil
	}
	if i := slices.IndexFunc(p.outline.Nodes, func(node edit.Node) bool { return node.Name == name }); i >= 0 {
		return &p.outline.Nodes[i]
	}
	return nil
}

// asProblems turns an error that is the project's fault into an answer.
func (p placer) asProblems(err error) ([]Problem, error) {
	if fault, ok := errors.AsType[*view.Fault](err); ok {
		return []Problem{{Diagnostic: *fault.Diagnostic, Setting: fault.Setting}}, nil
	}
	if problems := diag.In(err); problems != nil || err == nil {
		return p.place(problems), nil
	}
	return nil, err
}
