package compute

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/duck"
	"penstock/internal/plan"
	"penstock/internal/source"
	"penstock/internal/sqlast"
	"penstock/internal/sqltext"
	"penstock/internal/tabular"
)

// explain places the engine's error in the user's own text, or at fallback.
func explain(code diag.Code, statement, fallback diag.Text, failure *duck.Error) *diag.Diagnostic {
	at := fallback
	if pointed := sqlast.At(statement, failure.Start, failure.Length); failure.Start >= 0 && pointed.Span().File != "" {
		at = pointed
	}
	const hintLines = 4
	lines := strings.Split(strings.TrimSpace(failure.Message), "\n")
	problem := at.Errorf(code, "%s", lines[0])
	if strings.HasPrefix(failure.Type, "Out of Memory") {
		return problem.Hintf("this step cannot spill enough to disk; raise `settings: {memory_limit: …}` in penstock.yaml")
	}
	var hint []string
	for _, line := range lines[1:] {
		if strings.Contains(line, "Candidate functions") || len(hint) == hintLines {
			break
		}
		if line = strings.TrimSpace(line); line != "" {
			hint = append(hint, line)
		}
	}
	return problem.Hintf("%s", strings.Join(hint, "\n"))
}

var missingColumn = regexp.MustCompile(`does not have a column named "(.+)"|Column "(.+)" (?:does not exist on \w+ side|in \w+ list not found)|Referenced column "?(.+?)"? (?:was )?not found`)

// missingIn names the column that the engine did not find, if that is what its message says.
func missingIn(message string) string {
	if match := missingColumn.FindStringSubmatch(message); match != nil {
		return match[1] + match[2] + match[3]
	}
	return ""
}

// explainBind explains the failure of a statement that holds sql.
func (s *Session) explainBind(ctx context.Context, step *plan.Step, statement, sql diag.Text, err error) error {
	failure, ok := errors.AsType[*duck.Error](err)
	if !ok {
		return err
	}
	problem := explain(diag.Bind, statement, sql, failure)
	if step.Making != nil && strings.Contains(problem.Message, "must appear in the GROUP BY clause") {
		problem.Message, _, _ = strings.Cut(problem.Message, " must appear")
		problem.Message += " has many values in a group"
		return problem.Hintf("list it under `by`, or put it inside an aggregate such as sum or max")
	}
	name := missingIn(problem.Message)
	if name == "" {
		return problem
	}
	if failure.Start < 0 {
		problem.Span = firstMention(sql, name).Span()
	}
	inputs := step.Inputs
	if step.Making != nil && len(inputs) > 0 {
		inputs = inputs[:1] // an expression sees no other
	}
	// If an input has it, the query lost it or looks in the wrong table, and DuckDB says which.
	if len(inputs) == 0 || slices.ContainsFunc(inputs, func(input *plan.Step) bool { return tabular.Has(s.Columns(input), name) }) {
		return problem
	}
	return s.missing(ctx, step, problem, name, inputs)
}

// missing words a problem as that of a column which none of these inputs has.
func (s *Session) missing(ctx context.Context, step *plan.Step, problem *diag.Diagnostic, name string, inputs []*plan.Step) *diag.Diagnostic {
	problem.Message = fmt.Sprintf("column %q is not in the input of %s", name, describeStep(step))
	if name == source.FileColumn {
		return problem.Hintf("only the node that reads a pattern can name it; there, write SELECT *, %s or compute a column from it", name)
	}
	if dropper := s.dropperOf(ctx, inputs, name, map[*plan.Step]bool{}); dropper != nil && dropper.Place.Span().File == problem.File {
		return problem.Hintf("node %q (line %d) drops it", dropper.Node, dropper.Place.Span().Line)
	} else if dropper != nil {
		return problem.Hintf("node %q (%s, line %d) drops it", dropper.Node, dropper.Place.Span().File, dropper.Place.Span().Line)
	}
	var available []string
	for _, input := range inputs {
		for _, column := range s.Columns(input) {
			if !slices.Contains(available, column.Name) {
				available = append(available, column.Name)
			}
		}
	}
	return problem.Suggest(name, available)
}

func firstMention(sql diag.Text, name string) diag.Text {
	for _, token := range sqltext.Code(sql.Value) {
		if token.Kind != sqltext.String && strings.EqualFold(token.Name(), name) {
			return sql.Slice(token.Start, token.End)
		}
	}
	return sql
}

// dropperOf finds the nearest of these steps, or of those above, that reads the column and does not pass it on.
func (s *Session) dropperOf(ctx context.Context, inputs []*plan.Step, column string, seen map[*plan.Step]bool) *plan.Step {
	for _, input := range inputs {
		// Binding what lies above a stored step could mean computing a pivot's input.
		if seen[input] || (input.Wave > 0 && s.states[input].located != "") {
			continue
		}
		seen[input] = true
		for _, above := range input.Inputs {
			// A stored input was bound without its own inputs.
			if sound, _ := s.Bind(ctx, above); sound && tabular.Has(s.states[above].columns, column) {
				return input
			}
		}
		if dropper := s.dropperOf(ctx, input.Inputs, column, seen); dropper != nil {
			return dropper
		}
	}
	return nil
}

func describeStep(step *plan.Step) string {
	switch {
	case step.Node == "":
		return step.Name
	case !strings.HasSuffix(step.Name, "."+step.Node):
		return fmt.Sprintf("a test of node %q", step.Node)
	}
	return fmt.Sprintf("node %q", step.Node)
}
