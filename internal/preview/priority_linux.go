package preview

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// lowerPriority gives this goroutine a thread of its own that yields to all others. An engine that it
// opens inherits that for its workers. The thread ends with the goroutine.
func lowerPriority() {
	runtime.LockOSThread()
	_ = unix.Setpriority(unix.PRIO_PROCESS, unix.Gettid(), 15) // the work is right at any priority
}
