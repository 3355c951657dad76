package json

import (
	"context"
	"strings"

	"penstock/internal/tabular"
)

// Unwrap hands over the records of a file that has them inside an object, each as one line of JSON.
// It reports false for any other file. Unless the options name it, a key that isField is no wrapping.
func Unwrap(ctx context.Context, in tabular.Input, isField func(key string) bool, each func(line int64, record []byte) error) (wrapped bool, notes []tabular.Note, err error) {
	f := &file{Input: in}
	if in.Options.Records == "" {
		// A fault is left to the reading of the rows, which may be more forgiving.
		o, err := f.outline(ctx)
		for _, path := range o.candidates {
			key, _, _ := strings.Cut(path[1:], ".")
			if wrapped = !isField(key); wrapped {
				break
			}
		}
		if err != nil || !wrapped {
			return false, nil, ctx.Err()
		}
	}
	if err := findLayouts(ctx, []*file{f}); err != nil || f.path == "" {
		return false, nil, err
	}
	c := &converter{file: f}
	found, err := f.eachRecord(ctx, in.Progress, func(s *scanner) {
		c.scanner = s
		if c.record = c.appendPlanned(c.record[:0], &unplanned); s.err == nil {
			if err := each(s.recordLine, c.record); err != nil {
				s.stop(err)
			}
		}
	})
	f.extent = found
	f.warnOfMending()
	return true, f.notes, err
}
