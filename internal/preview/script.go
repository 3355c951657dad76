package preview

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"penstock/internal/compute"
	"penstock/internal/plan"
	"penstock/internal/quote"
	"penstock/internal/secret"
	"penstock/internal/sqlast"
)

// Section is a statement of a pipe's script. The sections in order run in a DuckDB shell.
type Section struct {
	// Box is empty for a statement that belongs to none.
	Box string `json:"box,omitempty"`
	SQL string `json:"sql"`
}

// script makes a view of each step, from the very SQL that a run fuses, so that each can be dug into.
func script(session *compute.Session, p *plan.Plan, canvas *plan.Canvas, timezone string, secrets secret.Set) []Section {
	boxes := map[*plan.Step]string{}
	for _, box := range canvas.Boxes {
		boxes[box.Step] = box.ID
	}
	sections := []Section{{SQL: "SET TimeZone = " + quote.Text(timezone) + ";"}}
	for _, step := range p.Steps {
		if step.Node != "" || step.Source != nil {
			sections = append(sections, Section{Box: boxes[step], SQL: statement(session, step, secrets)})
		}
	}
	var all strings.Builder
	for _, section := range sections {
		all.WriteString(section.SQL + "\n")
	}
	if macros := sqlast.StateMacros(all.String()); macros != "" {
		sections = slices.Insert(sections, 1, Section{SQL: strings.TrimSpace(macros)})
	}
	if output := canvas.Box(canvas.Output); output != nil && session.Columns(output.Step) != nil {
		sections = append(sections, Section{SQL: "FROM " + output.Step.Rows().Table + ";"})
	}
	return sections
}

func statement(session *compute.Session, step *plan.Step, secrets secret.Set) string {
	switch {
	case session.Columns(step) == nil:
		return fmt.Sprintf("-- %s cannot be compiled yet.", strconv.Quote(step.Name))
	case step.To != nil:
		return fmt.Sprintf("-- %s keeps the rows of %s in the table %s.", strconv.Quote(step.Name), strconv.Quote(step.Rows().Name), strconv.Quote(step.To.Name))
	case step.Export != nil:
		// Run by hand, a COPY would replace the file without its tests.
		return fmt.Sprintf("-- %s writes the rows of %s to %s.", strconv.Quote(step.Name), strconv.Quote(step.Rows().Name), strconv.Quote(step.Export.Shown))
	}
	kind, sql := "VIEW", session.FileSQL(step)
	if step.Source == nil {
		sql = secrets.Bindings(step.Values).Inline(step.SQL.Value)
	}
	if step.Pinned() {
		kind = "TABLE" // its readers must all see one answer
	}
	return fmt.Sprintf("CREATE OR REPLACE TEMP %s %s AS (\n%s\n);", kind, step.Table, strings.TrimSpace(sql))
}
