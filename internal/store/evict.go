package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"penstock/internal/filelock"
)

// Evict removes a result before its time. One that is in use stays, and is not reported gone.
func (r *Results) Evict(key string) (gone bool, err error) {
	path := filepath.Join(r.dir, key)
	file, err := filelock.OpenLinked(path, filelock.Exclusive|filelock.NoWait)
	if errors.Is(err, filelock.ErrBusy) {
		return false, nil
	} else if err == nil {
		err = errors.Join(os.Remove(path), file.Close())
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return err == nil, err
}
