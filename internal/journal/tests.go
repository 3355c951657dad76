package journal

import (
	"context"
	"encoding/json"
	"strconv"
	"time"
)

const runsShown = 10

// Past is the record of one test.
type Past struct {
	// Runs are the last ten that judged it, newest first.
	Runs []Verdict `json:"runs"`
	// FailingSince is the first of the unbroken streak of failures, which may be older than those ten.
	FailingSince *Verdict `json:"failing_since,omitempty"`
}

// Verdict is what one run found of a test.
type Verdict struct {
	Run      string    `json:"run"`
	At       time.Time `json:"at"`
	Severity string    `json:"severity"`
	Failures int64     `json:"failures"`
	// Sampled means that it judged the rows from a development sample.
	Sampled bool `json:"sampled,omitempty"`
}

// Tests gives each test's past by name. A run that only reused a verdict counts too, and one in
// which the test was not judged does not.
func (j Journal) Tests(ctx context.Context) (map[string]Past, error) {
	pasts, passed := map[string]Past{}, map[string]bool{}
	err := j.trail().Endings(ctx, func(id int64, encoded json.RawMessage) error {
		event, err := decode(encoded)
		if err != nil {
			return err
		}
		for _, test := range event.Node.Tests {
			past := pasts[test.Name]
			verdict := Verdict{strconv.FormatInt(id, 10), event.At, test.Severity, test.Failures, event.Node.Sampled || accountOf(event).Sampled}
			if len(past.Runs) < runsShown {
				past.Runs = append(past.Runs, verdict)
			}
			if passed[test.Name] = passed[test.Name] || test.Failures == 0; !passed[test.Name] {
				past.FailingSince = &verdict
			}
			pasts[test.Name] = past
		}
		return nil
	})
	return pasts, err
}
