package compute

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/duck"
	"penstock/internal/format/output"
	"penstock/internal/plan"
)

// maxMessages bounds what one `-- @message` adds to a log.
const maxMessages = 100

// Work is what one statement does. Every step that it needs and that is not at hand is fused into
// it, and computed once. The steps must have been bound.
type Work struct {
	// Hold lists the steps whose rows are to stay at hand, in memory.
	Hold []*plan.Step
	// ToFile writes the one held step straight to the file that Store will keep, which spares a copy
	// of a large result. A statement can write to only one database, so there cannot be two.
	ToFile bool
	// Limit, if set, is the most rows that are held of a step.
	Limit  int
	Checks []*plan.Check
	// Unscreened runs each check's own query, even if it has a screen.
	Unscreened bool
	Copies     []Copy
	// Label names the work for people. By default the pipes do.
	Label string
	// Executed, when set, is given the statement before it runs.
	Executed func(*plan.Fusion, diag.Text)
}

// Copy writes the rows of a step to a scratch file.
type Copy struct {
	Rows   *plan.Step
	Format output.Format
	Path   string
	// For is the step that notes about the format are given to.
	For *plan.Step
}

// Outcome is what a statement counted.
type Outcome struct {
	Rows     map[*plan.Step]int64
	Verdicts map[*plan.Check]Verdict
	// Suspect lists the checks that have no verdict yet, since their screens gave a row.
	Suspect []*plan.Check
}

// Execute runs the work's writes as one statement, so they either all happen or all fail. A failure
// of the SQL is a *diag.Diagnostic.
func (s *Session) Execute(ctx context.Context, work Work) (Outcome, error) {
	var apart []*plan.Check
	if !work.Unscreened {
		apart = slices.DeleteFunc(slices.Clone(work.Checks), func(check *plan.Check) bool { return !check.ScreensApart() })
		work.Checks = slices.DeleteFunc(slices.Clone(work.Checks), (*plan.Check).ScreensApart)
	}
	// These screens run while the statement is being planned, which takes one core.
	suspect := make(chan []*plan.Check, 1)
	go func() {
		suspect <- slices.DeleteFunc(slices.Clone(apart), func(check *plan.Check) bool { return s.clears(ctx, check) })
	}()
	outcome, err := s.execute(ctx, s.Fuse(), work)
	if outcome.Suspect = append(outcome.Suspect, <-suspect...); err != nil {
		return outcome, err
	}
	for _, check := range apart {
		if !slices.Contains(outcome.Suspect, check) {
			outcome.Verdicts[check] = Verdict{}
		}
	}
	for check, verdict := range outcome.Verdicts {
		s.store.Facts.Put(s.verdictKey(check), verdict)
	}
	return outcome, nil
}

func (s *Session) execute(ctx context.Context, fusion *plan.Fusion, work Work) (Outcome, error) {
	outcome := Outcome{Rows: map[*plan.Step]int64{}, Verdicts: map[*plan.Check]Verdict{}}
	var writes []plan.Write
	var file *draft
	var err error
	if work.ToFile {
		if file, err = s.startDraft(ctx, work.Hold[0], false, nil); err != nil {
			return outcome, err
		}
	}
	for _, step := range work.Hold {
		table, home := s.home(step, file)
		s.filled.Store(home, true)
		write := plan.Write{Step: step, Before: "INSERT INTO " + table + " ", Select: "SELECT * FROM " + fusion.Read(step)}
		if work.Limit > 0 {
			write.Select += fmt.Sprintf(" LIMIT %d", work.Limit)
		}
		writes = append(writes, write)
	}
	for _, c := range work.Copies {
		writes = append(writes, s.Write(fusion, c))
	}
	switch {
	case len(writes)+len(work.Checks) == 0:
	case len(writes) == 1 && len(work.Checks) == 0:
		err = s.run(ctx, fusion, fusion.Only(writes[0]), work, func(statement duck.Statement) (err error) {
			outcome.Rows[writes[0].Step], err = s.engine.Exec(ctx, statement)
			return err
		})
	default:
		tallies := s.tallies(fusion, writes, work)
		err = s.run(ctx, fusion, fusion.With(tallies.query(), writes...), work, func(statement duck.Statement) error {
			return s.engine.Query(ctx, statement, func(row []any) error { return tallies.scan(row, &outcome) })
		})
	}
	if err != nil {
		return outcome, err
	}
	for _, step := range work.Hold {
		st := s.states[step]
		table, home := s.home(step, file)
		st.located, st.home, st.draft, st.held = "FROM "+table, home, file, outcome.Rows[step]
	}
	return outcome, nil
}

// home is the table that holds a step's rows, and the object to drop to free it.
func (s *Session) home(step *plan.Step, file *draft) (table string, home duck.Object) {
	if file != nil {
		return file.Name + ".result", file.Object
	}
	return s.states[step].shape.Name, s.states[step].shape
}

// Write adds a copy's reading to the fusion, and returns the rest of it.
func (s *Session) Write(fusion *plan.Fusion, c Copy) plan.Write {
	return s.write(fusion.Read(c.Rows), c)
}

func (s *Session) write(table string, c Copy) plan.Write {
	query, notes := c.Format.Select(table, s.Columns(c.Rows))
	for _, note := range notes {
		s.noteOnce(c.For, true, note) // the statement may be redone node by node
	}
	before, after := c.Format.Copy(c.Path)
	return plan.Write{Step: c.Rows, Before: before, Select: query, After: after}
}

// Finish makes the final file of a format from its copies, given the number of rows in each.
func (s *Session) Finish(ctx context.Context, to io.Writer, copies []Copy, sheets []string, rows map[*plan.Step]int64) error {
	parts := make([]output.Part, len(copies))
	for i, c := range copies {
		parts[i] = output.Part{Name: sheets[i], Columns: s.Columns(c.Rows), Rows: rows[c.Rows], Path: c.Path}
	}
	notes, err := copies[0].Format.Finish(ctx, to, parts)
	for _, note := range notes {
		s.monitor.Note(copies[0].For, true, note)
	}
	return err
}

// Fuse starts a statement over what is at hand.
func (s *Session) Fuse() *plan.Fusion {
	return plan.Fuse(func(step *plan.Step) string { return s.states[step].located })
}

// FuseFromSources starts a statement that needs nothing but the source files.
func (s *Session) FuseFromSources() *plan.Fusion {
	return plan.Fuse(s.FileSQL)
}

// FileSQL is the SELECT that reads a bound source's own files. It is empty for any other step.
func (s *Session) FileSQL(step *plan.Step) string { return s.states[step].file }

func (s *Session) run(ctx context.Context, fusion *plan.Fusion, sql diag.Text, work Work, do func(duck.Statement) error) error {
	if work.Executed != nil {
		work.Executed(fusion, sql)
	}
	progress, end := s.monitor.Begin(cmp.Or(work.Label, s.label(fusion)))
	err := do(duck.Statement{SQL: sql.Value, Values: fusion.Values.Bound(), Progress: progress})
	end()
	for _, step := range fusion.Steps {
		if step.Source != nil && ctx.Err() == nil {
			if changed := step.Source.Verify(); changed != nil {
				return changed
			}
		}
	}
	if failure, ok := errors.AsType[*duck.Error](err); ok {
		if len(fusion.Steps) == 0 {
			return explainOwn(failure)
		}
		culprit := fusion.Steps[len(fusion.Steps)-1]
		if len(work.Copies) > 0 && s.states[culprit].located != "" {
			culprit = work.Copies[0].For
		}
		return explain(diag.Compute, sql, culprit.Place, failure)
	}
	return err
}

func (s *Session) label(fusion *plan.Fusion) string {
	pipes := map[string]bool{}
	for _, step := range fusion.Steps {
		if step.Pipe != "" {
			pipes[step.Pipe] = true
		}
	}
	switch names := slices.Sorted(maps.Keys(pipes)); {
	case len(names) == 0:
		return "computing"
	case len(names) > 2:
		return fmt.Sprintf("computing %s and %d more", names[0], len(names)-1)
	default:
		return "computing " + strings.Join(names, " and ")
	}
}
