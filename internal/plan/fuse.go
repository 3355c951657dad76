package plan

import (
	"fmt"
	"maps"

	"penstock/internal/diag"
	"penstock/internal/jinja"
)

// Fusion builds one statement out of steps. Each step becomes a CTE, which leaves the engine free
// to push filters down and to drop the columns that nothing reads.
type Fusion struct {
	// Steps are those in the statement, each after its inputs.
	Steps  []*Step
	Values jinja.Bindings

	located func(*Step) string
	reads   map[*Step]int
}

// Fuse starts a statement. For a step whose rows are at hand, located gives a SELECT of them.
func Fuse(located func(*Step) string) *Fusion {
	return &Fusion{Values: jinja.Bindings{}, located: located, reads: map[*Step]int{}}
}

// Read records one more reader of the step, and returns the name to read it by.
func (f *Fusion) Read(step *Step) string {
	if f.reads[step]++; f.reads[step] == 1 {
		if located := f.located(step); located == "" && step.Shortcut != "" {
			maps.Copy(f.Values, step.Values.UsedIn(step.Shortcut))
		} else if located == "" {
			for _, input := range step.Inputs {
				f.Read(input)
			}
			maps.Copy(f.Values, step.Values)
		}
		f.Steps = append(f.Steps, step)
	}
	return step.Table
}

// Write is an INSERT or a COPY of a step's rows: a SELECT, and the text around it.
type Write struct {
	Step                  *Step
	Before, Select, After string
}

// Only makes a statement that does one write.
func (f *Fusion) Only(w Write) diag.Text {
	return diag.Text{}.Format("%s%s%s", diag.Text{Value: w.Before}, f.With(diag.Text{Value: w.Select}), diag.Text{Value: w.After})
}

// With puts the CTEs before a query. The writes run with it, and share its scans.
func (f *Fusion) With(last diag.Text, writes ...Write) diag.Text {
	var sql diag.Builder
	separator := "WITH "
	add := func(cte diag.Text) {
		sql.Add(diag.Text{}.Format(separator+"%s", cte))
		separator = ",\n"
	}
	hoisted := f.hoist()
	for _, step := range f.Steps {
		body, shared := step.SQL, f.reads[step] > 1
		if faster, ok := hoisted[step]; ok {
			body = faster
		}
		if step.Shortcut != "" {
			body = step.Place.Becomes(step.Shortcut)
		}
		if located := f.located(step); located != "" {
			// A stored or columnar table is quicker to scan again than to pass on.
			body, shared = step.Place.Becomes(located), shared && step.Source != nil && step.Source.Text() && !step.Parsed
		}
		keyword := " AS NOT MATERIALIZED"
		if shared {
			keyword = " AS MATERIALIZED"
		}
		add(step.Place.Format("%s (\n%s\n)", step.Place.Becomes(step.Table+keyword), body))
	}
	for i, w := range writes {
		name := fmt.Sprintf(`"write.%d of %s`, i+1, w.Step.Table[1:])
		add(w.Step.Place.Becomes(name + " AS (" + w.Before + w.Select + w.After + ")"))
	}
	if len(f.Steps) > 0 {
		sql.Add(diag.Text{Value: "\n"})
	}
	sql.Add(last)
	return sql.Text()
}

// computes reports whether the statement holds the step's own SQL.
func (f *Fusion) computes(step *Step) bool { return f.located(step) == "" && step.Shortcut == "" }
