package ingest

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"penstock/internal/duck"
	"penstock/internal/fit"
	"penstock/internal/format/json"
	"penstock/internal/table"
	"penstock/internal/tabular"
)

const (
	// maxPayload is how many bytes of rows are committed as they are. More become a segment first,
	// so that no reader has to parse them.
	maxPayload = 1 << 20
	// smallSegment is the size of NDJSON up to which a segment has small blocks.
	smallSegment    = 32 << 20
	shownRejections = 5
)

// engines lends an engine that may use the store's drafts.
type engines func(ctx context.Context, work func(*duck.Engine) error) error

// intake gathers one batch.
type intake struct {
	*target
	store   *table.Store
	engines engines
	// folder is for files that last as long as the batch. Without one, all rows stay in memory.
	folder string

	accepted, quarantined heap
	receivedAt            string
	record                []byte
	result                Result
}

// heap is rows of NDJSON. Those that came first may be in a file.
type heap struct {
	data       []byte
	file       *os.File
	rows, size int64
}

func (in *intake) Accept(row []byte) error { return in.add(&in.accepted, "accepted", row) }

func (in *intake) Reject(r fit.Rejection) error {
	if len(in.result.Rejections) < shownRejections {
		in.result.Rejections = append(in.result.Rejections, fit.Rejection{Line: r.Line, Reason: r.Reason})
	}
	if in.receivedAt == "" {
		in.receivedAt = time.Now().UTC().Format("2006-01-02 15:04:05.000000+00")
	}
	record := append(append(append(in.record[:0], `{"received_at":"`...), in.receivedAt...), `","line":`...)
	record = json.AppendString(append(strconv.AppendInt(record, r.Line, 10), `,"reason":`...), r.Reason)
	in.record = append(json.AppendString(append(record, `,"raw":`...), r.Text), "}\n"...)
	return in.add(&in.quarantined, "quarantined", in.record)
}

func (in *intake) add(h *heap, name string, row []byte) (err error) {
	h.data, h.rows, h.size = append(h.data, row...), h.rows+1, h.size+int64(len(row))
	if len(h.data) <= maxPayload || in.folder == "" {
		return nil
	}
	if h.file == nil {
		if h.file, err = os.Create(filepath.Join(in.folder, name)); err != nil {
			return err
		}
	}
	return h.flush()
}

func (h *heap) flush() error {
	_, err := h.file.Write(h.data)
	h.data = h.data[:0]
	return err
}

// commit has read check the rows, and stores all of them or none.
func (in *intake) commit(ctx context.Context, batch table.Batch, read func() error, store func(table.Batch) (table.Receipt, error)) (Result, error) {
	defer func() {
		batch.Accepted.Segment.Release()
		batch.Quarantined.Segment.Release()
		_, _ = in.accepted.file.Close(), in.quarantined.file.Close() // there may be none, and they have been read
	}()
	batch.Spec = in.spec
	var receipt table.Receipt
	var err error
	// Append has the last word on a key. Asking first spares the work on a batch that is large.
	if batch.Key != "" && in.folder != "" {
		if receipt, err = in.store.Recall(ctx, batch); err != nil {
			return Result{}, err
		}
	}
	if receipt == (table.Receipt{}) {
		if err = read(); err == nil {
			batch.Accepted, err = in.seal(ctx, &in.accepted, in.spec.Columns)
		}
		if err == nil && in.quarantined.rows > 0 {
			batch.Quarantined, err = in.seal(ctx, &in.quarantined, table.QuarantineOf(in.spec.Name).Columns)
		}
		if err == nil {
			receipt, err = store(batch)
		}
	}
	if err != nil {
		return Result{}, err
	}
	return in.result.settle(batch, receipt)
}

func (in *intake) seal(ctx context.Context, h *heap, columns []tabular.Column) (rows table.Rows, err error) {
	if h.file == nil {
		return table.Rows{NDJSON: h.data, Count: h.rows}, nil
	}
	if err := h.flush(); err != nil {
		return rows, err
	}
	err = in.engines(ctx, func(engine *duck.Engine) (err error) {
		rows.Segment, err = in.store.Write(ctx, engine, duck.Statement{SQL: table.ReadNDJSON(h.file.Name(), columns)}, h.size <= smallSegment)
		return err
	})
	if err == nil && rows.Segment.Rows != h.rows {
		err = errors.New("the engine read another number of rows than were checked")
	}
	return rows, err
}

// inDraft gives the intake a folder for the length of work.
func (in *intake) inDraft(work func() (Result, error)) (result Result, err error) {
	worked := false
	failure := in.store.Draft(func(folder string) error {
		in.folder, worked = folder, true
		result, err = work()
		return nil
	})
	// Rows that are stored must not be reported as failed for a folder that the next sweep removes.
	if !worked {
		return result, failure
	}
	return result, err
}
