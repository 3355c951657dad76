package job

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"syscall"
	"time"
)

// grace is how long a cancelled child has to record that, before it is killed.
const grace = time.Second

// child is a worker's process.
type child struct {
	process *exec.Cmd
	out     io.Reader
	stderr  lastWords
	ctx     context.Context
	cancel  context.CancelFunc
}

func startChild(root string, command []string, order Order) (_ *child, err error) {
	c := &child{}
	c.ctx, c.cancel = context.WithCancel(context.Background())
	defer func() {
		if err != nil {
			c.cancel()
			err = fmt.Errorf("starting the run's process: %w", err)
		}
	}()
	c.process = exec.CommandContext(c.ctx, command[0], command[1:]...)
	c.process.Dir, c.process.Stderr = root, &c.stderr
	// Ctrl-C at the server's terminal would look like a crash if it reached a child that is starting.
	c.process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	in, err := c.process.StdinPipe()
	if err != nil {
		return nil, err
	}
	if c.out, err = c.process.StdoutPipe(); err != nil {
		return nil, err
	}
	c.process.Cancel, c.process.WaitDelay = in.Close, grace
	if err := c.process.Start(); err != nil {
		return nil, err
	}
	go func() { _ = json.NewEncoder(in).Encode(order) }() // a child that cannot read it ends with no message
	return c, nil
}

// follow passes on each message, and returns when the process is gone.
func (c *child) follow(each func(message)) {
	for lines := bufio.NewReader(c.out); ; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			break
		}
		// The engine's C++ can print here too.
		if m := (message{}); json.Unmarshal(line, &m) == nil {
			each(m)
		}
	}
	_ = c.process.Wait() // the last message, or else ProcessState, tells how it ended
}

func (c *child) cancelled() bool { return c.ctx.Err() != nil }
