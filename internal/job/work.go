package job

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"penstock/internal/diag"
	"penstock/internal/plan"
	"penstock/internal/run"
	"penstock/internal/store"
	"penstock/internal/workspace"
)

// abandonAfter is how long a child waits for its own cancelled run. A live parent kills it sooner.
const abandonAfter = 5 * time.Second

// Work is the child's side. It reads an Order from in, runs it in the project that holds dir, and
// tells out how it goes. The end of in cancels the run, so a dead parent leaves no orphan.
// A failed run is told and is no error. The process must exit when Work returns.
func Work(ctx context.Context, dir string, in io.Reader, out io.Writer) error {
	var order Order
	if err := json.NewDecoder(in).Decode(&order); err != nil {
		return fmt.Errorf("reading what to run: %w", err)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		_, _ = io.Copy(io.Discard, in) // a broken pipe means the same as a closed one
		cancel()
	}()
	done := make(chan error, 1)
	go func() { done <- carryOut(ctx, dir, order, &stream{encoder: json.NewEncoder(out), lost: cancel}) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return err
	case <-time.After(abandonAfter):
		return errors.New("the run did not stop when it was cancelled")
	}
}

func carryOut(ctx context.Context, dir string, order Order, to *stream) error {
	w, err := workspace.Open(ctx, dir)
	if err != nil {
		return to.send(message{Ended: endingOf(ctx, nil, err)})
	}
	to.state = w.Store.Dir()
	request := plan.Request{Environment: order.Environment, Params: order.Params, Sampled: order.Sampled}
	report, err := w.Run(ctx, request, order.Targets, run.Options{
		Heading:        store.Run{Trigger: "editor", Command: order.commandLine()},
		Force:          order.Force,
		ReuseDownloads: order.ReuseDownloads,
		Watcher:        to,
	})
	// The ending goes first, so that a crash while closing does not fail a run that is done.
	return errors.Join(to.send(message{Ended: endingOf(ctx, report, err)}), w.Close())
}

func endingOf(ctx context.Context, report *run.Report, err error) *ending {
	end := &ending{Status: run.Failed}
	if report != nil {
		end.Status, end.Seconds = report.Status, report.Seconds
	} else if ctx.Err() != nil {
		end.Status = run.Aborted
	}
	switch {
	case end.Status == run.Aborted:
	case err != nil:
		end.Status, end.Error, end.Problems = run.Failed, err.Error(), diag.In(err)
	case report != nil:
		for _, node := range report.Nodes {
			if end.Problems = append(end.Problems, node.Problems...); end.Error == "" {
				end.Error = node.Error
			}
		}
		end.Problems = end.Problems.Sorted()
	}
	return end
}
