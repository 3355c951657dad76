package csv

import (
	"errors"
	"io"

	"penstock/internal/textfile"
)

type source struct{ *textfile.File }

func (r *reader) open() (*source, error) {
	file, err := textfile.Open(r.Path, r.Options.Encoding)
	return &source{file}, err
}

// fill reads until the buffer is full or the text ends.
func (s *source) fill(buffer []byte) (size int, ended bool, err error) {
	size, err = io.ReadFull(s, buffer)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return size, true, nil
	}
	return size, false, err
}
