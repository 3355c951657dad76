package endpoint

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"sync"
	"time"

	"github.com/klauspost/compress/gzip"

	"penstock/internal/tabular"
)

const (
	// maxHeld is the largest answer that is kept in memory. Any larger waits in a file while it is sent.
	maxHeld = 2 << 20
	// maxStreams bounds those files, which slow clients could otherwise pile up.
	maxStreams = 128
	// minZipped is the size below which compressing saves no packet.
	minZipped = 512
)

// Answer is the whole body of a response. Its query has ended, so sending it holds nothing up.
type Answer struct {
	// Tag is the same for the same rows, whenever they were computed.
	Tag  string
	Size int64

	body []byte
	file *os.File // in the place of body. It has no name, so it is gone once it is closed.
	// closed is called then.
	closed func()

	binary, volatile bool
	inputs           *witness
	// ownInputs means that no other answer shares them.
	ownInputs bool

	zipping sync.Once
	zipped  []byte
}

func (a *Answer) lasting() bool { return a.file == nil && !a.volatile }

// cost leaves room for the compressed body.
func (a *Answer) cost() int64 {
	cost := int64(cap(a.body))
	if a.Compressible() {
		cost += a.Size * 3 / 4
	}
	if a.ownInputs {
		cost += a.inputs.size()
	}
	return cost
}

// Compressible reports whether gzip is worth its time.
func (a *Answer) Compressible() bool { return !a.binary && a.Size >= minZipped }

// Send writes the body, once.
func (a *Answer) Send(to io.Writer) (err error) {
	if a.file == nil {
		_, err = to.Write(a.body)
	} else {
		_, err = io.Copy(to, io.NewSectionReader(a.file, 0, a.Size))
	}
	return err
}

// SendZipped is Send through gzip.
func (a *Answer) SendZipped(to io.Writer) error {
	if a.file != nil {
		return a.zip(to)
	}
	a.zipping.Do(func() {
		var zipped bytes.Buffer
		_ = a.zip(&zipped) // memory takes every write
		a.zipped = bytes.Clone(zipped.Bytes())
	})
	_, err := to.Write(a.zipped)
	return err
}

var zippers = sync.Pool{New: func() any {
	zipper, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed) // the level is valid
	return zipper
}}

func (a *Answer) zip(to io.Writer) error {
	zipper := zippers.Get().(*gzip.Writer)
	defer zippers.Put(zipper)
	zipper.Reset(to)
	return errors.Join(a.Send(zipper), zipper.Close())
}

// Close frees a large answer. It does nothing to one that others may share.
func (a *Answer) Close() {
	if a.file != nil {
		_ = a.file.Close() // nothing is left to read it
		a.closed()
	}
}

// spool gathers an answer.
type spool struct {
	*Answer
	service *Service
	scratch func() string
	hash    hash.Hash
}

func (s *spool) Write(data []byte) (int, error) {
	s.hash.Write(data)
	if s.Size += int64(len(data)); s.Size <= maxHeld {
		s.body = append(s.body, data...)
		return len(data), nil
	}
	if s.file == nil {
		if err := s.spill(); err != nil {
			return 0, err
		}
	}
	return s.file.Write(data)
}

func (s *spool) spill() (err error) {
	streams, path := &s.service.streams, s.scratch()
	if s.closed = func() { streams.Add(-1) }; streams.Add(1) > maxStreams {
		err = busy("too many large answers are being sent")
	} else {
		s.file, err = os.Create(path)
	}
	if err != nil {
		s.closed()
		return err
	}
	_, err = s.file.Write(s.body)
	s.body = nil
	return errors.Join(err, os.Remove(path))
}

// envelope opens a JSON answer.
func envelope(columns []tabular.Column) []byte {
	meta, _ := json.Marshal(tabular.Shown(columns)) // they are only text
	return fmt.Appendf(nil, `{"meta":%s,"data":`, meta)
}

// gather makes an answer of the rows that write gives in the call's format. In JSON, head comes before them.
func (s *Service) gather(c *call, head []byte, scratch func() string, write func(io.Writer) (rows int64, err error)) (*Answer, error) {
	began, wrapped := time.Now(), c.format.Name == "json"
	to := &spool{Answer: &Answer{binary: c.format.Binary}, service: s, scratch: scratch, hash: sha256.New()}
	var rows int64
	var err error
	if wrapped {
		_, err = to.Write(head)
	}
	if err == nil {
		rows, err = write(to)
	}
	if to.Tag = hex.EncodeToString(to.hash.Sum(nil)[:16]); err == nil && wrapped {
		_, err = fmt.Fprintf(to, `,"rows":%d,"statistics":{"elapsed":%.6f}}`+"\n", rows, time.Since(began).Seconds())
	}
	if err != nil {
		to.Close()
		return nil, err
	}
	return to.Answer, nil
}
