// Package csv works out how to read a CSV file so that every row comes out exactly.
//
// The head of the file gives its layout. One parallel pass then checks every row and gathers the
// evidence for each column's type. The result is a call of DuckDB's read_csv that leaves nothing to
// guess, on the file itself or, if DuckDB cannot parse that, on a clean copy.
package csv

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"penstock/internal/infer"
	"penstock/internal/tabular"
)

// Version changes whenever the same file and options may give another Reading.
const Version = 1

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

// Read settles the dialect and column types of a file, and checks all its rows. A fault in the file
// or in the options is a *tabular.Error.
func Read(ctx context.Context, in tabular.Input) (tabular.Reading, error) {
	return read(ctx, in, usualChunking)
}

// reader holds what every step of one Read needs.
type reader struct {
	tabular.Input
	rules    *infer.Rules
	chunking chunking
}

func read(ctx context.Context, in tabular.Input, sizes chunking) (tabular.Reading, error) {
	rules, err := infer.NewRules(in.Options)
	if err != nil {
		return tabular.Reading{}, err
	}
	r := &reader{Input: in, rules: rules, chunking: sizes}
	start, err := r.readHead(ctx)
	if err != nil {
		return tabular.Reading{}, err
	}
	reading, err := r.readAs(ctx, start, doubledQuotes)
	if !errors.As(err, new(quoteError)) {
		return reading, err
	}
	// Another style of quoting is believed only if the whole file bears it out.
	for _, style := range []quoting{backslashQuotes, noQuotes} {
		if other, otherErr := r.readAs(ctx, start, style); otherErr == nil {
			return other, nil
		}
	}
	return tabular.Reading{}, cmp.Or(ctx.Err(), errors.Unwrap(err))
}

func (r *reader) readAs(ctx context.Context, start head, style quoting) (tabular.Reading, error) {
	l, err := r.findLayout(start, style)
	if err != nil {
		return tabular.Reading{}, err
	}
	declared, err := infer.DeclaredTypes(l.names, r.Options.Types)
	if err != nil {
		return tabular.Reading{}, err
	}
	found, err := r.survey(ctx, l, declared)
	if err != nil {
		return tabular.Reading{}, err
	}
	columns, err := infer.Settle(l.names, found.evidence, l.delimiter == ';')
	if err != nil {
		return tabular.Reading{}, err
	}
	kept, dropNotes := l.keptColumns(found, declared)
	reading := tabular.Reading{Rows: found.rows, Notes: slices.Concat(l.notes, found.notes(l), dropNotes)}
	for _, i := range kept {
		reading.Columns = append(reading.Columns, columns[i].Column)
		reading.Notes = append(reading.Notes, columns[i].Notes...)
	}
	file := l.parsing(start.form, found)
	if reading.Copied = found.rows > 0 && (start.form.transcoded || l.needsCopy || found.needsCopy(l)); reading.Copied {
		if file, err = r.writeCopy(ctx, l, found); err != nil {
			return tabular.Reading{}, err
		}
	}
	reading.Before, reading.After = selectRows(file, columns, kept, found)
	return reading, nil
}
