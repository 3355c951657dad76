package job

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"penstock/internal/diag"
	"penstock/internal/run"
)

func (b *bench) ids() []string { return copyEach(b.States(), func(s State) string { return s.ID }) }

func TestAnExitWithNoMessageIsACrash(t *testing.T) {
	b := newBench(t, "sh", "-c", "echo noise; seq 100 >&2; printf 'bad_alloc' >&2; exit 3")
	state := b.ends(b.start(), run.Failed, "the engine crashed (exit status 3)")
	if !state.Crashed || !strings.HasSuffix(state.Error, "100\n  bad_alloc") || strings.Count(state.Error, "\n  ") != linesKept {
		t.Errorf("%+v", state)
	}
}

func TestOnlyAFewRunAtOnce(t *testing.T) {
	b := newBench(t, "cat") // it runs until it is cancelled
	for range maxRunning {
		b.start()
	}
	if _, err := b.Start(Order{}); diag.In(err) == nil {
		t.Fatalf("got %v, want a refusal", err)
	}
	first := b.ids()[0]
	b.Cancel(first)
	b.ends(first, run.Aborted, "cancelled before it began")
	b.start()
	b.Close()
	if states := b.States(); len(states) != maxRunning+1 || slices.ContainsFunc(states, func(s State) bool { return s.Status != run.Aborted }) {
		t.Errorf("%+v", states)
	}
	if _, err := b.Start(Order{}); err == nil {
		t.Error("it started after Close")
	}
}

func TestFinishedJobsAreForgotten(t *testing.T) {
	b := newBench(t, "cat")
	stop := func(id string) string {
		b.Cancel(id)
		b.await(id, ended)
		return id
	}
	long, running := b.start("other"), b.start("sales")
	var short []string
	for range finishedKept {
		short = append(short, stop(b.start("Sales.paid")))
	}
	stop(long)
	if got := b.ids(); !slices.Equal(got, append([]string{long, running}, short[1:]...)) {
		t.Errorf("kept %q", got)
	}
	if b.Clear("sales"); !slices.Equal(b.ids(), []string{long, running}) {
		t.Errorf("kept %q", b.ids())
	}
	if b.Clear(""); !slices.Equal(b.ids(), []string{running}) {
		t.Errorf("kept %q", b.ids())
	}
}

func TestChangesAreAnnouncedSparinglyAndToTheLast(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var calls []time.Duration
		began := time.Now()
		r := NewRunner("", nil, func() { calls = append(calls, time.Since(began)) })
		for range 100 {
			r.touch()
			synctest.Wait()
		}
		if r.Close(); !slices.Equal(calls, []time.Duration{0, pause}) {
			t.Errorf("called at %v", calls)
		}
	})
}

func TestAShareIsShownOnlyWhenItIsKnown(t *testing.T) {
	b := newBench(t, "sh", "-c", `
		echo '{"progress": {"id": 1, "label": "reading"}}'
		echo '{"progress": {"id": 2, "label": "storing"}}'
		echo '{"progress": {"id": 3, "label": "computing"}}'
		echo '{"progress": {"id": 2, "over": true}}'
		echo '{"progress": {"id": 3, "share": 0.5}}'
		cat`)
	got := b.await(b.start(), func(s State) bool { return len(s.Activity) == 2 && s.Activity[1].Share != nil }).Activity
	if got[0] != (Activity{Label: "reading"}) || got[1].Label != "computing" || *got[1].Share != 0.5 {
		t.Errorf("%+v", got)
	}
}
