package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"penstock/internal/job"
	"penstock/internal/preview"
	"penstock/internal/run"
	"penstock/internal/workspace"
)

// A preview answers only when its statement has ended, so an answer shows that the engine has stopped.
func TestANewerPreviewCancelsOnlyThatOfItsPanel(t *testing.T) {
	e := newEditor(t, nil)
	ctx, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	older, other := e.begin(t.Context(), "main", querying(forever)), e.begin(ctx, "other", querying(forever))
	e.equal("the newer", e.shown(querying("SELECT 1"), "n"), "1\n")
	e.equal("the older", (<-older).status, http.StatusGone)
	e.equal("answers of the other panel", len(other), 0)
	e.awaitProgress("other", func(p preview.Progress) bool { return p.Label != "" && p.Share != nil })

	hangUp()
	e.awaitProgress("other", func(p preview.Progress) bool { return p.Label == "" })
	e.equal("the next", e.shown(querying("SELECT 2"), "n"), "2\n")
}

func TestRowsOfAStoppedPreviewReachNoLaterOne(t *testing.T) {
	e := newEditor(t, map[string]string{"data/t.csv": "k,g\n1,a\n2,b\n"})
	// A pivot holds its groups in the engine, and a failure holds each node above it.
	ending := func(last string) preview.Subject {
		return drafted(fmt.Sprintf("nodes:\n  - rows: {sql: FROM t}\n  - wide: {pivot: {column: g, measures: {k: sum(k)}}}\n  - n: {sql: %q}\n", last))
	}
	for i := range 3 {
		e.write("data/t.csv", fmt.Sprintf("k,g\n1,a\n%d,b\n", i))
		e.equal("the failure", e.look(ending("SELECT error('no ' || b) FROM wide"), "n").Problems[0].Box, "n")
		e.equal("after a failure", e.shown(ending("FROM wide"), "n"), fmt.Sprintf("1|%d\n", i))

		e.write("data/t.csv", fmt.Sprintf("k,g\n2,a\n%d,b\n", i))
		stopped := e.begin(t.Context(), "main", ending("FROM wide, ("+forever+")"))
		e.equal("after a cancel", e.shown(ending("FROM wide"), "n"), fmt.Sprintf("2|%d\n", i))
		e.equal("the cancelled one", (<-stopped).status, http.StatusGone)
	}
}

func TestABindingErrorComesWithoutComputing(t *testing.T) {
	t.Parallel()
	e := newEditor(t, nil)
	subject := drafted(fmt.Sprintf("nodes:\n  - slow: {sql: %q}\n  - n: {sql: SELECT least FROM slow}\n", forever))
	for _, problems := range [][]preview.Problem{e.check(subject).Problems, e.look(subject, "n").Problems} {
		if len(problems) != 1 || problems[0].Box != "n" || !strings.Contains(problems[0].Message, `"least"`) {
			t.Errorf("%+v", problems)
		}
	}
}

func TestPreviewsAndRunsShareAProjectWithoutLockErrors(t *testing.T) {
	t.Parallel()
	// The tiny cache makes each try to evict what the others are using.
	e := newEditor(t, map[string]string{"penstock.yaml": "name: test\nsettings: {cache_size: 1kB}\n", "data/t.csv": "k\n1\n2\n3\n", "pipes/p.yaml": `params: [{name: x, type: int, default: 0}]
nodes:
  - some: {sql: 'SELECT k + {{ x }} AS k FROM t LIMIT 3', tests: [unique: k]}
  - n: {sql: SELECT sum(k) AS k FROM "some"}
  - file: {export: {file: out/p.csv}}
`})
	const rounds = 3
	var looking, running sync.WaitGroup
	ctx, stop := context.WithCancel(t.Context())
	defer looking.Wait()
	defer stop()
	looking.Go(func() {
		for i := 0; ctx.Err() == nil; i++ {
			look := preview.Target{Subject: preview.Subject{Pipe: "p", Params: map[string][]string{"x": {fmt.Sprint(i / 8 % rounds)}}}, Box: "n"}
			got, rows := e.send("POST /api/previews/main", look), preview.Rows{}
			if err := json.Unmarshal([]byte(got.body), &rows); err != nil || linesOf(rows.Rows) != fmt.Sprintln(6+3*(i/8%rounds)) {
				t.Errorf("preview: %s", got.body)
			}
		}
	})
	defer running.Wait()
	running.Go(func() {
		for i := range rounds {
			if output, err := e.process("run", "--param", fmt.Sprint("x=", i)).CombinedOutput(); err != nil || bytes.Contains(output, []byte("warning")) {
				t.Errorf("penstock run: %v\n%s", err, output)
			}
		}
	})
	for i := range rounds {
		state := e.runJob(job.Order{Params: map[string][]string{"x": {fmt.Sprint(i)}}})
		e.equal("the editor's run", state.Status+state.Error, run.Finished)
	}
	running.Wait()
	ids := map[int64]bool{}
	for _, listed := range ask[[]workspace.ListedRun](e, "GET /api/runs", nil) {
		ids[listed.ID] = true
	}
	e.equal("runs in the history", len(ids), 2*rounds)
}
