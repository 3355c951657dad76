package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
)

// browser is Chromium, behind web/bench/browser.mjs.
type browser struct {
	process *exec.Cmd
	calls   io.WriteCloser
	figures *bufio.Reader
}

func startBrowser() *browser {
	process := exec.CommandContext(context.Background(), "node", "web/bench/browser.mjs")
	process.Stderr = os.Stderr
	b := &browser{process, must(process.StdinPipe()), bufio.NewReader(must(process.StdoutPipe()))}
	check(process.Start())
	return b
}

func (b *browser) call(words ...string) (figure float64) {
	check(json.NewEncoder(b.calls).Encode(words))
	must(fmt.Fscanln(b.figures, &figure))
	return figure
}

func (b *browser) stop() {
	check(b.calls.Close())
	check(b.process.Wait())
}

// serve starts the editor, and gives the link that signs in and opens a pipe.
func serve(dir, pipe string) (link string, stop func()) {
	process := exec.CommandContext(context.Background(), *penstock, "serve", "--addr", "127.0.0.1:0", "--no-open")
	process.Dir, process.Env = dir, append(os.Environ(), "PENSTOCK_TOKEN=")
	said := bufio.NewReader(must(process.StderrPipe()))
	check(process.Start())
	atFailure = func() { _ = process.Process.Kill() } // it may have ended
	link = regexp.MustCompile(`http://\S+`).FindString(must(said.ReadString('\n')))
	return strings.Replace(link, "/?", "/pipes/"+pipe+"?", 1), func() {
		check(process.Process.Signal(os.Interrupt))
		check(process.Wait())
	}
}
