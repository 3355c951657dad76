package e2e

import (
	"context"
	"fmt"
	"mime"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"penstock/internal/handout"
	"penstock/internal/preview"
	"penstock/internal/sample"
)

func (e editor) download(d preview.Download) (handout.Ticket, reply) {
	e.Helper()
	ticket := ask[handout.Ticket](e, "POST /api/downloads", d)
	file := exchange(e.request(e.Context(), "GET /api/downloads/"+ticket.ID, nil))
	e.equal("the fetch", file.status, http.StatusOK)
	return ticket, file
}

func (e editor) refuses(d preview.Download, because string) {
	e.Helper()
	if got := e.send("POST /api/downloads", d); got.status != http.StatusUnprocessableEntity || !strings.Contains(got.body, because) {
		e.Errorf("want %q: %d %s", because, got.status, got.body)
	}
}

func downloadOf(subject preview.Subject, box, format string) preview.Download {
	return preview.Download{Look: preview.Look{Target: preview.Target{Subject: subject, Box: box}}, Format: format}
}

func TestAnExportsFileIsOfferedWhileItIsValid(t *testing.T) {
	t.Parallel()
	const name = `é "50%"; a.csv`
	pipe := fmt.Sprintf("nodes:\n  - n: {sql: FROM t}\n  - file: {export: {file: %q, delimiter: '|'}}\n", "out/"+name)
	e := newEditor(t, map[string]string{"pipes/p.yaml": pipe, "data/t.csv": "k,text\n1,=a\n"})
	export := downloadOf(boxOf("file").Subject, "file", "export")
	offered := func() bool { return ask[preview.Outcome](e, "POST /api/outcome", boxOf("file")).File != nil }
	e.refuses(export, "no up-to-date file")
	e.refuses(downloadOf(export.Subject, "n", "export"), "not an export")
	e.run()
	e = e.edited()
	ticket, file := e.download(export)
	_, disposition, err := mime.ParseMediaType(file.header.Get("Content-Disposition"))
	e.must(err)
	e.equal("the file", fmt.Sprint(disposition["filename"], offered(), file.body), name+"truek|text\n1|=a\n")
	e.equal("a second fetch", exchange(e.request(t.Context(), "GET /api/downloads/"+ticket.ID, nil)).status, http.StatusNotFound)
	e.refuses(downloadOf(drafted(strings.Replace(pipe, "FROM t", "SELECT k FROM t", 1)), "file", "export"), "no up-to-date file")
	for _, changed := range []string{"out/" + name, "data/t.csv"} {
		e.write(changed, "k,text\n2,b\n")
		e.refuses(export, "no up-to-date file")
		e.equal("offered after a change of "+changed, offered(), false)
		e.run()
	}
	_, file = e.download(export)
	e.equal("the next export", file.body, "k|text\n2|b\n")
}

func TestADownloadKeepsEveryDigitAndIsNoFormula(t *testing.T) {
	t.Parallel()
	e := newEditor(t, nil)
	subject := querying(`FROM (VALUES (-9007199254740993, -0.12345678901234567890123, '=1+1', '-x'::ENUM('-x')), (1, NULL, '', NULL), (2, 0, 'a=b', NULL)) t(big, exact, "@text", kind)`)
	ticket, file := e.download(downloadOf(subject, "n", "csv"))
	e.equal(ticket.Name, file.body, "\ufeffbig,exact,'@text,kind\n-9007199254740993,-0.12345678901234567890123,'=1+1,'-x\n1,,\"\",\n2,0.00000000000000000000000,a=b,\n")

	shown := downloadOf(subject, "n", "xlsx")
	shown.Sample, shown.Search = sample.Sample{Sort: []sample.Order{{Column: "big", Descending: true}}}, "="
	ticket, file = e.download(shown)
	e.write("data/sheet.xlsx", file.body)
	e.equal(ticket.Name, e.ok("query", `SELECT big, "@text" FROM sheet`, "--format", "csv"), "big,@text\n2,a=b\n-9007199254740993,=1+1\n")
	e.equal("it tells of numbers that became text", len(ticket.Notes) > 0, true)

	// Only writing would reach the error.
	e.refuses(downloadOf(querying("SELECT ('x' || i)::INTEGER AS i FROM range(5000001) t(i)"), "n", "csv"), "at most 5,000,000")
	e.refuses(downloadOf(querying("FROM range(1048576)"), "n", "xlsx"), "at most 1,048,575")
}

func TestAtMostThreeDownloadsArePreparedAtOnce(t *testing.T) {
	t.Parallel()
	// A download is held up for as long as its source is.
	arrived := make(chan string, 2*handout.AtOnce)
	remote := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		arrived <- r.URL.Path
		<-r.Context().Done()
	}))
	t.Cleanup(remote.Close)
	e := newEditor(t, nil)
	ctx, cancelAll := context.WithCancel(t.Context())
	defer cancelAll()
	begin := func(ctx context.Context, d preview.Download) <-chan reply {
		request, answer := e.request(ctx, "POST /api/downloads", d), make(chan reply, 1)
		go func() { answer <- exchange(request) }()
		return answer
	}
	first, cancelFirst := context.WithCancel(ctx)
	defer cancelFirst()
	for i, ctx := range []context.Context{first, ctx, ctx} {
		begin(ctx, downloadOf(preview.Subject{Drafts: map[string]string{"sources/s.yaml": fmt.Sprintf("url: %s/%d.csv", remote.URL, i)}}, "s", "csv"))
		<-arrived
	}
	quick := downloadOf(querying("SELECT 1"), "n", "csv")
	queued := begin(ctx, quick)

	signedIn := e.plainly("GET /?token="+ownersToken, nil)
	cookie, _, _ := strings.Cut(signedIn.header.Get("Set-Cookie"), ";")
	_, key, _ := strings.Cut(signedIn.header.Get("Location"), "#key=")
	browser := e.request(ctx, "POST /api/downloads", quick)
	browser.Header = http.Header{"Cookie": {cookie}, "Penstock-Key": {key}, "Content-Type": {"application/json"}}
	e.equal("a browser", exchange(browser).status, http.StatusTooManyRequests)
	e.equal("answers to the token", len(queued), 0)
	cancelFirst()
	e.equal("once there is room", (<-queued).status, http.StatusOK)
	left, _ := filepath.Glob(e.path(".penstock/cache/results/*"))
	e.equal("files in the cache", len(left), 0)
}
