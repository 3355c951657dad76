package ingest

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"

	"penstock/internal/table"
)

func TestPostsShareACommitButNotAFailure(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		errBad := errors.New("bad")
		var sizes []int
		release := make(chan struct{})
		c := &committer{store: func(_ context.Context, batches []table.Batch) (receipts []table.Receipt, _ error) {
			sizes = append(sizes, len(batches))
			<-release
			for _, batch := range batches {
				if batch.Accepted.Count == 3 {
					return nil, errBad
				}
				receipts = append(receipts, table.Receipt{Accepted: batch.Accepted.Count})
			}
			return receipts, nil
		}}
		answered := 0
		for rows := range int64(5) {
			go func() {
				receipt, err := c.commit(t.Context(), table.Batch{Accepted: table.Rows{Count: rows}})
				if errors.Is(err, errBad) != (rows == 3) || err == nil && receipt.Accepted != rows {
					t.Errorf("batch %d: %+v, %v", rows, receipt, err)
				}
				c.mu.Lock()
				defer c.mu.Unlock()
				answered++
			}()
			synctest.Wait()
		}
		if answered > 0 {
			t.Error("a post was answered before its commit")
		}
		close(release)
		if synctest.Wait(); answered != 5 || !slices.Equal(sizes, []int{1, 4, 1, 1, 1, 1}) {
			t.Errorf("%d answers, from transactions of %v batches", answered, sizes)
		}
	})
}
