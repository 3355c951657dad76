// Package csv works out how to read a CSV file so that every row comes out exactly.
//
// The head of the file gives its layout. One parallel pass then checks every row and gathers the
// evidence for each column's type. The result is a call of DuckDB's read_csv that leaves nothing to
// guess, on the file itself or, if DuckDB cannot parse that, on a clean copy.
package csv

import (
	"context"
	"slices"

	"penstock/internal/grid"
	"penstock/internal/tabular"
)

// Version changes whenever the same file and options may give another Reading.
const Version = 2

const (
	maxColumns = 20_000
	maxRowSize = 32 << 20
)

// chunking sizes the pieces of a pass.
type chunking struct {
	size int // small enough to stay in a core's cache
	tail int // the last chunk holds at least this much, so that it has all of a footer
}

var usualChunking = chunking{size: 256 << 10, tail: 4 << 10}

// ReadAll settles the dialect of each file, checks all their rows, and gives each column one type
// over all of them. A fault in a file or in the options is a *tabular.Error.
func ReadAll(ctx context.Context, inputs []tabular.Input) ([]tabular.Reading, error) {
	return readAll(ctx, inputs, usualChunking)
}

func readAll(ctx context.Context, inputs []tabular.Input, sizes chunking) ([]tabular.Reading, error) {
	files, surveys := make([]*file, len(inputs)), make([]*grid.Survey, len(inputs))
	err := grid.EachInput(ctx, len(inputs), func(i int) (err error) {
		if files[i], err = examineOnce(ctx, inputs[i], sizes); err == nil {
			surveys[i] = files[i].summary()
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	settled, err := grid.Settle(surveys)
	if err != nil {
		return nil, err
	}
	quotedEmpty := quotedEmpties(files, settled)
	readings := make([]tabular.Reading, len(inputs))
	err = grid.EachInput(ctx, len(inputs), func(i int) (err error) {
		f, s := files[i], &settled[i]
		p := f.parsing()
		if s.Copied = s.Rows > 0 && (f.form.Foreign || f.layout.needsCopy || f.found.needsCopy(f.layout)); s.Copied {
			p, err = f.writeCopy(ctx, f.layout, f.found)
		}
		if s.Rows > 0 {
			f.selectRows(s, p, quotedEmpty)
		}
		readings[i] = s.Reading
		return err
	})
	if err != nil {
		return nil, err
	}
	return readings, nil
}

// examineOnce gives the caller a file of its own, since settling marks the evidence.
func examineOnce(ctx context.Context, in tabular.Input, sizes chunking) (f *file, err error) {
	if in.Learnt == nil {
		return examine(ctx, in, sizes)
	}
	if f, _ = (*in.Learnt).(*file); f == nil {
		if f, err = examine(ctx, in, sizes); err != nil {
			return nil, err
		}
		f.Input, *in.Learnt = tabular.Input{}, f
	}
	own := &file{reader: &reader{Input: in, rules: f.rules, chunking: sizes}, form: f.form, layout: new(*f.layout), found: new(*f.found), pinned: f.pinned}
	own.layout.Notes, own.found.evidence = slices.Clip(f.layout.Notes), nil
	for _, evidence := range f.found.evidence {
		own.found.evidence = append(own.found.evidence, evidence.Clone())
	}
	return own, nil
}
