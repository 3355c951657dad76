package workspace

import (
	"cmp"
	"context"
	"strconv"
	"sync"

	"penstock/internal/run"
	"penstock/internal/store"
)

// ListedRun is a run's heading with what came of it.
type ListedRun struct {
	store.Run
	// Files and Tables count those that it wrote, and Rows the files' rows.
	Files  int   `json:"files"`
	Rows   int64 `json:"rows"`
	Tables int   `json:"tables"`
	// Error is the first of a failed run.
	Error string `json:"error,omitempty"`
}

// Outcomes lists runs. It remembers those that have ended, since each takes all its events to work out.
type Outcomes struct{ ended sync.Map }

// List gives the runs that match, newest first.
func (o *Outcomes) List(ctx context.Context, w *Workspace, filter store.Filter) ([]ListedRun, error) {
	runs, err := w.Runs(ctx, filter)
	listed := make([]ListedRun, len(runs))
	for i, heading := range runs {
		// The status is in the key since a run that died is found to have crashed a moment later.
		key := [2]any{heading.Started, heading.Status}
		if known, ok := o.ended.Load(key); ok {
			listed[i] = known.(ListedRun)
			continue
		}
		report, err := w.Report(ctx, "", strconv.FormatInt(heading.ID, 10))
		if err != nil {
			return nil, err
		}
		if listed[i] = outcomeOf(report); heading.Status != run.Running {
			o.ended.Store(key, listed[i])
		}
	}
	return listed, err
}

func outcomeOf(report *run.Report) ListedRun {
	listed := ListedRun{Run: report.Run}
	for _, node := range report.Nodes {
		if node.Table != "" && !node.Reused && node.Status == run.Finished {
			listed.Tables++
		}
		if listed.Error = cmp.Or(listed.Error, node.Error); node.File == "" || node.Reused || node.Status != run.Finished {
			continue
		}
		if listed.Files++; node.Rows != nil {
			listed.Rows += *node.Rows
		}
	}
	for _, line := range report.Log {
		if line.Level == "error" && report.Status == run.Failed {
			listed.Error = cmp.Or(listed.Error, line.Message)
		}
	}
	return listed
}
