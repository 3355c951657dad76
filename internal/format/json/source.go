package json

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"

	"penstock/internal/tabular"
)

const (
	uncompressed  = "uncompressed"
	byteOrderMark = "\ufeff"
	setEncoding   = "set `encoding` under `options:`, such as windows-1252 or utf-16le"
)

// storage is how a file's text is kept.
type storage struct {
	compression string // as read_json names it
	encoding    string
	foreign     bool // DuckDB cannot get at the text
}

// scan runs a pass over the file's text, and gives the first fault that the scanner met.
func (f *file) scan(ctx context.Context, progress func(float64), pass func(*scanner)) error {
	stored, err := os.Open(f.Path)
	if err != nil {
		return err
	}
	defer func() { _ = stored.Close() }() // nothing was written
	info, err := stored.Stat()
	if err != nil {
		return err
	}
	unpacked, err := f.decompress(bufio.NewReader(&meter{Reader: stored, size: info.Size(), progress: progress}))
	if err != nil {
		return f.blame(f.explain(err))
	}
	defer func() { _ = unpacked.Close() }()
	text, err := f.decode(bufio.NewReader(unpacked))
	if err != nil {
		return f.blame(err)
	}
	s := newScanner(func(buffer []byte) (int, error) {
		size, err := text.Read(buffer)
		return size, cmp.Or(ctx.Err(), f.explain(err))
	})
	pass(s)
	return f.blame(s.err)
}

// decompress goes by the first bytes, since a download may be unpacked and keep its name.
func (f *file) decompress(in *bufio.Reader) (io.ReadCloser, error) {
	const gzipExtraAndName = 0b1100
	switch magic, _ := in.Peek(4); {
	case len(magic) == 4 && bytes.HasPrefix(magic, []byte("\x1f\x8b")):
		f.storage = storage{compression: "gzip", foreign: magic[3]&^gzipExtraAndName != 0}
		return gzip.NewReader(in)
	case bytes.HasPrefix(magic, []byte("\x28\xb5\x2f\xfd")), bytes.HasSuffix(magic, []byte("\x2a\x4d\x18")):
		f.storage = storage{compression: "zstd"}
		decoder, err := zstd.NewReader(in, zstd.WithDecoderConcurrency(1))
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	}
	f.storage = storage{compression: uncompressed}
	return io.NopCloser(in), nil
}

// decode lets a byte order mark overrule the option.
func (f *file) decode(in *bufio.Reader) (io.Reader, error) {
	f.encoding = cmp.Or(f.Options.Encoding, "utf-8")
	charset, err := htmlindex.Get(f.encoding)
	if err != nil {
		charset, err = htmlindex.Get(strings.ReplaceAll(f.encoding, "-", ""))
	}
	if err != nil || charset == encoding.Replacement {
		return nil, &tabular.Error{Message: fmt.Sprintf("%q is not a known encoding", f.encoding), Hint: setEncoding}
	}
	switch start, _ := in.Peek(len(byteOrderMark)); {
	case string(start) == byteOrderMark:
		f.encoding, f.foreign = "utf-8 with a byte order mark", true
		_, err := in.Discard(len(start))
		return in, err
	case bytes.HasPrefix(start, []byte("\xff\xfe")), bytes.HasPrefix(start, []byte("\xfe\xff")):
		f.encoding, charset = "utf-16", unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM)
	case charset == unicode.UTF8:
		return in, nil
	}
	f.foreign = true
	return charset.NewDecoder().Reader(in), nil
}

func (f *file) explain(err error) error {
	if err == nil || errors.Is(err, io.EOF) || f.compression == uncompressed || errors.As(err, new(*fs.PathError)) {
		return err
	}
	return &tabular.Error{Message: fmt.Sprintf("the %s data is damaged or cut short: %v", f.compression, err), Hint: "fetch the file again"}
}

// meter tells how much of a file has been read.
type meter struct {
	io.Reader
	done, size int64
	progress   func(share float64)
}

func (m *meter) Read(buffer []byte) (int, error) {
	size, err := m.Reader.Read(buffer)
	if m.done += int64(size); m.progress != nil && size > 0 {
		m.progress(float64(m.done) / float64(max(m.size, m.done)))
	}
	return size, err
}
