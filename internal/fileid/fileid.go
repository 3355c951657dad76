// Package fileid tells versions of a file apart without reading it.
package fileid

import (
	"errors"
	"io/fs"
	"time"

	"golang.org/x/sys/unix"
)

// ID changes whenever the file does. Unlike the modification time, the change time cannot be set back.
type ID struct {
	Size     int64  `json:"size"`
	Modified int64  `json:"modified"`
	Changed  int64  `json:"changed"`
	Inode    uint64 `json:"inode"`
}

// Of identifies the regular file at path, as it is now.
func Of(path string) (ID, error) {
	var stat unix.Stat_t
	if err := unix.Stat(path, &stat); err != nil {
		return ID{}, &fs.PathError{Op: "stat", Path: path, Err: err}
	}
	if stat.Mode&unix.S_IFMT != unix.S_IFREG {
		return ID{}, &fs.PathError{Op: "stat", Path: path, Err: errors.New("not a regular file")}
	}
	return idOf(&stat), nil
}

// Settle waits until the file system's clock has moved past the file's last change. Two writes
// within one tick get the same change time, so only after that does the ID vouch for the content.
func (id ID) Settle() {
	tick := 15 * time.Millisecond
	if id.Changed%int64(time.Second) == 0 {
		tick = 2 * time.Second // the file system keeps whole seconds, or only even ones
	}
	if age := time.Since(time.Unix(0, id.Changed)); age > -tick {
		time.Sleep(min(tick-age, tick))
	}
}
