// Package handout limits how many downloads are prepared at once, and holds each file until it is fetched.
package handout

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"sync"
	"time"
)

const (
	// AtOnce is how many downloads a user may be preparing.
	AtOnce = 3
	// Lifetime is how long a file waits to be fetched.
	Lifetime = 5 * time.Minute
)

// ErrBusy refuses a download whose user would rather be told than wait.
var ErrBusy = errors.New("three downloads are being prepared already; wait for one of them to finish")

// File is open, and need have no name on disk.
type File struct {
	*os.File
	Name  string
	Notes []string
}

// Ticket is good for one fetch of a file.
type Ticket struct {
	ID    string   `json:"id"`
	Name  string   `json:"name"`
	Notes []string `json:"notes,omitempty" doc:"How the file differs from the whole, exact rows."`
}

// Desk serves one user.
type Desk struct {
	preparing chan struct{}
	waiting   sync.Map
}

// NewDesk has nothing to close: a file that is not fetched is let go when its time is up.
func NewDesk() *Desk { return &Desk{preparing: make(chan struct{}, AtOnce)} }

// Prepare calls write in its turn. Unless queue is set, it does not wait for one.
func (d *Desk) Prepare(ctx context.Context, queue bool, write func() (File, error)) (Ticket, error) {
	select {
	case d.preparing <- struct{}{}:
	default:
		if !queue {
			return Ticket{}, ErrBusy
		}
		select {
		case d.preparing <- struct{}{}:
		case <-ctx.Done():
			return Ticket{}, ctx.Err()
		}
	}
	defer func() { <-d.preparing }()
	file, err := write()
	if err != nil {
		return Ticket{}, err
	}
	id := rand.Text()
	d.waiting.Store(id, file)
	time.AfterFunc(Lifetime, func() {
		if unfetched, ok := d.Take(id); ok {
			_ = unfetched.Close() // nothing will read it
		}
	})
	return Ticket{id, file.Name, file.Notes}, nil
}

// Take hands a file over, for the caller to close.
func (d *Desk) Take(id string) (File, bool) {
	file, _ := d.waiting.LoadAndDelete(id)
	taken, ok := file.(File)
	return taken, ok
}
