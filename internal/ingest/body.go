package ingest

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"io"
	"os"

	"github.com/klauspost/compress/gzip"
)

const gzipMagic = "\x1f\x8b"

// otherMagic starts gzip, zstd, ZIP and Parquet. The readers of files would unpack some of them with no limit.
var otherMagic = []string{gzipMagic, "\x28\xb5\x2f\xfd", "PK\x03\x04", "PAR1\x15"}

// body is rows as text: the start in memory, and the rest still to be read, unless that is nil.
type body struct {
	head   []byte
	rest   io.Reader
	format string
	hash   hash.Hash // nil if there is no key
}

// receive goes by the first bytes to tell gzip, since clients often leave the header out.
func receive(post Post) (*body, error) {
	if post.Size > MaxBody {
		return nil, errTooLarge
	}
	b := &body{}
	err := b.start(&limited{from: post.Body, what: "the body"}, post.Size)
	if err == nil && bytes.HasPrefix(b.head, []byte(gzipMagic)) {
		var unpacked io.Reader
		if unpacked, err = gzip.NewReader(b.reader()); err != nil {
			return nil, unreadable("the gzip data", 0, err)
		}
		err = b.start(&limited{from: unpacked, what: "the gzip data"}, -1)
	}
	if err != nil {
		return nil, err
	}
	if post.Key != "" {
		b.hash = sha256.New()
		b.hash.Write(b.head)
	}
	b.format = cmp.Or(post.Format, sniff(b.head))
	return b, b.check(post.Format == "")
}

func (b *body) start(from io.Reader, size int64) error {
	if size < 0 || size > shortBody {
		size = shortBody
	}
	head := make([]byte, size+1)
	got, err := io.ReadFull(from, head)
	if b.head, b.rest = head[:got], from; err == io.EOF || err == io.ErrUnexpectedEOF {
		b.rest, err = nil, nil
	}
	return err
}

func (b *body) reader() io.Reader {
	if b.rest == nil {
		return bytes.NewReader(b.head)
	}
	return io.MultiReader(bytes.NewReader(b.head), b.rest)
}

func (b *body) check(sniffed bool) error {
	packed := len(b.head) >= 4 && string(b.head[1:4]) == "\x2a\x4d\x18" // a frame that zstd skips
	for _, magic := range otherMagic {
		packed = packed || bytes.HasPrefix(b.head, []byte(magic))
	}
	switch {
	case packed, b.format != jsonFormat && b.format != csvFormat:
		return refuse(Unsupported, "`penstock append` takes other files", "the body is not JSON or CSV, plain or compressed once with gzip")
	case b.rest != nil:
	case len(bytes.TrimSpace(b.head)) == 0:
		return refuse(Malformed, "send NDJSON, a JSON array or CSV", "the body is empty")
	case b.format == csvFormat && !bytes.ContainsAny(b.head, "\r\n") && sniffed:
		return refuse(Malformed, keepLines, "line 1: the body is not JSON, nor CSV with a header and rows")
	case b.format == csvFormat && !bytes.ContainsAny(b.head, "\r\n"):
		return refuse(Malformed, keepLines, "line 1: the body has no line break, so it is not CSV with a header and rows")
	}
	return nil
}

const keepLines = "with curl, use --data-binary, since -d drops a file's line breaks"

// save reads the rest.
func (b *body) save(path string) error {
	if b.rest != nil && b.hash != nil {
		b.rest = io.TeeReader(b.rest, b.hash)
	}
	return writeFile(path, b.reader())
}

func writeFile(path string, from io.Reader) error {
	const bufferSize = 256 << 10
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	// Hiding the methods of both makes the copy use this buffer, and not a smaller one.
	_, err = io.CopyBuffer(struct{ io.Writer }{file}, struct{ io.Reader }{from}, make([]byte, bufferSize))
	return errors.Join(err, file.Close())
}

func (b *body) digest() string {
	if b.hash == nil {
		return ""
	}
	return hex.EncodeToString(b.hash.Sum(nil))
}

var errTooLarge = refuse(TooLarge, "send the rows in several posts, or use `penstock append`", "the body is larger than %d MiB, which is the limit", MaxBody>>20)

// limited turns too many bytes, and any failure to get them, into a refusal.
type limited struct {
	from        io.Reader
	what        string
	size, lines int64
}

func (l *limited) Read(buffer []byte) (int, error) {
	got, err := l.from.Read(buffer)
	if l.size, l.lines = l.size+int64(got), l.lines+int64(bytes.Count(buffer[:got], []byte("\n"))); l.size > MaxBody {
		return 0, errTooLarge
	}
	if err != nil && err != io.EOF {
		return 0, unreadable(l.what, l.lines, err)
	}
	return got, err
}

func unreadable(what string, lines int64, err error) error {
	if errors.As(err, new(*Refusal)) {
		return err
	}
	return refuse(Malformed, "send it again", "line %d: %s is damaged or cut short: %v", lines+1, what, err)
}
