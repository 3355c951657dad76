package cli

import (
	"fmt"
	"io"
	"math"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"penstock/internal/plan"
)

// patience is how long work may take before a progress line appears.
const patience = 400 * time.Millisecond

// console is standard error: notes, and on a terminal the progress of long work.
type console struct {
	to       io.Writer
	terminal bool

	mu       sync.Mutex
	progress *mpb.Progress // nil while no line is shown
	bars     int
}

func newConsole(to io.Writer) *console {
	return &console{to: to, terminal: terminalWidth(to) > 0 && os.Getenv("TERM") != "dumb"}
}

// terminalWidth is 0 for anything but a terminal.
func terminalWidth(w io.Writer) int {
	file, ok := w.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return 0
	}
	if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
		return width
	}
	return 80
}

func (c *console) print(text string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	to := c.to
	if c.progress != nil {
		to = c.progress
	}
	_, _ = fmt.Fprintln(to, harmless(text, "\n")) // there is nowhere left to report a failure
}

// harmless spells out control characters, other than those to keep, so that data cannot drive a terminal.
func harmless(text, keep string) string {
	unsafe := func(r rune) bool {
		return (unicode.IsControl(r) || (r > unicode.MaxASCII && unicode.Is(unicode.Bidi_Control, r))) && !strings.ContainsRune(keep, r)
	}
	if !strings.ContainsFunc(text, unsafe) {
		return text
	}
	var safe strings.Builder
	for _, r := range text {
		if unsafe(r) {
			safe.WriteString(strings.Trim(fmt.Sprintf("%+q", r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

// Note prints what a reader or a writer has to say.
func (c *console) Note(step *plan.Step, warning bool, message string) {
	if step.Making != nil && !strings.HasPrefix(message, step.Name) {
		message = step.Name + ": " + message
	}
	c.print(noteLevel(warning) + ": " + message)
}

func noteLevel(warning bool) string {
	if warning {
		return "warning"
	}
	return "note"
}

// Begin shows a line with the elapsed time if the work takes long, and a percentage once there is one.
func (c *console) Begin(label string) (progress func(share float64), end func()) {
	if !c.terminal {
		return nil, func() {}
	}
	var share atomic.Uint64
	var bar *mpb.Bar
	began, shown := time.Now(), make(chan struct{})
	timer := time.AfterFunc(patience, func() {
		bar = c.addBar(func() string {
			text := fmt.Sprintf("%s  %.1f s", harmless(label, ""), time.Since(began).Seconds())
			if done := math.Float64frombits(share.Load()); done > 0 {
				text += fmt.Sprintf("  %.0f%%", math.Floor(100*done))
			}
			return text
		})
		close(shown)
	})
	return func(done float64) { share.Store(math.Float64bits(done)) }, func() {
		if !timer.Stop() {
			<-shown
			c.removeBar(bar)
		}
	}
}

func (c *console) addBar(text func() string) *mpb.Bar {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.bars++; c.progress == nil {
		c.progress = mpb.New(mpb.WithOutput(c.to), mpb.WithRefreshRate(100*time.Millisecond), mpb.WithWidth(1))
	}
	return c.progress.New(0, mpb.SpinnerStyle(), mpb.AppendDecorators(decor.Any(func(decor.Statistics) string { return text() })))
}

// removeBar gives the terminal back after the last line, so that rows can follow on standard output.
func (c *console) removeBar(bar *mpb.Bar) {
	c.mu.Lock()
	defer c.mu.Unlock()
	bar.Abort(true)
	if c.bars--; c.bars == 0 {
		c.progress.Wait()
		c.progress = nil
	}
}
