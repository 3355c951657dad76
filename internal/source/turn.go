package source

import (
	"context"
	"sync"
)

// costlyToRead is the size from which reading a file twice takes longer than waiting and writing a fact.
const costlyToRead = 8 << 20

// reading has a channel for each version that this process is reading, which is closed when it is done.
var reading sync.Map

// awaitTurn keeps a check and a preview, which begin together, from both reading a large file.
func awaitTurn(ctx context.Context, version string) (end func(), err error) {
	own := make(chan struct{})
	for {
		other, busy := reading.LoadOrStore(version, own)
		if !busy {
			return func() {
				reading.Delete(version)
				close(own)
			}, nil
		}
		select {
		case <-other.(chan struct{}):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
