package json

import (
	"cmp"
	"context"

	"penstock/internal/textfile"
)

// scan runs a pass over the file's text, and gives the first fault that the scanner met.
func (f *file) scan(ctx context.Context, progress func(float64), pass func(*scanner)) error {
	text, err := textfile.Open(f.Path, f.Options.Encoding)
	if err != nil {
		return f.blame(err)
	}
	defer text.Close()
	f.form = text.Form
	s := newScanner(func(buffer []byte) (int, error) {
		size, err := text.Read(buffer)
		if progress != nil {
			progress(text.ShareRead())
		}
		return size, cmp.Or(ctx.Err(), err)
	})
	pass(s)
	return f.blame(s.err)
}
