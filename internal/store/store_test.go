package store

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, dir string) *Store {
	t.Helper()
	s, err := Open(t.Context(), dir)
	must(t, err)
	return s
}

func TestTrimTakesTheExpiredThenTheOldestButNothingInUse(t *testing.T) {
	dir := t.TempDir()
	writer, reader, trimmer := open(t, dir), open(t, dir), open(t, dir)
	ages := map[string]time.Duration{"held": 50 * time.Hour, "expired": 25 * time.Hour, "old": 3 * time.Hour, "new": time.Hour}
	for key := range ages {
		scratch := writer.Scratch()
		must(t, os.WriteFile(scratch, make([]byte, 100), 0o666))
		_, err := writer.Results.Put(key, scratch)
		must(t, err)
	}
	must(t, writer.Close())
	if _, ok := reader.Results.Hold("held"); !ok {
		t.Fatal("the result is not there")
	}
	for key, age := range ages {
		must(t, os.Chtimes(filepath.Join(trimmer.Results.dir, key), time.Time{}, time.Now().Add(-age)))
	}
	left := func(budget uint64, want ...string) {
		t.Helper()
		must(t, trimmer.Results.Trim(budget))
		entries, err := os.ReadDir(trimmer.Results.dir)
		must(t, err)
		var got []string
		for _, entry := range entries {
			got = append(got, entry.Name())
		}
		if !slices.Equal(got, want) {
			t.Fatalf("a budget of %d leaves %v, want %v", budget, got, want)
		}
	}
	left(1000, "held", "new", "old")
	left(200, "held", "new")
	left(0, "held")
	must(t, reader.Close())
	left(1000)
	must(t, trimmer.Close())
}

func TestHistoryKeepsTheNewestRunsOfEachPipe(t *testing.T) {
	s := open(t, t.TempDir())
	defer func() { must(t, s.Close()) }()
	start := func(pipes ...string) int64 {
		run := Run{Environment: "dev", Pipes: pipes, Started: time.Now()}
		must(t, s.History.Start(t.Context(), &run))
		must(t, s.History.Append(t.Context(), run.ID, []json.RawMessage{[]byte("{}")}))
		return run.ID
	}
	both, first := start("busy", "rare"), start("busy")
	for range RunsKept {
		start("busy")
	}
	for _, c := range []struct {
		filter Filter
		want   int
	}{{Filter{Pipe: "BUSY"}, RunsKept}, {Filter{Pipe: "rare"}, 1}, {Filter{ID: both}, 1}, {Filter{ID: first}, 0}, {Filter{Environment: "prod"}, 0}} {
		if runs, err := s.History.Runs(t.Context(), c.filter); err != nil || len(runs) != c.want {
			t.Errorf("%+v: %d runs, want %d (%v)", c.filter, len(runs), c.want, err)
		}
	}
	if events, err := s.History.Events(t.Context(), first); err != nil || len(events) > 0 {
		t.Errorf("a dropped run left %d events (%v)", len(events), err)
	}
}

func TestANewerFormatIsRefused(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "odd ?#% name")
	s := open(t, dir)
	_, err := s.History.db.ExecContext(t.Context(), "INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, true)")
	must(t, err)
	must(t, s.Close())
	if _, err := Open(t.Context(), dir); err == nil || !strings.Contains(err.Error(), "newer Penstock") {
		t.Fatalf("got %v", err)
	}
}

func TestPublishingAcrossDevicesKeepsPermissionsAndLeavesNothing(t *testing.T) {
	s, dir := open(t, t.TempDir()), t.TempDir()
	defer func() { must(t, s.Close()) }()
	scratch, destination := s.Scratch(), filepath.Join(dir, "out.csv")
	must(t, os.WriteFile(scratch, []byte("new"), 0o666))
	must(t, os.WriteFile(destination, []byte("old"), 0o600))
	must(t, os.WriteFile(partial(destination), []byte("left by a killed run"), 0o666))
	must(t, moveAcrossDevices(scratch, destination))
	content, err := os.ReadFile(destination)
	must(t, err)
	info, err := os.Stat(destination)
	must(t, err)
	if entries, _ := os.ReadDir(dir); string(content) != "new" || info.Mode().Perm() != 0o600 || len(entries) != 1 {
		t.Fatalf("content %q, mode %v, %d files", content, info.Mode(), len(entries))
	}
}
