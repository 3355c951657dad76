package e2e

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"

	"penstock/internal/ingest"
)

const visitsTable = "columns: {id: INTEGER, zip: VARCHAR, amount: DOUBLE}\n"

func servingVisits(t *testing.T) editor {
	return newEditor(t, map[string]string{"tables/visits.yaml": visitsTable})
}

// postRows sends what curl does by default, and then the given names and values of headers.
func (e editor) postRows(table, body string, header ...string) reply {
	request := e.request(e.Context(), "POST /v1/events/"+table, body)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	return exchange(request)
}

func (e editor) wantCounts(got reply, accepted, quarantined int) {
	e.Helper()
	e.equal("the answer", fmt.Sprint(got.status, " ", got.body), fmt.Sprintf(`200 {"successful_rows":%d,"quarantined_rows":%d}`+"\n", accepted, quarantined))
}

func (e editor) wantRefusedPost(got reply, status int, words string) {
	e.Helper()
	if got.status != status || !strings.Contains(got.body, words) {
		e.Errorf("got %d %.300s, want %d with %q", got.status, got.body, status, words)
	}
}

func (p project) selected(sql string) string {
	p.Helper()
	_, rows, _ := strings.Cut(p.ok("query", sql, "--format", "csv"), "\n")
	return strings.TrimSpace(rows)
}

func gzippedText(text string) string {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return packed.String()
}

func numberedLines(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format+"\n", i)
	}
	return text.String()
}

func TestEventsComeInEveryUsualForm(t *testing.T) {
	t.Parallel()
	e := servingVisits(t)
	const row, sheet = `{"id":1,"zip":"00731","amount":1234.5}`, "id,zip,amount\n1,00731,1234.5\n"
	posts := [][]string{
		{row}, {row + "\r\n", "Content-Type", "application/x-ndjson"}, {"\ufeff[" + row + "]", "Content-Type", "application/json; charset=utf-8"},
		{"{\n  \"ID\": \"1\",\n  \"zip\": \"00731\",\n  \"amount\": 1.2345e3\n}\n", "Content-Type", "text/plain"},
		{gzippedText(row), "Content-Encoding", "gzip"}, {gzippedText(sheet)}, {"\xff\xfe" + strings.Join(strings.Split(row, ""), "\x00") + "\x00"},
		{sheet}, {"\ufeffAmount,ID,Zip\r\n1234.5,1,\"00731\"", "Content-Type", "text/csv"}, {strings.ReplaceAll(sheet, ",", "\t"), "Content-Type", "text/tab-separated-values"},
	}
	for _, post := range posts {
		e.wantCounts(e.postRows("Visits", post[0], post[1:]...), 1, 0)
	}
	e.wantCounts(e.postRows("visits?header=false&delimiter=%3B&decimal=,", "1;00731;1.234,5\n"), 1, 0)
	e.wantCounts(e.postRows("visits?records=data", `{"page":1,"data":[`+row+`]}`), 1, 0)
	e.wantCounts(e.postRows("visits", "[]"), 0, 0)
	e.equal("rows", e.selected("SELECT *, count(*) FROM visits GROUP BY ALL"), fmt.Sprint("1,00731,1234.5,", len(posts)+2))
}

func TestEveryPostedLineIsStoredOrQuarantined(t *testing.T) {
	t.Parallel()
	e := servingVisits(t)
	e.wantCounts(e.postRows("visits", "{\"id\":1}\n{\"id\":1.5}\n{\"colour\":\"red\"}\n"), 1, 2)
	e.wantCounts(e.postRows("visits", "zip,id,amount\n\"a\nb\",2,\n#c,x,1\n#d\nnot a note,,\n"), 2, 2)
	e.equal("quarantine", e.selected("SELECT line || ' ' || replace(reason || ' ' || raw, chr(34), '') FROM visits_quarantine"), `"2 column id: 1.5 is not a whole number, as INTEGER needs {id:1.5}"
3 unknown field colour {colour:red}
"4 column id: x is not a number #c,x,1"
"5 the row has 1 field, but the header has 3 #d"`)
	// Both halves are large enough to become segments.
	e.wantCounts(e.postRows("visits", gzippedText(numberedLines(100_000, `{"id":%d}`)+numberedLines(20_000, `{"id":%d.5}`))), 100_000, 20_000)
	e.equal("all", e.selected("SELECT count(*), sum(id), (SELECT max(line) FROM visits_quarantine) FROM visits"), "100003,4999950003,120000")
}

func TestARefusedPostStoresNothing(t *testing.T) {
	t.Parallel()
	e := newEditor(t, map[string]string{"tables/visits.yaml": visitsTable, "tables/broken.yaml": "columns: {a: NOPE}\n",
		"pipes/p.yaml": "nodes:\n  - a: {sql: SELECT 1 AS n}\nto: made\n"})
	many := numberedLines(150_000, `{"id":%d}`)
	packed := gzippedText(many)
	for _, c := range []struct {
		table, body string
		status      int
		words       string
		header      []string
	}{
		{"visits", "{\"id\":1}\n{\"x\":1}\n{\"id\":", 400, "line 3", nil},
		{"visits", many + "oops\n", 400, "line 150001", nil},
		{"visits", packed[:len(packed)-4], 400, "gzip data is damaged or cut short", nil},
		{"visits", gzippedText(`{"id":1}`)[:20], 400, "gzip data", nil},
		{"visits", "id,zip\n1,a\n2,\"b\n3,c\n", 400, "line 3", nil},
		{"visits", "id,amount\n1,2\n2,\"1,234\"\n", 400, "set `decimal`", nil},
		{"visits", "id,amount\n1,1.234\n2,\"1,5\"\n", 400, "set `decimal`", nil},
		{"visits", "id,zip1,a2,b", 400, "--data-binary", nil},
		{"visits", "1,a\n2,b\n", 400, "names no column", nil},
		{"visits", " \n", 400, "empty", nil},
		{"visits", "id\n1\n", 400, "line 1", []string{"Content-Type", "application/json"}},
		{"visits?colour=red", "{}", 400, "colour", nil},
		{"visits", "{}", 400, "idempotency key", []string{"Idempotency-Key", strings.Repeat("k", 256)}},
		{"visits", "{}", 415, "Content-Encoding", []string{"Content-Encoding", "br"}},
		{"visits", gzippedText(gzippedText("id\n1\n")), 415, "compressed once", nil},
		{"visits", "{}\n" + `{"zip":"` + strings.Repeat("x", 9<<20) + `"}`, 413, "line 2", nil},
		{"visits", strings.Repeat(gzippedText(strings.Repeat("{}\n", 1<<20)), ingest.MaxBody/(3<<20)+1), 413, "256 MiB", nil},
		{"visit", "{}", 404, "visits", nil},
		{"visits_quarantine", "{}", 400, "is a quarantine", nil},
		{"made", "{}", 400, "only pipes write", nil},
		{"broken", "{}", 503, "tables/broken.yaml:1", nil},
	} {
		e.wantRefusedPost(e.postRows(c.table, c.body, c.header...), c.status, c.words)
	}
	e.equal("stored", e.selected("SELECT (SELECT count(*) FROM visits) + (SELECT count(*) FROM visits_quarantine)"), "0")
}

func TestAnIdempotencyKeyCountsOnce(t *testing.T) {
	t.Parallel()
	e := servingVisits(t)
	for _, rows := range []int{1, 120_000} {
		key, body := fmt.Sprint("batch-", rows), numberedLines(rows, `{"id":%d}`)+`{"x":1}`
		e.wantRefusedPost(e.postRows("visits", body+"{", "Idempotency-Key", key), 400, "line")
		replies, firsts := make([]reply, 5), 0
		var clients sync.WaitGroup
		for i := range replies {
			clients.Go(func() { replies[i] = e.postRows("visits", body, "Idempotency-Key", key) })
		}
		clients.Wait()
		for _, got := range append(replies, e.postRows("VISITS", gzippedText(body), "Idempotency-Key", key)) {
			if e.wantCounts(got, rows, 1); got.header.Get("Idempotent-Replayed") == "" {
				firsts++
			}
		}
		e.equal("answers that are no replay", firsts, 1)
		e.wantRefusedPost(e.postRows("visits", body+"{}", "Idempotency-Key", key), http.StatusConflict, key)
	}
	e.equal("stored", e.selected("SELECT count(*), (SELECT count(*) FROM visits_quarantine) FROM visits"), "120001,2")
}

func TestTheNextPostFollowsASavedDefinition(t *testing.T) {
	t.Parallel()
	e := newEditor(t, nil)
	e.wantRefusedPost(e.postRows("late", "{}"), 404, "late")
	columns := "columns:\n"
	for i := range 5 {
		columns += fmt.Sprintf("  c%d: INTEGER\n", i)
		e.write("tables/web/late.yaml", columns)
		e.wantCounts(e.postRows("late", fmt.Sprintf(`{"c%d":1}`, i)), 1, 0)
	}
	e.write("tables/web/late.yaml", "columns: {c0: DATE}\n")
	e.wantRefusedPost(e.postRows("late", `{"c0":"2024-01-01"}`), 503, "holds INTEGER")
	e.must(os.Remove(e.path("tables/web/late.yaml")))
	e.wantRefusedPost(e.postRows("late", "{}"), 404, "late")
}

func TestATokenAppendsOnlyToItsTables(t *testing.T) {
	t.Parallel()
	e := newEditor(t, map[string]string{"tables/visits.yaml": visitsTable, "tables/other.yaml": visitsTable})
	bearer := "Bearer " + strings.TrimSpace(e.ok("token", "create", "shipper", "--append", "visits"))
	e.wantCounts(e.postRows("visits", "{}", "Authorization", bearer), 1, 0)
	for _, name := range []string{"other", "missing"} {
		e.wantRefusedPost(e.postRows(name, "{}", "Authorization", bearer), 403, "may not append")
	}
}
