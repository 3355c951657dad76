package xlsx

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"
	"github.com/richardlehane/mscfb"
	"golang.org/x/text/encoding/unicode"

	"penstock/internal/tabular"
)

const saveAsXLSX = "open it in a spreadsheet program and save it as .xlsx"

// archive is the ZIP file of a workbook.
type archive struct {
	file  *os.File
	size  int64
	parts map[string]*zip.File
}

func openArchive(name string) (*archive, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	a := &archive{file: file, parts: map[string]*zip.File{}}
	info, err := file.Stat()
	if err != nil {
		a.close()
		return nil, err
	}
	a.size = info.Size()
	entries, err := zip.NewReader(file, a.size)
	if err != nil {
		defer a.close()
		return nil, a.explainNoZip(err)
	}
	for _, part := range entries.File {
		a.parts[partKey(part.Name)] = part
	}
	return a, nil
}

// partKey forgives what Excel does in the name of a part.
func partKey(name string) string {
	return strings.ToLower(path.Join("/", strings.ReplaceAll(name, `\`, "/")))
}

func (a *archive) explainNoZip(cause error) error {
	start, _ := bufio.NewReader(io.NewSectionReader(a.file, 0, a.size)).Peek(64)
	switch {
	case len(start) == 0:
		return &tabular.Error{Message: "the file is empty, so it is not a workbook", Hint: "fetch the file again"}
	case bytes.HasPrefix(start, []byte("PK")):
		return damaged(0, "its archive is cut short (%v)", cause)
	case bytes.HasPrefix(start, []byte("\xd0\xcf\x11\xe0")):
		streams, err := mscfb.New(a.file)
		if err == nil && slices.ContainsFunc(streams.File, func(f *mscfb.File) bool { return f.Name == "EncryptedPackage" }) {
			return &tabular.Error{Message: "the workbook is encrypted", Hint: "save a copy with no password"}
		}
		return &tabular.Error{Message: "the file is in the old .xls format, or another of Office 97-2003", Hint: saveAsXLSX}
	case bytes.HasPrefix(bytes.TrimLeft(start, "\ufeff \t\r\n"), []byte("<")):
		return &tabular.Error{Message: "the file is HTML or XML, not a workbook", Hint: saveAsXLSX}
	default:
		return &tabular.Error{Message: "the file is not a workbook", Hint: "give it its real extension, such as .csv"}
	}
}

// scan gives a part's XML to use, and checks the rest of the part if use reads to its end.
func (a *archive) scan(ctx context.Context, name string, limit uint64, use func(*scanner) error) error {
	part := a.parts[partKey(name)]
	if part == nil {
		return damaged(0, "it lacks the part %s", name)
	}
	// The ZIP reader gives no more than the stated size.
	if limit = min(limit, allowedSize(min(part.CompressedSize64, uint64(a.size)))); part.UncompressedSize64 > limit {
		return overLimit(0, "unpacked, the part "+part.Name, limit)
	}
	packed, err := part.Open()
	if err != nil {
		return damaged(0, "%s: %v", part.Name, err)
	}
	defer packed.Close() //nolint:errcheck // nothing was written
	buffered := bufio.NewReader(packed)
	var text io.Reader = buffered
	if start, _ := buffered.Peek(2); string(start) == "\xff\xfe" || string(start) == "\xfe\xff" {
		text = unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Reader(text)
	}
	s := newScanner(ctx, text, part.Name, int64(part.UncompressedSize64))
	if err := use(s); s.err == nil {
		return err
	}
	return s.err
}

func (a *archive) close() {
	_ = a.file.Close() // nothing was written
}
