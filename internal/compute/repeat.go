package compute

import (
	"context"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/jinja"
	"penstock/internal/plan"
	"penstock/internal/quote"
)

// FileParameter takes the path that a repeatable statement writes to. A value's name ends in a hash, so it is none of theirs.
const FileParameter = "scratch_file"

// Repeatable is a statement that changes nothing in the engine, so any number of callers may run it at
// once, for as long as its session lasts.
type Repeatable struct {
	SQL    string
	Values jinja.Bindings

	tallies tallies
}

// Repeatable fuses checks with a copy, which may be nil, so that they see the same rows. All must have been bound.
func (s *Session) Repeatable(checks []*plan.Check, c *Copy) *Repeatable {
	fusion := s.Fuse()
	var writes []plan.Write
	if c != nil {
		write := s.Write(fusion, *c)
		write.After = strings.Replace(write.After, quote.Text(c.Path), "($"+FileParameter+")", 1)
		writes = append(writes, write)
	}
	r := &Repeatable{}
	var sql diag.Text
	if len(checks) == 0 {
		sql = fusion.Only(writes[0])
	} else {
		r.tallies = s.tallies(fusion, writes, Work{Checks: checks, Unscreened: true})
		sql = fusion.With(r.tallies.query(), writes...)
	}
	r.SQL, r.Values = sql.Value, fusion.Values
	return r
}

// Scan takes in a row that the statement gave, for a copy of these rows.
func (r *Repeatable) Scan(row []any, copied *plan.Step, into *Outcome) error {
	if r.tallies == nil {
		into.Rows[copied] = row[0].(int64)
		return nil
	}
	return r.tallies.scan(row, into)
}

// ReadCopy has a bound source of any format read from its stored copy, and reports whether there is one.
func (s *Session) ReadCopy(ctx context.Context, step *plan.Step) bool {
	if st := s.states[step]; !step.Parsed {
		path, stored := s.store.Results.Hold(st.key)
		step.Parsed = stored && s.attach(ctx, st, path) == nil
	}
	return step.Parsed
}

// ConfirmAsRead is Confirm for rows that are about to be read: the draws that the check sees stay at hand.
func (s *Session) ConfirmAsRead(ctx context.Context, check *plan.Check) (Verdict, error) {
	for _, step := range s.uncomputed(ctx, check.Query) {
		if step.Pinned() && step != check.Query {
			if err := s.hold(ctx, step); err != nil {
				return Verdict{}, err
			}
		}
	}
	return s.Confirm(ctx, check)
}

// Located is the SELECT by which statements read a step that is at hand.
func (s *Session) Located(step *plan.Step) string { return s.states[step].located }
