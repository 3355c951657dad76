package preview

import (
	"errors"
	"slices"
	"sync"
	"time"

	"penstock/internal/plan"
)

const (
	// calm is how long a table must have stood still for the step cache to store what reads it.
	calm = time.Minute
	// maxCopies leaves two pages each their own version of one step's rows.
	maxCopies = 2
)

// tablesBehind lists the kept tables that a step's rows come from.
func tablesBehind(step *plan.Step) []*plan.Step {
	return slices.DeleteFunc(plan.Closure(step), func(above *plan.Step) bool { return above.Source == nil || above.Source.Kept == nil })
}

// isLive reports whether a step's rows can change at any moment.
func isLive(step *plan.Step) bool { return len(tablesBehind(step)) > 0 }

// churn keeps the cache from gathering a copy of a step's rows for each version of a table.
type churn struct {
	mu     sync.Mutex
	tables map[tableIn]sighting
	// copies holds the keys that looks have stored for a step, oldest first.
	copies map[tableIn][]string
}

// tableIn names a table or a step in an environment.
type tableIn struct{ environment, name string }

type sighting struct {
	stamp   string
	changed time.Time
}

func newChurn() *churn { return &churn{tables: map[tableIn]sighting{}, copies: map[tableIn][]string{}} }

// streaming reports whether a table behind the step was lately seen to change, so that a copy would soon be of no use.
func (c *churn) streaming(environment string, step *plan.Step) (streaming bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, table := range tablesBehind(step) {
		name, stamp := tableIn{environment, table.Name}, table.Source.Version()
		seen, known := c.tables[name]
		if known && seen.stamp != stamp {
			seen.changed = time.Now()
		}
		c.tables[name], streaming = sighting{stamp, seen.changed}, streaming || time.Since(seen.changed) < calm
	}
	return streaming
}

// stored evicts the copies of earlier versions of the steps. Those that a run has taken as its own stay.
func (c *churn) stored(sc *scene, steps ...*plan.Step) (err error) {
	session, results := sc.session, sc.Store.Results
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, step := range steps {
		key := session.Key(step)
		if !results.Has(key) || !isLive(step) {
			continue
		}
		name := tableIn{sc.compiler.Environment, step.Name + " " + deepCode{}.of(step)}
		keys := append(slices.DeleteFunc(c.copies[name], func(old string) bool { return old == key }), key)
		newest := keys[max(len(keys)-maxCopies, 0):]
		c.copies[name] = slices.DeleteFunc(slices.Clone(keys), func(old string) bool {
			if slices.Contains(newest, old) {
				return false
			} else if _, credited := session.CreditOf(old); credited {
				return true
			}
			gone, failure := results.Evict(old)
			err = errors.Join(err, failure)
			return gone
		})
	}
	return err
}
