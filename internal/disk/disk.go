// Package disk is plumbing for the files of the state folder.
package disk

import (
	"context"
	"errors"
	"io"
	"net/url"
	"os"
	"strings"
)

// Sync makes files, or the entries of folders, outlast a power cut.
func Sync(paths ...string) error {
	for _, path := range paths {
		file, err := os.Open(path)
		if err == nil {
			err = errors.Join(file.Sync(), file.Close())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// FolderName is one for any name, in any letter case.
func FolderName(name string) string {
	return strings.ReplaceAll(url.PathEscape(strings.ToLower(name)), ".", "%2E")
}

// Cancellable stops a long read when ctx ends.
func Cancellable(ctx context.Context, from io.Reader) io.Reader { return cancellable{ctx, from} }

type cancellable struct {
	ctx context.Context
	io.Reader
}

func (c cancellable) Read(buffer []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.Reader.Read(buffer)
}
