package e2e

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"penstock/internal/server"
	"penstock/internal/table"
	"penstock/internal/workspace"
)

// history does random things to a project's tables and pipes, and the same to a bare DuckDB.
type history struct {
	editor
	db     *sql.DB
	random *rand.Rand
	// stop is nil while no server runs.
	stop func()
	// pipes are the two that write to `out`, and one that writes to `solo`. A last one reads both tables.
	pipes [3]growthShape
	keyed bool
	ids   int
	// posts holds each body by its idempotency key.
	posts    []string
	versions map[int64]bool
}

func (h *history) define(i int) {
	h.pipes[i] = growthShapes[h.random.IntN(len(growthShapes))]
	if h.random.IntN(3) > 0 { // mostly those that need no rebuild
		h.pipes[i] = growthShapes[h.random.IntN(slices.IndexFunc(growthShapes, func(s growthShape) bool { return s.note != byRow && s.note != byTotal }))]
	}
	shape, name := h.pipes[i], "solo"
	if i < 2 {
		name = "shared_out"
	}
	// Each row becomes one text, so that any two shapes fit in one table.
	nodes, _ := strings.CutSuffix(shape.yaml(name), "to: "+name+"\n")
	nodes += "  - text: {compute: {columns: {line: '1'}}}\n  - lines: {sql: \"" + asLines("SELECT * EXCLUDE (line) FROM text") + "\"}\n"
	h.write(fmt.Sprintf("pipes/p%d.yaml", i), nodes+"to: "+name+"\n")
}

func asLines(rows string) string {
	return "SELECT array_to_string([UNPACK(coalesce(COLUMNS(*)::VARCHAR, 'NULL'))], '|') AS line FROM (" + rows + ")"
}

const lastPipe = "SELECT length(line) AS size, count(*) AS n, count(DISTINCT line) AS kinds FROM (FROM shared_out UNION ALL FROM solo) GROUP BY size"

func (h *history) start() {
	s, err := server.New(server.Config{Root: h.dir, Token: ownersToken, Pages: fstest.MapFS{"index.html": {}, "assets/app.js": {}}, Warn: func(err error) { h.Error(err) }})
	h.must(err)
	listening := httptest.NewServer(s)
	h.url, h.stop = listening.URL, func() {
		listening.Close()
		h.must(s.Close())
		h.stop = nil
	}
}

func (h *history) post(key int) {
	request := h.request(h.Context(), "POST /v1/events/ev", h.posts[key])
	request.Header.Set("Idempotency-Key", fmt.Sprint(key))
	request.Header.Set("Content-Type", "application/x-ndjson")
	if got := exchange(request); got.status != http.StatusOK {
		h.Fatal(got.status, got.body)
	}
}

func (h *history) addEvents() {
	ids := numbersFrom(h.ids, 1+h.random.IntN(12))
	if h.ids += len(ids); h.keyed && h.random.IntN(3) == 0 {
		ids[0] = h.random.IntN(ids[0] + 1)
	}
	lines := randomEvents(h.random, ids...)
	h.exec(h.db, fmt.Sprintf("DELETE FROM ev WHERE id = %d", ids[0]))
	if h.insert(h.db, "ev", lines); h.stop == nil {
		h.ok("append", "ev", h.path("batch.ndjson"))
		return
	}
	h.posts = append(h.posts, lines)
	h.post(len(h.posts) - 1)
}

// mark copies the bare table under the number of its version, for a rollback.
func (h *history) mark() {
	var listed struct{ Versions []table.Version }
	h.must(json.Unmarshal([]byte(h.ok("table", "versions", "ev", "--json")), &listed))
	if len(listed.Versions) > 0 {
		h.versions[listed.Versions[0].Number] = true
		h.exec(h.db, fmt.Sprintf("CREATE OR REPLACE TABLE ev%d AS FROM ev", listed.Versions[0].Number))
	}
}

func (h *history) compact() {
	w, err := workspace.Open(h.Context(), h.dir)
	h.must(err)
	defer func() { h.must(w.Close()) }()
	tables, err := w.Tables(h.Context(), "")
	h.must(err)
	engine, err := w.TableEngine(h.Context())
	h.must(err)
	for _, name := range []string{"ev", "dim", "shared_out", "solo"} {
		spec, err := w.TableSpec(h.Context(), name)
		h.must(err)
		h.must(tables.Tidy(h.Context(), engine, spec, true))
	}
	h.must(tables.Sweep(h.Context()))
}

func (h *history) step() string {
	switch roll := h.random.IntN(20); {
	case roll < 9:
		h.addEvents()
		return "events"
	case roll < 11 && h.stop != nil && len(h.posts) > 0:
		h.post(h.random.IntN(len(h.posts)))
		return "a retry"
	case roll < 12:
		h.insert(h.db, "dim", fmt.Sprintf(`{"k": %d, "name": "n%d"}`+"\n", h.random.IntN(5), h.random.IntN(9)))
		h.ok("append", "dim", h.path("batch.ndjson"))
		return "a late row"
	case roll < 13:
		h.mark()
		where := fmt.Sprintf("k = %d AND v < 6", h.random.IntN(5))
		h.exec(h.db, "DELETE FROM ev WHERE "+where)
		h.ok("table", "delete", "ev", "--where", where)
		return "a delete"
	case roll < 14 && len(h.versions) > 0:
		number := slices.Max(slices.Collect(maps.Keys(h.versions)))
		h.exec(h.db, fmt.Sprintf("DELETE FROM ev; INSERT INTO ev FROM ev%d", number))
		h.ok("table", "rollback", "ev", fmt.Sprint(number))
		return "a rollback"
	case roll < 16:
		h.define(h.random.IntN(len(h.pipes)))
		return "an edit"
	case roll < 18:
		h.compact()
		return "compaction"
	case h.stop == nil:
		h.start()
		return "a start"
	}
	h.stop()
	h.must(os.RemoveAll(h.path(".penstock/cache")))
	if h.random.IntN(2) == 0 {
		h.start()
	}
	return "a restart"
}

// settled runs the pipes, or else waits until the server has.
func (h *history) settled() {
	if h.stop == nil || h.random.IntN(4) == 0 {
		h.ok("run")
		return
	}
	var listed struct{ Tables []workspace.TableInfo }
	defer func() {
		if h.Failed() {
			h.Logf("%+v", listed)
		}
	}()
	h.await("the tables are current", func() bool {
		listed.Tables = nil
		h.must(json.Unmarshal([]byte(h.ok("table", "list", "--json")), &listed))
		// Those upstream come first, so each was current before the next was looked at.
		return !slices.ContainsFunc(listed.Tables, func(t workspace.TableInfo) bool {
			return slices.ContainsFunc(t.Writers, func(w workspace.WriterInfo) bool { return !w.Current })
		})
	})
}

func TestRandomHistoriesAlwaysEqualARebuild(t *testing.T) {
	t.Parallel()
	for seed := range (*seeds + 2) / 3 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			h := &history{editor: editor{project: newProject(t, growthProject)}, random: rand.New(rand.NewPCG(uint64(seed), 8)), keyed: seed%2 == 1, versions: map[int64]bool{}}
			if h.db = h.duckdb(growthTables); h.keyed {
				h.write("tables/ev.yaml", growthProject["tables/ev.yaml"]+"key: [id]\n")
			}
			for i := range h.pipes {
				h.define(i)
			}
			h.write("pipes/p9.yaml", "nodes:\n  - sizes: {sql: '"+lastPipe+"'}\nto: sizes\n")
			h.start()
			defer func() {
				if h.stop != nil {
					h.stop()
				}
			}()
			var done []string
			for range 12 {
				for range 1 + h.random.IntN(3) {
					done = append(done, h.step())
				}
				h.settled()
				h.exec(h.db, "CREATE OR REPLACE VIEW shared_out AS "+asLines(h.pipes[0].answer())+" UNION ALL "+asLines(h.pipes[1].answer()),
					"CREATE OR REPLACE VIEW solo AS "+asLines(h.pipes[2].answer()), "CREATE OR REPLACE VIEW sizes AS "+lastPipe)
				tables := []string{"FROM ev", "FROM shared_out", "FROM solo", "FROM sizes"}
				for i, got := range h.texts(slices.Clone(tables)...) {
					h.equal(fmt.Sprintf("%s after %q, with %q", tables[i], done, h.pipes), got, h.scalar(h.db, asText(tables[i])))
				}
			}
		})
	}
}
