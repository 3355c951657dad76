package preview

import (
	"context"
	"slices"
	"strings"

	"penstock/internal/journal"
	"penstock/internal/plan"
)

// Log is a node's part in its latest run.
type Log struct {
	// Log is nil if it has been in none.
	Log     *journal.Log `json:"log,omitempty"`
	Current *bool        `json:"current,omitempty"`
}

// Log tells of a node's latest run. A component's has the messages, tests and notes of the nodes inside it too.
func (s *Service) Log(ctx context.Context, t Target) (log Log, err error) {
	err = s.quickly(ctx, t, false, func(ctx context.Context, sc *scene) (err error) {
		if log.Log, err = sc.journal(sc.node).Log(ctx); log.Log == nil {
			return err
		}
		log.Current = sc.ending(log.Log.Ending).Current
		var inside []journal.Entry
		for _, step := range plan.Closure(sc.node) {
			name, isInner := strings.CutPrefix(step.Name, sc.node.Name+".")
			if !isInner {
				continue
			}
			inner, err := sc.journal(step).Log(ctx)
			if err != nil {
				return err
			} else if inner == nil || inner.Run.ID != log.Log.Run.ID {
				continue
			}
			log.Log.Warnings += inner.Warnings
			for _, entry := range inner.Timeline {
				if entry.Message = name + ": " + entry.Message; slices.Contains([]string{"message", "test", "note"}, entry.Kind) {
					inside = append(inside, entry)
				}
			}
		}
		log.Log.Timeline = slices.Insert(log.Log.Timeline, max(len(log.Log.Timeline)-1, 0), inside...)
		return nil
	})
	return log, err
}
