package ingest

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"penstock/internal/diag"
	"penstock/internal/disk"
	"penstock/internal/duck"
	"penstock/internal/fileid"
	"penstock/internal/source"
	"penstock/internal/table"
	"penstock/internal/workspace"
)

// File is rows to append. The Path "-" stands for Input.
type File struct {
	Table, Path string
	Input       io.Reader
	// Key is empty, or has passed CheckKey.
	Key string
	source.Settings
}

// Shown is how messages name it.
func (f File) Shown() string {
	if f.Path == "-" {
		return "standard input"
	}
	return f.Path
}

// Append stores all of a file's rows, or none. Its memory does not grow with the file.
func Append(ctx context.Context, w *workspace.Workspace, environment string, f File) (Result, error) {
	definition, err := definitionOf(w.Project, f.Table)
	if err != nil {
		return Result{}, err
	}
	in := &intake{}
	if in.store, err = w.Tables(ctx, environment); err != nil {
		return Result{}, err
	}
	result, err := in.inDraft(func() (Result, error) {
		path, err := f.locate(ctx, w.Root, in.folder)
		if err != nil {
			return Result{}, err
		}
		engine, err := w.AppendEngine(ctx, path)
		if err != nil {
			return Result{}, err
		}
		in.engines = func(_ context.Context, work func(*duck.Engine) error) error { return work(engine) }
		if in.target, err = newTarget(ctx, engine, w.Project, definition); err != nil {
			return Result{}, err
		}
		return in.appendFile(ctx, f, path)
	})
	return result, explain(f.Shown(), err)
}

// Tidy does for a table and its quarantine what a server does in the background.
func Tidy(ctx context.Context, w *workspace.Workspace, environment, name string) error {
	store, err := w.Tables(ctx, environment)
	if err != nil {
		return err
	}
	engine, err := w.TableEngine(ctx)
	if err != nil {
		return err
	}
	spec, err := w.TableSpec(ctx, name)
	if err != nil {
		return err
	}
	return errors.Join(store.Tidy(ctx, engine, spec, false), store.Tidy(ctx, engine, table.QuarantineOf(name), false), store.Sweep(ctx))
}

// locate looks in the current folder and then in the project's. It saves a stream, which may have to be read twice.
func (f File) locate(ctx context.Context, root, folder string) (string, error) {
	saved := filepath.Join(folder, "input")
	if f.Path == "-" {
		return saved, saveStream(ctx, saved, f.Input)
	}
	path, err := filepath.Abs(f.Path)
	if err != nil {
		return "", err
	}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) && !filepath.IsAbs(f.Path) {
		path = filepath.Join(root, f.Path)
		file, err = os.Open(path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return "", diag.Span{}.Errorf(diag.File, "the file %q does not exist", f.Path).Hintf("name one file, or - for standard input")
	} else if err != nil {
		return "", diag.Span{}.Errorf(diag.File, "%q cannot be read: %v", f.Path, errors.Unwrap(err))
	}
	defer file.Close() //nolint:errcheck // nothing was written
	switch info, err := file.Stat(); {
	case err != nil, info.Mode().IsRegular():
		return path, err
	case info.IsDir():
		return "", diag.Span{}.Errorf(diag.File, "%q is a folder", f.Path).Hintf("append its files one by one")
	}
	return saved, saveStream(ctx, saved, file)
}

// saveStream gives up at a cancel even while a read is blocked, as on a terminal.
func saveStream(ctx context.Context, path string, from io.Reader) error {
	saved := make(chan error, 1)
	go func() { saved <- writeFile(path, disk.Cancellable(ctx, from)) }()
	select {
	case err := <-saved:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (in *intake) appendFile(ctx context.Context, f File, path string) (Result, error) {
	id, err := fileid.Of(path)
	if err != nil {
		return Result{}, err
	}
	id.Settle()
	batch := table.Batch{Key: f.Key, Cause: table.Appended, Note: "from " + filepath.Base(f.Shown())}
	if f.Key != "" {
		if batch.Digest, err = digestOf(ctx, path); err != nil {
			return Result{}, err
		}
	}
	f.Format = cmp.Or(f.Format, source.FormatOf(f.Path))
	return in.commit(ctx, batch, func() error {
		err := in.readFile(ctx, path, f.Settings, false)
		// A file that is still being written explains any other fault.
		read := source.Source{Files: []source.File{{Path: path, Shown: f.Shown(), ID: id}}}
		return cmp.Or(read.Verify(), err)
	}, func(batch table.Batch) (table.Receipt, error) {
		if err := ctx.Err(); err != nil {
			return table.Receipt{}, err
		}
		receipts, err := in.store.Append(ctx, []table.Batch{batch})
		return receipts[0], err
	})
}

func digestOf(ctx context.Context, path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	_, err = io.Copy(hash, disk.Cancellable(ctx, file))
	return hex.EncodeToString(hash.Sum(nil)), errors.Join(err, file.Close())
}
