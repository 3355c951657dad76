package table

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"penstock/internal/duck"
	"penstock/internal/tabular"
)

type fixture struct {
	*testing.T
	*Store
	engine *duck.Engine
	spec   Spec
}

func newFixture(t *testing.T, key ...string) fixture {
	f := fixture{T: t, spec: Spec{Name: "t", Key: key, Columns: []tabular.Column{{Name: "n", Type: "BIGINT"}, {Name: "k", Type: "BIGINT"}}}}
	var err error
	f.Store, err = Open(t.Context(), t.TempDir(), "dev")
	f.must(err)
	f.engine, err = duck.Open(t.Context(), duck.Config{Timezone: "UTC", Connections: 3})
	f.must(err)
	t.Cleanup(func() { f.must(errors.Join(f.engine.Close(), f.Close())) })
	return f
}

func (f fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Error(err)
	}
}

// add appends the numbers from first on, with k going round a thousand values.
func (f fixture) add(first, count int) {
	var lines strings.Builder
	for n := first; n < first+count; n++ {
		fmt.Fprintf(&lines, `{"n":%d,"k":%d}`+"\n", n, n%1000)
	}
	_, err := f.Append(f.Context(), []Batch{{Spec: f.spec, Cause: Events, Accepted: Rows{NDJSON: []byte(lines.String()), Count: int64(count)}}})
	f.must(err)
}

func (f fixture) snapshot() *Snapshot {
	snap, err := f.Snapshot(f.Context(), f.spec)
	f.must(err)
	return snap
}

// read closes the snapshot.
func (f fixture) read(snap *Snapshot, since Position) (numbers []int64) {
	reader, err := snap.Reader(f.engine)
	f.must(err)
	sql, err := reader.Select(f.Context(), since)
	f.must(err)
	f.must(f.engine.Query(f.Context(), duck.Statement{SQL: "SELECT n FROM (" + sql + ") ORDER BY n"}, func(row []any) error {
		numbers = append(numbers, row[0].(int64))
		return nil
	}))
	f.must(snap.Close(f.Context(), f.engine))
	return numbers
}

func (f fixture) wantRun(what string, numbers []int64, first, end int) {
	f.Helper()
	if len(numbers) != end-first || (end > first && (numbers[0] != int64(first) || numbers[len(numbers)-1] != int64(end-1) || len(slices.Compact(numbers)) != end-first)) {
		f.Errorf("%s: %d rows, want each from %d up to %d", what, len(numbers), first, end)
	}
}

func (f fixture) files() int {
	f.must(f.Sweep(f.Context()))
	entries, err := os.ReadDir(f.segments())
	f.must(err)
	return len(entries)
}

func TestCompactionChangesNoStampPositionOrVersion(t *testing.T) {
	f, random := newFixture(t), rand.New(rand.NewPCG(1, 2))
	var positions []Position
	ends := []int{0}
	for range 24 {
		end, count := ends[len(ends)-1], 1+random.IntN(50)
		f.add(end, count)
		held := f.snapshot()
		f.must(f.Tidy(f.Context(), f.engine, f.spec, true))
		f.files()
		if stamp, _ := f.Stamp(f.Context(), f.spec); stamp != held.Stamp {
			t.Fatalf("the stamp went from %q to %q", held.Stamp, stamp)
		}
		positions, ends = append(positions, held.Position()), append(ends, end+count)
		f.wantRun("a snapshot from before", f.read(held, Position{}), 0, end+count)
	}
	if files := f.files(); files > 6 {
		t.Errorf("24 commits are in %d files", files)
	}
	f.wantRun("since a position", f.read(f.snapshot(), positions[4]), ends[5], ends[24])
	_, err := f.Rollback(f.Context(), "T", 3)
	f.must(err)
	f.add(ends[3], 5)
	f.wantRun("after a rollback", f.read(f.snapshot(), Position{}), 0, ends[3]+5)
	f.must(f.Drop(f.Context(), "t"))
	if files := f.files(); files > 0 {
		t.Errorf("a drop leaves %d files", files)
	}
}

func TestADeleteSparesWhatArrivesMeanwhile(t *testing.T) {
	f := newFixture(t)
	const rounds, each = 60, 20
	f.add(0, 100)
	var others sync.WaitGroup
	others.Go(func() {
		for i := range rounds {
			f.add(100+i*each, each)
		}
	})
	others.Go(func() {
		for range 10 {
			f.must(errors.Join(f.Tidy(f.Context(), f.engine, f.spec, true), f.Sweep(f.Context())))
		}
	})
	for below := 10; below <= 100; below += 10 {
		deleted, err := f.Delete(f.Context(), f.engine, f.spec, Deletion{Where: duck.Statement{SQL: fmt.Sprint("n < ", below)}})
		if f.must(err); deleted != 10 {
			t.Errorf("deleted %d rows below %d", deleted, below)
		}
	}
	others.Wait()
	f.wantRun("the rest", f.read(f.snapshot(), Position{}), 100, 100+rounds*each)
}

func TestCleaningKeepsTheLatestOfEachKey(t *testing.T) {
	f := newFixture(t, "k")
	for i, want := range []int64{1000, 1000, 1010} {
		count := []int{1000, 1500, 10}[i]
		end := []int{1000, 2500, 2510}[i]
		f.add(end-count, count)
		f.wantRun("before cleaning", f.read(f.snapshot(), Position{}), end-1000, end)
		f.must(f.Tidy(f.Context(), f.engine, f.spec, true))
		snap := f.snapshot()
		if stored, _ := snap.Stored(); stored != want {
			t.Errorf("round %d stores %d rows, want %d", i, stored, want)
		}
		f.wantRun("after cleaning", f.read(snap, Position{}), end-1000, end)
	}
}

func TestADeleteCanBeUndoneUnderSteadyEvents(t *testing.T) {
	now := time.Now()
	var versions []Version
	// Ten commits a second for two hours, with a delete after the first minute, thinned once a minute.
	const commits, deletion = 72_000, 600
	for n := int64(1); n <= commits; n++ {
		v := Version{Number: n, At: now.Add(time.Duration(n-commits) * 100 * time.Millisecond), Cause: Events, Rows: n, strands: map[int64]int64{min(n/deletion, 1): n}}
		if n == deletion {
			v.Cause = Deleted
		}
		if versions = slices.Insert(versions, 0, v); n%600 == 0 {
			dropped := thinned(versions, v.At)
			versions = slices.DeleteFunc(versions, func(v Version) bool { return slices.Contains(dropped, v.Number) })
		}
	}
	if !slices.ContainsFunc(versions, func(v Version) bool { return v.Number == deletion-1 }) || len(versions) > 120 || len(versions) < 100 {
		t.Errorf("%d versions are kept, the oldest being %d", len(versions), versions[len(versions)-1].Number)
	}
	if dropped := thinned(versions, now.Add(Lifetime+time.Second)); len(dropped) != len(versions)-1 {
		t.Errorf("after a week, %d of %d versions go", len(dropped), len(versions))
	}
}

func TestOnlyOldIdempotencyKeysExpire(t *testing.T) {
	f := newFixture(t)
	repeated := func(key string) bool {
		receipts, err := f.Append(f.Context(), []Batch{{Spec: f.spec, Key: key, Accepted: Rows{NDJSON: []byte("{}\n"), Count: 1}}})
		f.must(err)
		return receipts[0].Repeated
	}
	repeated("old")
	repeated("new")
	_, err := f.db.ExecContext(f.Context(), "UPDATE receipts SET at = at - ? WHERE key = 'old'", Lifetime.Microseconds())
	f.must(errors.Join(err, f.Expire(f.Context())))
	if repeated("old") || !repeated("new") {
		t.Error("the wrong key was forgotten")
	}
}
