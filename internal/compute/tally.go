package compute

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/plan"
	"penstock/internal/tabular"
)

// tally is one row of a statement's answer: a count of some rows, and of those among them that fail
// each row test. All of a node's row tests thus take one scan.
type tally struct {
	from     string
	step     *plan.Step  // set if the count is that of a node's rows
	check    *plan.Check // set if it is that of a test's failures
	screen   bool        // the count is of that test's screen instead
	rowTests []*plan.Check
	messages string // an expression that lists the messages
}

type tallies []*tally

func (s *Session) tallies(fusion *plan.Fusion, writes []plan.Write, work Work) tallies {
	var all tallies
	for _, check := range work.Checks {
		if len(check.Screens) > 0 && !work.Unscreened {
			all = append(all, &tally{from: fusion.Read(check.Fused()), check: check, screen: true})
			continue
		}
		if check.Scan == nil {
			all = append(all, s.checkTally(fusion, check))
			continue
		}
		i := slices.IndexFunc(all, func(t *tally) bool { return t.from == check.Scan.From })
		if i < 0 {
			rows := check.Query.Inputs[0]
			fusion.Read(rows)
			i, all = len(all), append(all, &tally{from: check.Scan.From, step: rows})
		}
		all[i].rowTests = append(all[i].rowTests, check)
		maps.Copy(fusion.Values, check.Query.Values)
	}
	for _, write := range writes {
		if rows := write.Step; !slices.ContainsFunc(all, func(t *tally) bool { return t.step == rows }) {
			all = append(all, &tally{from: fusion.Read(rows), step: rows})
		}
	}
	return all
}

func (s *Session) checkTally(fusion *plan.Fusion, check *plan.Check) *tally {
	t := &tally{from: fusion.Read(check.Query), check: check}
	if check.Message {
		level := "'info'"
		if tabular.Has(s.Columns(check.Query), "level") {
			level = "coalesce(level::VARCHAR, 'info')"
		}
		t.from = fmt.Sprintf("(FROM %s LIMIT %d)", t.from, maxMessages+1)
		t.messages = "list([" + level + ", coalesce(message::VARCHAR, 'NULL')])"
	}
	return t
}

func (all tallies) query() diag.Text {
	var sql diag.Builder
	add := func(format string, args ...any) { sql.Add(diag.Text{Value: fmt.Sprintf(format, args...)}) }
	for i, t := range all {
		if i > 0 {
			add("\nUNION ALL ")
		}
		add("SELECT %d, [count(*)", i)
		for _, test := range t.rowTests {
			sql.Add(diag.Text{}.Format(", count(*) FILTER (WHERE %s)", test.Scan.Where))
		}
		if t.messages == "" {
			add("], NULL FROM %s", t.from)
		} else {
			add("], %s FROM %s", t.messages, t.from)
		}
	}
	return sql.Text()
}

func (all tallies) scan(row []any, into *Outcome) error {
	t, counts := all[row[0].(int32)], row[1].([]any)
	for i, test := range t.rowTests {
		into.Verdicts[test] = Verdict{Count: counts[i+1].(int64)}
	}
	if t.step != nil {
		into.Rows[t.step] = counts[0].(int64)
		return nil
	}
	verdict := Verdict{Count: counts[0].(int64)}
	if t.screen && verdict.Count > 0 {
		into.Suspect = append(into.Suspect, t.check)
		return nil
	}
	messages, _ := row[2].([]any)
	for i, pair := range messages {
		message := Message{Level: strings.ToLower(pair.([]any)[0].(string)), Text: pair.([]any)[1].(string)}
		if i == maxMessages {
			message = Message{Level: "warning", Text: fmt.Sprintf("only the first %d rows of %s are shown", maxMessages, t.check.Name)}
		}
		verdict.Messages = append(verdict.Messages, message)
	}
	into.Verdicts[t.check] = verdict
	return nil
}
