package e2e

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"penstock/internal/job"
	"penstock/internal/preview"
	"penstock/internal/run"
)

// serving is the real program, once it has printed its link.
type serving struct {
	editor
	process *exec.Cmd
	link    *url.URL
	said    string
	rest    io.Reader
}

func (p project) start(given string, args ...string) serving {
	p.Helper()
	s := serving{process: p.process(append(args, "--no-open")...)}
	s.process.Env = append(os.Environ(), "PENSTOCK_TOKEN="+given)
	stderr, err := s.process.StderrPipe()
	p.must(err)
	p.must(s.process.Start())
	lines := bufio.NewReader(stderr)
	for !strings.Contains(s.said, "the editor is at") {
		line, err := lines.ReadString('\n')
		if s.said += line; err != nil {
			p.Fatalf("%v\n%s", s.process.Wait(), s.said)
		}
	}
	s.link, err = url.Parse(regexp.MustCompile(`http://\S+`).FindString(s.said))
	p.must(err)
	s.editor, s.rest = editor{p, "http://" + s.link.Host}, lines
	return s
}

func (s serving) interrupt() {
	s.Helper()
	started := time.Now()
	s.must(s.process.Process.Signal(syscall.SIGINT))
	rest, err := io.ReadAll(s.rest)
	s.must(errors.Join(err, s.process.Wait()))
	s.equal("last words", string(rest), "")
	s.equal("it ended promptly", time.Since(started) < 5*time.Second, true)
}

func TestServePrintsALinkThatSignsIn(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	// Whoever has the default port, the second must find another.
	first, second := p.start("", "serve"), p.start("", "serve")
	if free, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:4747"); err == nil {
		t.Error("neither took the default port", free.Close())
	}
	for _, s := range []serving{first, second} {
		p.equal("host", s.link.Hostname(), "127.0.0.1")
		p.equal("the link", s.plainly("GET "+s.link.RequestURI(), nil).status, 303)
		page := s.plainly("GET /", headers{"Authorization": "Bearer " + s.link.Query().Get("token")})
		p.equal("the built page", page.status == 200 && strings.Contains(page.body, "/assets/"), true)
	}
	p.equal("the first's token at the second", second.plainly("GET "+first.link.RequestURI(), nil).status, 401)
	first.interrupt()
	second.interrupt()
}

func TestServeRefusesAWrongCall(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	taken, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	p.must(err)
	defer func() { p.must(taken.Close()) }()
	for want, args := range map[string][]string{
		"choose another address": {"--addr", taken.Addr().String()},
		"missing port":           {"--addr", "localhost"},
		`"nope"`:                 {"--env", "nope"},
	} {
		if _, stderr, status := p.call(append([]string{"serve", "--no-open"}, args...)...); status != 2 || !strings.Contains(stderr, want) {
			t.Errorf("%v: exit status %d\n%s", args, status, stderr)
		}
	}
}

func TestAnInterruptEndsTheServerWithItsWork(t *testing.T) {
	p := newProject(t, map[string]string{"pipes/long.yaml": fmt.Sprintf("nodes:\n  - n: {sql: %q}\n", forever)})
	s := p.start(ownersToken, "serve", "--addr", "127.0.0.1:0")
	p.equal("a given token is printed", strings.Contains(s.said, ownersToken), false)
	s.awaitJob(ask[job.State](s.editor, "POST /api/jobs", job.Order{}).ID, func(state job.State) bool { return len(state.Activity) > 0 })
	// The first rows come at once, and the step cache is left to compute the rest.
	s.shown(querying("FROM range(100000000000000) t(i) WHERE i < 300000 OR hash(i) = 1"), "n")
	looking := s.begin(t.Context(), "main", querying(forever))
	s.interrupt()
	p.equal("the preview", (<-looking).status, 410)
	// A run stays running, and keeps its scratch folder, for as long as its process lives.
	left, err := os.ReadDir(p.path(".penstock/cache/tmp"))
	p.must(err)
	p.equal("scratch folders", len(left), 0)
	p.equal("the run", p.report("history", "last").Status, run.Aborted)
}

func TestASecondDemoReopensTheFirst(t *testing.T) {
	t.Parallel()
	p := project{t, t.TempDir()}
	first := p.start(ownersToken, "demo", "--addr", "127.0.0.1:0")
	subject := preview.Subject{Pipe: strings.TrimPrefix(first.link.Path, "/pipes/")}
	p.equal("problems", fmt.Sprint(first.check(subject).Problems), "[]")
	p.equal("exports", len(p.files("penstock-demo/out")), 6)
	first.interrupt()

	p.write("penstock-demo/pipes/"+subject.Pipe+".yaml", "nodes:\n  - mine: {sql: SELECT 7}\n")
	second := p.start(ownersToken, "demo", "--addr", "127.0.0.1:0")
	p.equal("the pipe as it was left", second.shown(subject, "mine"), "7\n")
	p.equal("runs", len(ask[[]any](second.editor, "GET /api/runs", nil)), 1)
	second.interrupt()
}
