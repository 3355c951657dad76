package e2e

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

func TestATerminalShowsARealPercentageAndCtrlCCancels(t *testing.T) {
	p := newProject(t, map[string]string{
		"pipes/slow.yaml": "nodes:\n  - hashed: {sql: 'SELECT max(md5(i::VARCHAR)) FROM range(300000000) t(i)'}\n",
	})
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	p.must(err)
	defer func() { p.must(screen.Close()) }()
	p.must(unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0))
	p.must(unix.IoctlSetWinsize(int(screen.Fd()), unix.TIOCSWINSZ, &unix.Winsize{Row: 24, Col: 80}))
	number, err := unix.IoctlGetInt(int(screen.Fd()), unix.TIOCGPTN)
	p.must(err)
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	p.must(err)

	process := p.process("run")
	process.Env = append(os.Environ(), "TERM=xterm")
	process.Stdin, process.Stdout, process.Stderr = terminal, terminal, terminal
	process.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	p.must(errors.Join(process.Start(), terminal.Close()))

	progress, shown := regexp.MustCompile(`computing slow  [\d.]+ s  [1-9]\d?%`), false
	for lines := bufio.NewScanner(screen); lines.Scan(); {
		if !shown && progress.MatchString(lines.Text()) {
			shown = true
			_, err := screen.WriteString("\x03")
			p.must(err)
		}
	}
	p.equal("a percentage was shown", shown, true)
	exit, _ := errors.AsType[*exec.ExitError](process.Wait())
	p.equal("exit status", exit.ExitCode(), 130)
}
