package job

import (
	"bytes"
	"fmt"
	"os"
	"regexp"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	linesKept = 12
	// linesOfDump is how much of Go's dump is kept. Its end is only idle goroutines and registers.
	linesOfDump = 8
	lineLength  = 300
)

// dumpStart is how Go's runtime begins its last output. It catches a fault's signal, and then exits.
var dumpStart = regexp.MustCompile(`^(?:(SIG[A-Z]+: .*)|panic: |fatal error: )`)

// lastWords keeps the lines of standard error that explain a crash.
type lastWords struct {
	lines   []string
	partial []byte
	// dumped counts the lines since a dump began, and signal is the one that the dump names.
	dumped int
	signal string
}

func (w *lastWords) Write(output []byte) (int, error) {
	for piece := range bytes.Lines(output) {
		w.partial = append(w.partial, piece[:min(len(piece), lineLength-len(w.partial))]...)
		if bytes.HasSuffix(piece, []byte("\n")) {
			w.endLine()
		}
	}
	return len(output), nil
}

func (w *lastWords) endLine() {
	line := strings.ToValidUTF8(strings.TrimRight(string(w.partial), "\r\n"), "")
	if w.partial = w.partial[:0]; line == "" || w.dumped >= linesOfDump {
		return
	}
	if w.dumped > 0 {
		w.dumped++
	} else if match := dumpStart.FindStringSubmatch(line); match != nil {
		w.dumped, w.signal = 1, match[1]
	}
	w.lines = append(w.lines[max(len(w.lines)+1-linesKept, 0):], line)
}

// explain words the death of a process that sent no last message.
func (w *lastWords) explain(process *os.ProcessState) string {
	w.endLine()
	cause, advice := process.String(), ""
	if process != nil {
		if status, ok := process.Sys().(syscall.WaitStatus); ok && status.Signaled() {
			cause = fmt.Sprintf("%s: %s", unix.SignalName(status.Signal()), status.Signal())
			if status.Signal() == syscall.SIGKILL {
				advice = "\nthe system may have run out of memory; if so, lower memory_limit in penstock.yaml"
			}
		}
	}
	if w.signal != "" {
		cause = w.signal
	}
	text := fmt.Sprintf("the engine crashed (%s); no file was left half written%s", cause, advice)
	if len(w.lines) > 0 {
		text += "\nits last output:\n  " + strings.Join(w.lines, "\n  ")
	}
	return text
}
