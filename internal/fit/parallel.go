package fit

import (
	"bytes"
	"errors"
	"io"
	"runtime"

	"golang.org/x/sync/errgroup"

	"penstock/internal/tabular"
)

const (
	pieceSize = 512 << 10
	maxPieces = 8
)

// piece is some lines of a text, and a Sink that holds their rows until it is their turn.
type piece struct {
	text     []byte
	line     int64
	accepted []byte
	rejected []Rejection
}

func (p *piece) Accept(row []byte) error {
	p.accepted = append(p.accepted, row...)
	return nil
}

func (p *piece) Reject(r Rejection) error {
	p.rejected = append(p.rejected, r)
	return nil
}

// LongJSON is JSON on several cores. It guesses that a line which starts with a brace starts a row.
// That holds if the text before it ends in whole values; from where it does not, one core goes on.
func (t *Table) LongJSON(from io.Reader, options tabular.Options, sink Sink) error {
	pieces := make([]piece, min(runtime.GOMAXPROCS(0), maxPieces))
	var rest bytes.Buffer
	for line := int64(1); ; {
		if _, err := io.CopyN(&rest, from, int64(len(pieces)*pieceSize-rest.Len())); errors.Is(err, io.EOF) {
			return t.jsonFrom(line, &rest, options, sink)
		} else if err != nil {
			return err
		}
		size, nextLine := cut(rest.Bytes(), line, pieces)
		var group errgroup.Group
		for i := range pieces {
			p := &pieces[i]
			group.Go(func() error { return t.jsonFrom(p.line, bytes.NewReader(p.text), options, p) })
		}
		if group.Wait() != nil || size == 0 {
			return t.jsonFrom(line, io.MultiReader(&rest, from), options, sink)
		}
		for i := range pieces {
			if err := pieces[i].handTo(sink); err != nil {
				return err
			}
		}
		rest.Next(size)
		line = nextLine
	}
}

// cut shares out the start of a text.
func cut(text []byte, line int64, pieces []piece) (size int, nextLine int64) {
	for i := range pieces {
		end := size + bytes.LastIndex(text[size:(i+1)*pieceSize], []byte("\n{")) + 1
		pieces[i] = piece{text: text[size:end], line: line, accepted: pieces[i].accepted[:0], rejected: pieces[i].rejected[:0]}
		size, line = end, line+int64(bytes.Count(text[size:end], []byte("\n")))
	}
	return size, line
}

func (p *piece) handTo(sink Sink) error {
	for row := range bytes.Lines(p.accepted) {
		if err := sink.Accept(row); err != nil {
			return err
		}
	}
	for _, r := range p.rejected {
		if err := sink.Reject(r); err != nil {
			return err
		}
	}
	return nil
}
