package table

import (
	"fmt"
	"time"

	"penstock/internal/quote"
	"penstock/internal/tabular"
)

// QuarantineSuffix ends the name of the table that holds what another has turned away.
const QuarantineSuffix = "_quarantine"

// Spec is what a table's definition says, with its types as the engine spells them.
type Spec struct {
	Name string
	// Columns is empty if only pipes write to it. Theirs come after these.
	Columns []tabular.Column
	// Key is spelt as in Columns.
	Key       []string
	Retention Retention
}

// Retention hides the rows whose Column is older than Keep, unless that is 0.
type Retention struct {
	Column tabular.Column
	Keep   time.Duration
}

// QuarantineOf is the table for the rows that do not fit another.
func QuarantineOf(name string) Spec {
	return Spec{Name: name + QuarantineSuffix, Columns: []tabular.Column{
		{Name: "received_at", Type: "TIMESTAMP WITH TIME ZONE"}, {Name: "line", Type: "BIGINT"}, {Name: "reason", Type: "VARCHAR"}, {Name: "raw", Type: "VARCHAR"}}}
}

// cutoff moves in steps of at most a tenth of Keep, since each step makes all that reads the table stale.
func (r Retention) cutoff() time.Time {
	if r.Keep == 0 {
		return time.Time{}
	}
	step := time.Second
	for _, coarser := range []time.Duration{time.Minute, time.Hour, 24 * time.Hour} {
		if 10*coarser <= r.Keep {
			step = coarser
		}
	}
	return time.Now().Add(-r.Keep).Truncate(step).UTC()
}

// expired is true of the rows from before the cutoff. A row with no time never expires.
func (r Retention) expired(cutoff time.Time) string {
	return fmt.Sprintf("%s < CAST(TIMESTAMPTZ %s AS %s)", quote.Name(r.Column.Name), quote.Text(cutoff.Format(time.RFC3339)), r.Column.Type)
}
