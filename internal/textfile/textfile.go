// Package textfile reads a file's text as UTF-8, whatever its compression and encoding.
package textfile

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
	// Uncompressed is the Compression of a plain file.
	Uncompressed = "none"
	// SetEncoding is the hint for text that is not in the expected encoding.
	SetEncoding = "set `encoding`, such as windows-1252 or utf-16le"
)

// Form is how a file's text is stored.
type Form struct {
	// Compression is spelled as DuckDB takes it.
	Compression string
	Encoding    string
	// Marked means that it starts with the byte order mark of UTF-8.
	Marked     bool
	Transcoded bool
	// Foreign means that DuckDB cannot get at the text, so it needs a copy.
	Foreign bool
}

// Facts describe the form to a person.
func (f Form) Facts() []tabular.Fact {
	facts := []tabular.Fact{{Label: "encoding", Value: f.Encoding}}
	if f.Marked {
		facts[0].Value += ", with a byte order mark"
	}
	if f.Compression != Uncompressed {
		facts = append(facts, tabular.Fact{Label: "compression", Value: f.Compression})
	}
	return facts
}

// File is the text of a file, with no byte order mark.
type File struct {
	Form
	text    io.Reader
	file    *os.File
	size    int64
	release func()
}

// Open reads path in the named encoding, or else UTF-8. A byte order mark overrules the name.
func Open(path, encodingName string) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	f := &File{text: file, file: file, release: func() {}}
	info, err := file.Stat()
	if err == nil {
		f.size = info.Size()
		err = f.decompress()
	}
	if err == nil {
		err = f.decode(encodingName)
	}
	if err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// decompress goes by the first bytes, since a download may be unpacked and keep its name.
func (f *File) decompress() (err error) {
	const gzipExtraAndName = 0b1100 // the only header flags that DuckDB takes
	f.Compression = Uncompressed
	switch magic := f.peek(); {
	case len(magic) == 4 && bytes.HasPrefix(magic, []byte("\x1f\x8b")):
		f.Compression, f.Foreign = "gzip", magic[3]&^gzipExtraAndName != 0
		f.text, err = gzip.NewReader(f.text)
	case bytes.HasPrefix(magic, []byte("\x28\xb5\x2f\xfd")), bytes.HasSuffix(magic, []byte("\x2a\x4d\x18")):
		var decoder *zstd.Decoder
		if decoder, err = zstd.NewReader(f.text); err == nil {
			f.Compression, f.text, f.release = "zstd", decoder, decoder.Close
		}
	case bytes.Equal(magic, []byte("PK\x03\x04")):
		return &tabular.Error{Message: "the file is a ZIP archive or a workbook, not text", Hint: "unpack it, or give it its real extension"}
	}
	return f.explain(err)
}

func (f *File) decode(name string) error {
	f.Encoding = cmp.Or(name, "utf-8")
	charset, err := findEncoding(f.Encoding)
	if err != nil {
		return err
	}
	switch start := f.peek(); {
	case bytes.HasPrefix(start, []byte("\ufeff")):
		f.Marked, f.Encoding = true, "utf-8"
		_, err := io.CopyN(io.Discard, f, int64(len("\ufeff")))
		return err
	case bytes.HasPrefix(start, []byte("\xff\xfe")), bytes.HasPrefix(start, []byte("\xfe\xff")):
		charset, f.Encoding = unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM), "utf-16"
	}
	if charset != unicode.UTF8 {
		f.text, f.Transcoded, f.Foreign = charset.NewDecoder().Reader(f.text), true, true
	}
	return nil
}

func findEncoding(name string) (encoding.Encoding, error) {
	for _, spelling := range []string{name, strings.ReplaceAll(name, "-", "")} {
		if charset, err := htmlindex.Get(spelling); err == nil && charset != encoding.Replacement {
			return charset, nil
		}
		if charset, err := ianaindex.IANA.Encoding(spelling); err == nil && charset != nil {
			return charset, nil
		}
	}
	return nil, &tabular.Error{Message: fmt.Sprintf("%q is not a known encoding", name), Hint: SetEncoding}
}

// peek gives the next four bytes. The readers beneath repeat an error at the next read.
func (f *File) peek() []byte {
	buffered := bufio.NewReader(f.text)
	f.text = buffered
	start, _ := buffered.Peek(4)
	return start
}

// Read gives io.EOF only at the true end, and a *tabular.Error for compressed data that is cut short.
func (f *File) Read(buffer []byte) (int, error) {
	size, err := f.text.Read(buffer)
	if errors.Is(err, io.EOF) {
		return size, io.EOF
	}
	return size, f.explain(err)
}

func (f *File) explain(err error) error {
	if err == nil || f.Compression == Uncompressed || errors.As(err, new(*fs.PathError)) {
		return err
	}
	return &tabular.Error{Message: fmt.Sprintf("the %s data is damaged or cut short: %v", f.Compression, err), Hint: "fetch the file again"}
}

// ExpectedSize is a rough size of the text, so that a small file gets small buffers.
func (f *File) ExpectedSize() int64 {
	if f.Compression == Uncompressed {
		return f.size
	}
	return f.size * 8
}

// ShareRead tells how much of the file has been read.
func (f *File) ShareRead() float64 {
	position, err := f.file.Seek(0, io.SeekCurrent)
	if err != nil || position >= f.size {
		return 1
	}
	return float64(position) / float64(f.size)
}

// Close frees the file.
func (f *File) Close() {
	f.release()
	_ = f.file.Close() // nothing was written
}
