package store

import (
	"encoding/json"
	"io/fs"
	"math"
	"path/filepath"
	"slices"
	"testing"

	"penstock/internal/sqlite"

	"github.com/pressly/goose/v3"
)

func TestACatalogueOfTheFirstFormatOpensWhole(t *testing.T) {
	ctx, dir := t.Context(), t.TempDir()
	db, err := sqlite.Open(filepath.Join(dir, "catalogue.db"), sqlite.Lazy)
	must(t, err)
	scripts, err := fs.Sub(migrations, "migrations")
	must(t, err)
	provider, err := goose.NewProvider(goose.DialectSQLite3, db, scripts)
	must(t, err)
	_, err = provider.UpTo(ctx, 1)
	must(t, err)
	_, err = db.ExecContext(ctx, `INSERT INTO runs VALUES (7, 'dev', 'aborted', 1000000, 3000000, 'ann', 'editor', 'penstock run', 'abc', 'gone');
		INSERT INTO run_pipes VALUES ('dev', 'p', 7);
		INSERT INTO last_good VALUES ('dev', 'p.a', '{}')`)
	must(t, err)
	written := []string{
		`{"start":{"nodes":["p.a","p.b"]}}`, `{"statement":{"nodes":["p.a"],"sql":"SELECT 1"}}`, `{"work":{"label":"computing p"}}`,
		`{"log":{"node":"p.a","message":"hello"}}`, `{"node":{"name":"p.a","status":"finished"}}`,
	}
	for _, event := range written {
		_, err = db.ExecContext(ctx, "INSERT INTO events (run, event) VALUES (7, ?)", event)
		must(t, err)
	}
	must(t, db.Close())

	s := open(t, dir)
	defer func() { must(t, s.Close()) }()
	gives := func(want ...string) func([]json.RawMessage, error) {
		return func(got []json.RawMessage, err error) {
			t.Helper()
			if err != nil || !slices.EqualFunc(got, want, func(a json.RawMessage, b string) bool { return string(a) == b }) {
				t.Errorf("got %s (%v), want %s", got, err, want)
			}
		}
	}
	trail := Trail{s.History, "dev", "P", "P.A"}
	gives(written...)(s.History.Events(ctx, 7))
	gives(written[1])(trail.Statements(ctx, 7))
	gives(written[3])(s.History.EventsAbout(ctx, 7, "log", "p.A"))
	gives(written[4])(s.History.EventsAbout(ctx, 7, "node", "p.A"))
	for node, want := range map[string]int64{"p.a": 7, "p.B": 7, "p.c": 0} {
		trail.Node = node
		if got, err := trail.NewestBefore(ctx, math.MaxInt64); err != nil || got != want {
			t.Errorf("the newest run of %s is %d (%v), want %d", node, got, err, want)
		}
	}
	if runs, err := s.History.Runs(ctx, Filter{ID: 7}); err != nil || len(runs) != 1 || runs[0].User != "ann" || *runs[0].Seconds != 2 {
		t.Errorf("the runs are %+v (%v)", runs, err)
	}
	if states, err := s.History.LastGood(ctx, "dev"); err != nil || states["p.a"] != "{}" {
		t.Errorf("the last good states are %v (%v)", states, err)
	}
}
