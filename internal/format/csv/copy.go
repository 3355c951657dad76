package csv

import (
	"context"
	"errors"
	"os"
	"strings"

	"penstock/internal/grid"
)

// writeCopy writes the rows alone to CopyPath, as RFC 4180 has them, and says how to parse that.
func (r *reader) writeCopy(ctx context.Context, l *layout, found *findings) (grid.Parsing, error) {
	chunks, err := r.openRows(l)
	if err != nil {
		return grid.Parsing{}, err
	}
	defer chunks.Close()
	file, err := os.Create(r.CopyPath)
	if err != nil {
		return grid.Parsing{}, err
	}
	longestRow, err := copyRows(ctx, file, chunks, newRowFilter(l))
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(r.CopyPath) // the first error is the one to report
		return grid.Parsing{}, err
	}
	p := grid.CopyParsing()
	p.LongestRow, p.Serial, p.QuotedNulls = longestRow, found.quotedBreaks || found.strayBreaks, l.quotedNulls(found)
	return p, nil
}

func copyRows(ctx context.Context, file *os.File, chunks *chunker, f *rowFilter) (longestRow int, err error) {
	out := grid.CopyHeader(len(f.layout.Names))
	err = f.each(ctx, chunks, func() error {
		for _, r := range f.rows {
			start := len(out)
			out = f.appendRow(out, r)
			longestRow = max(longestRow, len(out)-start)
		}
		_, err := file.Write(out)
		out = out[:0]
		return err
	})
	if err != nil {
		return 0, err
	}
	return longestRow, file.Sync()
}

func (f *rowFilter) appendRow(out []byte, r row) []byte {
	for column := range f.layout.Names {
		out = append(f.appendField(out, f.field(r, column)), ',')
	}
	out[len(out)-1] = '\n'
	return out
}

func (f *rowFilter) appendField(out, field []byte) []byte {
	quoted := f.isQuoted(field)
	if quoted && f.quote == '"' && f.quoting == doubledQuotes || !quoted && !needsQuotes(field) {
		return append(out, field...)
	}
	out = append(out, '"')
	out = append(out, strings.ReplaceAll(f.text(field), `"`, `""`)...)
	return append(out, '"')
}

func needsQuotes(field []byte) bool {
	for _, c := range field {
		if c <= ',' && (c == ',' || c == '"' || c == '\r' || c == '\n') {
			return true
		}
	}
	return false
}
