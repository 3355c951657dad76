package table

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"
	"time"

	"penstock/internal/diag"
	"penstock/internal/tabular"
)

// ErrKeyReused means that an idempotency key came before with other rows.
var ErrKeyReused = errors.New("the idempotency key has been used for other rows")

// Rows are in a segment, or else are Count lines of NDJSON. Either way they have the table's declared columns.
type Rows struct {
	Segment *Segment
	// Each line ends in a line feed, and ReadNDJSON must be sure to take it.
	NDJSON []byte
	Count  int64
}

func (r Rows) part(columns []tabular.Column) part {
	if r.Segment != nil {
		return r.Segment.part(columns)
	}
	return part{rows: r.Count, size: r.Count, columns: columns, payload: r.NDJSON}
}

// Batch is stored whole or not at all.
type Batch struct {
	Spec Spec
	// Quarantined has the columns of QuarantineOf.
	Accepted, Quarantined Rows
	// Key, if set, makes the batch count once. Digest tells whether a repeat is the same batch.
	Key, Digest string
	// Cause is Events or Appended, and Note is for the table's versions, such as a file's name.
	Cause Cause
	Note  string
}

// Receipt is what became of a batch.
type Receipt struct {
	Accepted, Quarantined int64
	// Repeated means that it was stored before, and that the counts are from then.
	Repeated bool
	// Refusal is ErrKeyReused, or a diagnostic for a declared type that the stored rows do not have.
	Refusal error
}

// Append stores the batches in one transaction, which is on the disk when it returns.
func (s *Store) Append(ctx context.Context, batches []Batch) ([]Receipt, error) {
	receipts := make([]Receipt, len(batches))
	return receipts, s.write(ctx, func(ctx context.Context, tx *sql.Tx) (err error) {
		all := &appending{tx: tx}
		for i, batch := range batches {
			if receipts[i], err = all.add(ctx, batch); err != nil {
				return err
			}
		}
		return all.store(ctx)
	})
}

// Recall gives what Append would if the batch's key has come before, and otherwise the zero Receipt.
func (s *Store) Recall(ctx context.Context, batch Batch) (receipt Receipt, err error) {
	err = s.read(ctx, func(tx *sql.Tx) (err error) {
		receipt, err = (&appending{tx: tx}).recall(ctx, batch)
		return err
	})
	return receipt, err
}

func (a *appending) recall(ctx context.Context, batch Batch) (Receipt, error) {
	if err := a.prepare(ctx, &a.readReceipt, "SELECT digest, accepted, quarantined FROM receipts WHERE tab = ? AND key = ?"); err != nil {
		return Receipt{}, err
	}
	var digest string
	receipt := Receipt{Repeated: true}
	err := a.readReceipt.QueryRowContext(ctx, batch.Spec.Name, batch.Key).Scan(&digest, &receipt.Accepted, &receipt.Quarantined)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return Receipt{}, nil
	case err == nil && digest != batch.Digest:
		return Receipt{Refusal: ErrKeyReused}, nil
	}
	return receipt, err
}

// appending gathers a transaction's rows by table, so that many small batches become one part.
type appending struct {
	tx     *sql.Tx
	tables []*growing

	readReceipt, writeReceipt *sql.Stmt
}

// prepare is for what runs once for each batch, since compiling costs more than running. The transaction closes it.
func (a *appending) prepare(ctx context.Context, statement **sql.Stmt, query string) (err error) {
	if *statement == nil {
		*statement, err = a.tx.PrepareContext(ctx, query)
	}
	return err
}

type growing struct {
	Batch
	*strand
	added []part
}

func (a *appending) add(ctx context.Context, batch Batch) (receipt Receipt, err error) {
	if batch.Key != "" {
		if receipt, err = a.recall(ctx, batch); receipt != (Receipt{}) || err != nil {
			return receipt, err
		}
	}
	quarantine := QuarantineOf(batch.Spec.Name)
	accepted, quarantined := batch.Accepted.part(batch.Spec.Columns), batch.Quarantined.part(quarantine.Columns)
	if err := a.addPart(ctx, batch, accepted); diag.In(err) != nil {
		return Receipt{Refusal: err}, nil //nolint:nilerr // the other batches go on
	} else if err != nil {
		return receipt, err
	}
	if err := a.addPart(ctx, Batch{Spec: quarantine, Cause: batch.Cause, Note: batch.Note}, quarantined); err != nil {
		return receipt, err
	}
	if batch.Key != "" {
		if err = a.prepare(ctx, &a.writeReceipt, "INSERT INTO receipts VALUES (?, ?, ?, ?, ?, ?)"); err == nil {
			_, err = a.writeReceipt.ExecContext(ctx, batch.Spec.Name, batch.Key, batch.Digest, time.Now().UnixMicro(), accepted.rows, quarantined.rows)
		}
	}
	return Receipt{Accepted: accepted.rows, Quarantined: quarantined.rows}, err
}

func (a *appending) addPart(ctx context.Context, batch Batch, p part) error {
	if p.rows == 0 {
		return nil
	}
	g, err := a.growing(ctx, batch)
	if err != nil {
		return err
	}
	if !slices.Equal(g.columns, p.columns) {
		united, err := batch.Spec.united(g.columns, p.columns)
		if err != nil {
			return err
		}
		g.columns = united
	}
	if last := len(g.added) - 1; last >= 0 && p.file == "" && g.added[last].file == "" && slices.Equal(g.added[last].columns, p.columns) {
		run := &g.added[last]
		run.payload, run.rows, run.size = append(run.payload, p.payload...), run.rows+p.rows, run.size+p.rows
	} else {
		p.payload = slices.Clip(p.payload)
		g.added = append(g.added, p)
	}
	return nil
}

func (a *appending) growing(ctx context.Context, batch Batch) (*growing, error) {
	if i := slices.IndexFunc(a.tables, func(g *growing) bool { return strings.EqualFold(g.Spec.Name, batch.Spec.Name) }); i >= 0 {
		return a.tables[i], nil
	}
	all, err := liveStrands(ctx, a.tx, batch.Spec.Name)
	g := &growing{Batch: batch, strand: strandOf(all, "")}
	if err == nil && g.strand == nil {
		g.strand, err = begin(ctx, a.tx, batch.Spec.Name, "", batch.Spec.Columns)
	}
	a.tables = append(a.tables, g)
	return g, err
}

func (a *appending) store(ctx context.Context) error {
	for _, g := range a.tables {
		if len(g.added) == 0 {
			continue
		}
		before := g.rows
		if err := g.grow(ctx, a.tx, g.added...); err != nil {
			return err
		}
		note := strings.TrimSpace("added " + diag.Count(g.rows-before, "row") + " " + g.Note)
		if err := addVersion(ctx, a.tx, g.Spec.Name, g.Cause, note); err != nil {
			return err
		}
	}
	return nil
}
