package job

import (
	"crypto/rand"
	"slices"
	"sync"
	"time"

	"penstock/internal/diag"
)

const (
	maxRunning   = 4
	finishedKept = 50
	// pause is the least time between two calls of changed.
	pause = 50 * time.Millisecond
)

// Runner is the parent's side: it starts jobs, and knows how they are doing.
type Runner struct {
	root    string
	command []string
	// dirty holds a token while a change has not been announced.
	dirty       chan struct{}
	stop, quiet chan struct{}
	supervisors sync.WaitGroup
	closing     sync.Once

	mu sync.Mutex
	// jobs is in the order of starting. Finished is those of them that have ended, in that order,
	// so that a long job is not forgotten the moment it ends.
	jobs, finished []*job
	closed         bool
}

// NewRunner runs jobs with command, which must call Work and is started in root. It calls changed
// after any job's state has changed, from one goroutine and at most about every 50 ms.
func NewRunner(root string, command []string, changed func()) *Runner {
	r := &Runner{root: root, command: slices.Clone(command),
		dirty: make(chan struct{}, 1), stop: make(chan struct{}), quiet: make(chan struct{})}
	go r.announce(changed)
	return r
}

func (r *Runner) touch() {
	select {
	case r.dirty <- struct{}{}:
	default:
	}
}

func (r *Runner) announce(changed func()) {
	defer close(r.quiet)
	for {
		select {
		case <-r.dirty:
			changed()
			time.Sleep(pause)
		case <-r.stop:
			if len(r.dirty) > 0 {
				changed()
			}
			return
		}
	}
}

// Start begins a job, and returns at once.
func (r *Runner) Start(order Order) (State, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.closed:
		return State{}, diag.Usagef("the editor is shutting down, so it starts no more runs")
	case len(r.jobs)-len(r.finished) >= maxRunning:
		return State{}, diag.Usagef("%d runs are going already, which is the most at one time", maxRunning).Hintf("wait for one to end, or cancel one")
	}
	j := &job{id: rand.Text(), order: order.clone(), started: time.Now()}
	var err error
	if j.child, err = startChild(r.root, r.command, j.order); err != nil {
		return State{}, err
	}
	r.jobs = append(r.jobs, j)
	r.supervisors.Go(func() {
		end, crashed := j.supervise(r.touch)
		r.retire(j, end, crashed)
	})
	r.touch()
	return j.state(), nil
}

// retire ends the job and frees its place in one step, so that whoever sees the end can start another.
func (r *Runner) retire(j *job, end *ending, crashed bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	j.finish(end, crashed)
	if r.finished = append(r.finished, j); len(r.finished) > finishedKept {
		oldest := r.finished[0]
		r.forget(func(other *job) bool { return other == oldest })
	}
	r.touch()
}

func (r *Runner) forget(matches func(*job) bool) {
	r.jobs = slices.DeleteFunc(r.jobs, func(j *job) bool { return matches(j) && slices.Contains(r.finished, j) })
	r.finished = slices.DeleteFunc(r.finished, matches)
}

// Cancel asks a job to stop, and kills it if it has not within a second. It returns at once, and
// reports whether the job was running.
func (r *Runner) Cancel(id string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, j := range r.jobs {
		if j.id == id && !slices.Contains(r.finished, j) {
			j.child.cancel()
			return true
		}
	}
	return false
}

// States returns copies of the running jobs and the last 50 finished ones, oldest first.
func (r *Runner) States() []State {
	r.mu.Lock()
	defer r.mu.Unlock()
	return copyEach(r.jobs, (*job).state)
}

// Clear forgets the finished jobs whose first target is in the pipe, or all of them for "".
func (r *Runner) Clear(pipe string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.forget(func(j *job) bool { return pipe == "" || j.order.StartsIn(pipe) })
	r.touch()
}

// Close cancels every job, and waits for them and for the last call of changed.
func (r *Runner) Close() {
	r.closing.Do(func() {
		r.mu.Lock()
		r.closed = true
		for _, j := range r.jobs {
			j.child.cancel()
		}
		r.mu.Unlock()
		r.supervisors.Wait()
		close(r.stop)
		<-r.quiet
	})
}
