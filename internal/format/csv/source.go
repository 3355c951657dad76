package csv

import (
	"bufio"
	"bytes"
	"cmp"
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
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"

	"penstock/internal/tabular"
)

const (
	uncompressed = "none"
	setEncoding  = "set `encoding`, such as windows-1252 or utf-16le"
)

// form is how a file's text is stored.
type form struct {
	compression string // as read_csv names it
	marked      bool   // starts with the byte order mark of UTF-8
	transcoded  bool
	encoding    string
}

// source is the text of a file, as UTF-8 with no byte order mark.
type source struct {
	io.Reader
	form
	file    *os.File
	size    int64
	release func()
}

func (r *reader) open() (*source, error) {
	file, err := os.Open(r.Path)
	if err != nil {
		return nil, err
	}
	s := &source{Reader: file, file: file, release: func() {}}
	info, err := file.Stat()
	if err == nil {
		s.size = info.Size()
		err = s.decompress()
	}
	if err == nil {
		err = s.decode(r.Options.Encoding)
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

// decompress goes by the first bytes, since a download may be unpacked and keep its name.
func (s *source) decompress() (err error) {
	s.compression = uncompressed
	switch magic := s.peek(); {
	case bytes.HasPrefix(magic, []byte("\x1f\x8b")):
		s.compression = "gzip"
		s.Reader, err = gzip.NewReader(s.Reader)
	case bytes.HasPrefix(magic, []byte("\x28\xb5\x2f\xfd")), bytes.HasSuffix(magic, []byte("\x2a\x4d\x18")):
		var decoder *zstd.Decoder
		if decoder, err = zstd.NewReader(s.Reader); err == nil {
			s.compression, s.Reader, s.release = "zstd", decoder, decoder.Close
		}
	case bytes.Equal(magic, []byte("PK\x03\x04")):
		return &tabular.Error{Message: "the file is a ZIP archive or a workbook, not text", Hint: "unpack it, or give it its real extension"}
	}
	return s.explain(err)
}

// decode lets a byte order mark overrule the option.
func (s *source) decode(name string) error {
	charset, err := findEncoding(name)
	if err != nil {
		return err
	}
	s.encoding = cmp.Or(name, "utf-8")
	switch start := s.peek(); {
	case bytes.HasPrefix(start, []byte("\ufeff")):
		s.marked, s.encoding = true, "utf-8"
		_, err := io.CopyN(io.Discard, s, int64(len("\ufeff")))
		return err
	case bytes.HasPrefix(start, []byte("\xff\xfe")), bytes.HasPrefix(start, []byte("\xfe\xff")):
		charset, s.encoding = unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM), "utf-16"
	}
	if charset != unicode.UTF8 {
		s.Reader, s.transcoded = charset.NewDecoder().Reader(s.Reader), true
	}
	return nil
}

func findEncoding(name string) (encoding.Encoding, error) {
	if name == "" {
		return unicode.UTF8, nil
	}
	for _, spelling := range []string{name, strings.ReplaceAll(name, "-", "")} {
		if charset, err := htmlindex.Get(spelling); err == nil && charset != encoding.Replacement {
			return charset, nil
		}
		if charset, err := ianaindex.IANA.Encoding(spelling); err == nil && charset != nil {
			return charset, nil
		}
	}
	return nil, &tabular.Error{Message: fmt.Sprintf("%q is not a known encoding", name), Hint: setEncoding}
}

// peek gives the next four bytes. The readers beneath repeat an error at the next read.
func (s *source) peek() []byte {
	buffered := bufio.NewReader(s.Reader)
	s.Reader = buffered
	start, _ := buffered.Peek(4)
	return start
}

// fill reads until the buffer is full or the text ends. Unlike io.ReadFull it tells the end of the
// text from the end of a compressed file that was cut short.
func (s *source) fill(buffer []byte) (size int, ended bool, err error) {
	for size < len(buffer) && err == nil {
		var n int
		n, err = s.Read(buffer[size:])
		size += n
	}
	if errors.Is(err, io.EOF) {
		return size, true, nil
	}
	return size, false, s.explain(err)
}

func (s *source) explain(err error) error {
	if err == nil || s.compression == uncompressed || errors.As(err, new(*fs.PathError)) {
		return err
	}
	return &tabular.Error{Message: fmt.Sprintf("the %s data is damaged or cut short: %v", s.compression, err), Hint: "fetch the file again"}
}

// expectedSize is a rough size of the text, so that a small file gets small buffers.
func (s *source) expectedSize() int64 {
	if s.compression == uncompressed {
		return s.size
	}
	return s.size * 8
}

func (s *source) shareRead() float64 {
	position, err := s.file.Seek(0, io.SeekCurrent)
	if err != nil || position >= s.size {
		return 1
	}
	return float64(position) / float64(s.size)
}

func (s *source) close() {
	s.release()
	_ = s.file.Close() // nothing was written
}
