package grid

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"penstock/internal/tabular"
)

// EachInput works on several inputs at once, and gives the fault of the first that has one.
func EachInput(ctx context.Context, count int, work func(input int) error) error {
	faults := make([]error, count)
	var next atomic.Int64
	var group sync.WaitGroup
	for range min(count, runtime.GOMAXPROCS(0)) {
		group.Go(func() {
			for i := int(next.Add(1) - 1); i < count && ctx.Err() == nil; i = int(next.Add(1) - 1) {
				if faults[i] = work(i); faults[i] != nil {
					// Inputs go out in order, so all earlier ones are still finished.
					next.Store(int64(count))
				}
				if fault, ok := errors.AsType[*tabular.Error](faults[i]); ok {
					fault.Input = i
				}
			}
		})
	}
	group.Wait()
	return cmp.Or(ctx.Err(), cmp.Or(faults...))
}

// RefuseOptions gives a fault if an option is set that the format does not have.
func RefuseOptions(format string, set map[string]bool) error {
	for _, name := range slices.Sorted(maps.Keys(set)) {
		if set[name] {
			return &tabular.Error{Message: fmt.Sprintf("the option `%s` does not apply to %s", name, format), Hint: "remove it"}
		}
	}
	return nil
}
