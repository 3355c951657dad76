package folder

import (
	"context"
	"maps"
	"os"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fsnotify/fsnotify"
)

// everything stands for a call with nil.
const everything = "*"

// watch returns a function that waits for a path, and gives all that was told until then.
func watch(t *testing.T, f *Folder) (*watcher, func(string) []string) {
	w, err := newWatcher(f.root, maxFolders)
	must(t, err)
	calls, done := make(chan []string, 1000), make(chan error)
	go func() { done <- w.run(t.Context(), func(paths []string) { calls <- paths }) }()
	t.Cleanup(func() { must(t, <-done) })
	return w, func(want string) (told []string) {
		t.Helper()
		for !slices.Contains(told, want) {
			select {
			case paths := <-calls:
				if told = append(told, paths...); paths == nil {
					told = append(told, everything)
				}
			case <-time.After(time.Minute):
				t.Fatalf("told of %q, but not of %s", told, want)
			}
		}
		return told
	}
}

func TestWatchFollowsFilesAndFolders(t *testing.T) {
	f := newFolder(t, "pipes/a.yaml", "")
	w, await := watch(t, f)
	for range 2 {
		f.put(t, "pipes/a.yaml~", "saved by rename")
		must(t, os.Rename(f.at("pipes/a.yaml~"), f.at("pipes/a.yaml")))
		await("pipes/a.yaml")
	}
	// A checkout removes a folder and makes it again.
	must(t, os.RemoveAll(f.at("pipes")))
	f.put(t, "pipes/new/deep/b.yaml", "")
	await("pipes/new/deep/b.yaml")
	must(t, os.Rename(f.at("pipes/new"), f.at("pipes/moved")))
	await(everything)
	f.put(t, "pipes/moved/deep/c.yaml", "")
	await("pipes/moved/deep/c.yaml")
	w.events.Errors <- fsnotify.ErrEventOverflow
	await(everything)
	f.put(t, "pipes/moved/d.yaml", "")
	await("pipes/moved/d.yaml")
}

func TestWatchSkipsWhatIsNotTheProject(t *testing.T) {
	t.Setenv("PENSTOCK_STATE", "")
	f := newFolder(t, "pipes/a.yaml", "", "var/cache/x", "")
	_, await := watch(t, f)
	f.put(t, "penstock.yaml", "name: test\nstate: var/cache\n")
	await("penstock.yaml")
	for _, path := range []string{".git/HEAD", "pipes/.a.yaml.swp", "node_modules/a/b.js", "var/cache/x"} {
		f.put(t, path, "changed")
	}
	_, err := f.Save("pipes/b.yaml", "", "", nil)
	must(t, err)
	if told := slices.DeleteFunc(await("pipes/b.yaml"), func(path string) bool { return path == "penstock.yaml" }); len(told) != 1 {
		t.Errorf("told of %q", told)
	}
}

func TestTheLimitOnFoldersFavoursDefinitions(t *testing.T) {
	f := newFolder(t, "archive/a/x", "", "data/2020/x", "", "pipes/eu/a.yaml", "")
	w, err := newWatcher(f.root, 2)
	must(t, err, w.events.Close())
	if got := slices.Sorted(maps.Keys(w.folders)); !slices.Equal(got, []string{"data", "pipes", "pipes/eu"}) {
		t.Errorf("watching %q", got)
	}
}

func TestEndlessWritesDoNotStarveTheCaller(t *testing.T) {
	w, err := newWatcher(newFolder(t).root, maxFolders)
	must(t, err, w.events.Close())
	synctest.Test(t, func(t *testing.T) {
		w.events.Events, w.events.Errors = make(chan fsnotify.Event), nil
		ctx, cancel := context.WithCancel(t.Context())
		calls, done := 0, make(chan error)
		go func() { done <- w.run(ctx, func([]string) { calls++ }) }()
		for ticks, end := time.Tick(quiet/4), time.Now().Add(patience*7/2); (<-ticks).Before(end); {
			w.events.Events <- fsnotify.Event{Name: w.root + "/data/log.csv", Op: fsnotify.Write}
		}
		cancel()
		if must(t, <-done); calls != 3 {
			t.Errorf("%d calls, want 3", calls)
		}
	})
}
