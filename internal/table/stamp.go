package table

import (
	"context"
	"database/sql"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"penstock/internal/sqlite"
)

// stamps remembers each table's stamp until any connection commits.
type stamps struct {
	db *sql.DB

	mu      sync.Mutex
	ask     *sql.Stmt
	commits int64
	byTable map[string]string
}

// Stamp changes whenever the table's rows do, and not when they are only moved between files. It takes microseconds.
func (s *Store) Stamp(ctx context.Context, spec Spec) (string, error) {
	s.stamps.mu.Lock()
	defer s.stamps.mu.Unlock()
	// An interrupted connection is replaced, and another one counts commits anew.
	err := s.stamps.refresh(context.WithoutCancel(ctx))
	return s.stamps.byTable[strings.ToLower(spec.Name)] + cutoffStamp(spec.Retention.cutoff().Unix(), spec), err
}

func cutoffStamp(cutoff int64, spec Spec) string {
	if spec.Retention.Keep == 0 {
		return ""
	}
	return "from " + strconv.FormatInt(cutoff, 10)
}

func strandStamp(id, rows int64) string { return fmt.Sprintf("%x:%d ", id, rows) }

func (t *stamps) refresh(ctx context.Context) (err error) {
	if t.ask == nil {
		if t.ask, err = t.db.PrepareContext(ctx, "PRAGMA data_version"); err != nil {
			return err
		}
	}
	var commits int64
	if err := t.ask.QueryRowContext(ctx).Scan(&commits); err != nil || (commits == t.commits && t.byTable != nil) {
		return err
	}
	t.commits, t.byTable = commits, map[string]string{}
	err = sqlite.QueryEach(ctx, t.db, func(rows *sql.Rows) error {
		var name string
		var id, count int64
		err := rows.Scan(&name, &id, &count)
		t.byTable[strings.ToLower(name)] += strandStamp(id, count)
		return err
	}, "SELECT tab, id, rows FROM strands WHERE live ORDER BY tab, writer")
	if err != nil {
		t.byTable = nil
	}
	return err
}
