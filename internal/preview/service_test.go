package preview

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// start serves an empty project. The channel holds a token once the step cache has learnt something.
func start(t *testing.T) (s *Service, root string, cached <-chan struct{}) {
	root, learnt := t.TempDir(), make(chan struct{}, 1)
	must(t, os.WriteFile(filepath.Join(root, "penstock.yaml"), []byte("name: test"), 0o666))
	s = New(root, func() {
		select {
		case learnt <- struct{}{}:
		default:
		}
	})
	return s, root, learnt
}

func lookAt(nodes string) Paging {
	return Paging{Look: Look{Target: Target{Subject: Subject{Pipe: "p", Drafts: map[string]string{"pipes/p.yaml": "nodes: [" + nodes + "]"}}, Box: "n"}}}
}

func TestSlowWorkIsStoppedAndSaysSo(t *testing.T) {
	s, _, _ := start(t)
	defer func() { must(t, s.Close()) }()
	s.timeout = 200 * time.Millisecond
	// To find a pivot's columns, even a check has to compute.
	slow := lookAt("{slow: {sql: 'SELECT max(hash(i)) AS k FROM range(100000000000000) t(i)'}}, {n: {pivot: {column: k, measures: {n: count(*)}}}}")
	rows, err := s.Rows(t.Context(), "main", slow)
	must(t, err)
	checked, err := s.Check(t.Context(), slow.Subject)
	must(t, err)
	for what, problems := range map[string][]Problem{"preview": rows.Problems, "check": checked.Problems} {
		if len(problems) != 1 || problems[0].Message != "the "+what+" was stopped after 0.2 seconds" {
			t.Errorf("%s: %#v", what, problems)
		}
	}
	s.timeout = Timeout
	if rows, err = s.Rows(t.Context(), "main", lookAt("{n: {sql: SELECT 1}}")); err != nil || len(rows.Rows) != 1 {
		t.Errorf("the next preview: %+v, %v", rows, err)
	}
}

func TestTheCacheGivesUpANodeThatWasEditedAway(t *testing.T) {
	s, _, cached := start(t)
	defer func() { must(t, s.Close()) }()
	// The first rows of n come at once, and the rest never.
	_, err := s.Rows(t.Context(), "main", lookAt("{one: {sql: SELECT 1 AS k}}, {n: {sql: 'SELECT i FROM range(100000000000000) t(i) WHERE i < 300000 OR hash(i) = (FROM one)'}}"))
	must(t, err)
	<-cached // the input is stored, so n is next
	_, err = s.Rows(t.Context(), "main", lookAt("{n: {sql: SELECT 2}}"))
	must(t, err)
	select {
	case <-cached:
	case <-time.After(Timeout / 2):
		t.Error("the newer node was not stored")
	}
}

func TestClosingLeavesNoScratchFolder(t *testing.T) {
	s, root, cached := start(t)
	for i := range 3 {
		rows, err := s.Rows(t.Context(), "main", lookAt(fmt.Sprintf("{n: {sql: SELECT %d}}", i)))
		if err != nil || *rows.Rows[0][0] != fmt.Sprint(i) {
			t.Fatal(rows, err)
		}
		<-cached
	}
	must(t, s.Close())
	if left, err := os.ReadDir(filepath.Join(root, ".penstock/cache/tmp")); err != nil || len(left) > 0 {
		t.Error(left, err)
	}
}

func TestReadingStoredRowsHasAShorterLimit(t *testing.T) {
	s, _, _ := start(t)
	defer func() { must(t, s.Close()) }()
	s.readTimeout = time.Nanosecond
	const slow = "reading the rows was stopped after 1e-09 seconds"
	paging := lookAt("{n: {sql: 'FROM range(200) t(i)'}}")
	paging.Sample.Filter = "i > 1"
	rows, err := s.Rows(t.Context(), "main", paging)
	must(t, err)
	matches, err := s.Count(t.Context(), "main", paging.Look)
	must(t, err)
	if rows.Unfit == nil || rows.Unfit.Message != slow || len(rows.Columns) != 1 || matches.Unfit == nil {
		t.Errorf("%+v and %+v", rows, matches)
	}
	if _, err := s.Statistics(t.Context(), "main", paging.Target); err == nil || err.Error() != slow {
		t.Error(err)
	}
	s.readTimeout = ReadTimeout
	if rows, err = s.Rows(t.Context(), "main", paging); err != nil || len(rows.Rows) != Limit {
		t.Errorf("the next page: %+v, %v", rows, err)
	}
}

func TestACancelledDownloadLeavesNoFile(t *testing.T) {
	s, root, _ := start(t)
	defer func() { must(t, s.Close()) }()
	scratch := func() []string {
		files, _ := filepath.Glob(filepath.Join(root, ".penstock/cache/tmp/*/[0-9]*")) // the pattern is valid
		return files
	}
	// These rows are quick to count, and slow to write.
	slow := lookAt(`{n: {sql: "SELECT levenshtein(repeat('a', 200), repeat(i::VARCHAR, 40)) FROM range(5000000) t(i)"}}`)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		for len(scratch()) < 2 && ctx.Err() == nil { // the download's file, and the engine's
			continue
		}
		cancel()
	}()
	if _, err := s.Prepare(ctx, Download{Look: slow.Look, Format: "csv"}); !errors.Is(err, context.Canceled) || len(scratch()) > 0 {
		t.Error(err, scratch())
	}
}
