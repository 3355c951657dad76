package csv

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"sync"
	"unicode/utf8"

	"penstock/internal/tabular"
	"penstock/internal/textfile"
)

// chunk is a run of whole rows.
type chunk struct {
	data []byte
	line int64
	last bool
}

// chunker hands out the rows below the header, in order, to any number of goroutines.
type chunker struct {
	*source
	dialect  dialect
	sizes    chunking
	progress func(share float64)

	mutex sync.Mutex
	rest  []byte
	line  int64
	done  bool
}

func (r *reader) openRows(l *layout) (*chunker, error) {
	s, err := r.open()
	if err != nil {
		return nil, err
	}
	if _, err := io.CopyN(io.Discard, s, int64(l.offset)); err != nil {
		s.Close()
		return nil, err
	}
	sizes := r.chunking
	sizes.size = int(min(int64(sizes.size), s.ExpectedSize()+1))
	return &chunker{source: s, dialect: l.dialect, sizes: sizes, line: l.line}, nil
}

// next reads a chunk into the space of an earlier one. It gives io.EOF after the last.
func (c *chunker) next(ctx context.Context, space []byte) (chunk, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.done {
		return chunk{}, io.EOF
	}
	next, err := c.cut(ctx, append(space[:0], c.rest...))
	c.done = err != nil || next.last
	c.line += int64(bytes.Count(next.data, []byte{c.dialect.newline}))
	if c.progress != nil && err == nil {
		c.progress(c.ShareRead())
	}
	return next, err
}

func (c *chunker) cut(ctx context.Context, data []byte) (chunk, error) {
	for more := c.sizes.size; ctx.Err() == nil; more = min(len(data), maxRowSize/8) {
		data = slices.Grow(data, more+block)
		size, ended, err := c.fill(data[len(data) : len(data)+more])
		data = data[:len(data)+size]
		if ended || err != nil {
			return chunk{data: data, line: c.line, last: true}, err
		}
		if end := c.dialect.lastRowEnd(data[:max(0, len(data)-c.sizes.tail)], c.sizes.tail); end > 0 {
			c.rest = append(c.rest[:0], data[end:]...)
			return chunk{data: data[:end], line: c.line}, nil
		}
		if len(data) > maxRowSize+c.sizes.tail {
			return chunk{}, rowTooLong(c.line)
		}
	}
	return chunk{}, ctx.Err()
}

// stop ends the handing out of chunks.
func (c *chunker) stop() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.done = true
}

func rowTooLong(line int64) error {
	return quoteError{&tabular.Error{
		Line: line, Message: fmt.Sprintf("the row is longer than %d MiB, which is the limit", maxRowSize>>20),
		Hint: "look for a quote that is never closed",
	}}
}

// checkText refuses what is not UTF-8, and the NUL bytes that betray UTF-16 or a binary file.
func checkText(data []byte, line int64, newline byte) error {
	bad, message := find(data, 0, 0), "the text holds a NUL byte"
	if !utf8.Valid(data[:bad]) {
		for bad = 0; ; {
			r, size := utf8.DecodeRune(data[bad:])
			if r == utf8.RuneError && size == 1 {
				break
			}
			bad += size
		}
		message = fmt.Sprintf("the text is not UTF-8: it holds the byte 0x%02X", data[bad])
	}
	if bad == len(data) {
		return nil
	}
	return &tabular.Error{Line: line + int64(bytes.Count(data[:bad], []byte{newline})), Message: message, Hint: textfile.SetEncoding}
}
