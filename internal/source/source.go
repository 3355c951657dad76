// Package source reads a file of any known format as a table, and remembers what it learnt about
// each version of the file.
package source

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/digest"
	"penstock/internal/fileid"
	"penstock/internal/format/csv"
	"penstock/internal/quote"
	"penstock/internal/store"
	"penstock/internal/tabular"
)

type format struct {
	extensions []string
	version    int
	// text means that every scan parses the whole file, so readers should share one scan.
	text bool
	read func(context.Context, tabular.Input) (tabular.Reading, error)
}

var formats = []format{
	{extensions: []string{".csv", ".tsv", ".csv.gz", ".tsv.gz", ".csv.zst", ".tsv.zst"}, version: csv.Version, text: true, read: csv.Read},
	{extensions: []string{".parquet"}, version: 1, read: readParquet},
}

func formatOf(file string) (format, string, bool) {
	for _, f := range formats {
		for _, extension := range f.extensions {
			if cut := len(file) - len(extension); cut > 0 && strings.EqualFold(file[cut:], extension) {
				return f, file[:cut], true
			}
		}
	}
	return format{}, "", false
}

// Name is a file's name less its format and compression extensions, if the format is known.
func Name(file string) (string, bool) {
	_, name, known := formatOf(filepath.Base(file))
	return name, known
}

// File is one version of a file, with the options for reading it.
type File struct {
	// Path is absolute, and Shown is how messages name it.
	Path, Shown string
	ID          fileid.ID
	Options     tabular.Options
	format      format
}

// Find identifies the file at path. Problems are shown at the given place.
func Find(path, shown string, options tabular.Options, at diag.Span) (*File, *diag.Diagnostic) {
	f, _, known := formatOf(shown)
	if !known {
		var extensions []string
		for _, f := range formats {
			extensions = append(extensions, f.extensions...)
		}
		return nil, at.Errorf(diag.File, "the format of %q is not known", shown).Hintf("sources end in %s", strings.Join(extensions, ", "))
	}
	id, err := fileid.Of(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, at.Errorf(diag.File, "the file %q does not exist", shown)
	} else if err != nil {
		return nil, at.Errorf(diag.File, "%q cannot be read: %v", shown, errors.Unwrap(err))
	}
	return &File{Path: path, Shown: shown, ID: id, Options: options, format: f}, nil
}

// Settings hashes how the file is read, apart from its content.
func (f *File) Settings() string { return digest.Of(f.Shown, f.Options, f.format.version) }

// Text reports whether each scan parses the whole file.
func (f *File) Text() bool { return f.format.text }

// Table is a file, ready to be queried.
type Table struct {
	tabular.Reading
	Select string
}

// Open settles the file's columns, from the cache if this version has been read before. A fault in
// the file is a *diag.Diagnostic.
func (f *File) Open(ctx context.Context, cache *store.Store, progress func(float64)) (Table, error) {
	f.ID.Settle()
	key := digest.Of(f.Settings(), f.ID)
	var reading tabular.Reading
	path, known := f.Path, cache.Facts.Get("reading:"+key, &reading)
	if known && reading.Copied {
		path, known = cache.Results.Hold(key)
	}
	if !known {
		input := tabular.Input{Path: f.Path, Options: f.Options, CopyPath: cache.Scratch(), Progress: progress}
		var err error
		reading, err = f.format.read(ctx, input)
		// A file that is still being written explains any other fault.
		if changed := f.Verify(); changed != nil {
			return Table{}, changed
		} else if err != nil {
			return Table{}, f.explain(ctx, err)
		}
		if path = f.Path; reading.Copied {
			if path, err = cache.Results.Put(key, input.CopyPath); err != nil {
				return Table{}, err
			}
		}
		cache.Facts.Put("reading:"+key, reading)
	}
	return Table{Reading: reading, Select: reading.Before + quote.Text(quote.Unglob(path)) + reading.After}, nil
}

// Verify fails if the file has changed since it was found.
func (f *File) Verify() error {
	if id, err := fileid.Of(f.Path); err != nil || id != f.ID {
		return diag.Span{File: f.Shown}.Errorf(diag.Data, "the file changed while it was being read").Hintf("try again once it is complete")
	}
	return nil
}

func (f *File) explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if fault, ok := errors.AsType[*tabular.Error](err); ok {
		return diag.Span{File: f.Shown, Line: int(fault.Line)}.Errorf(diag.Data, "%s", fault.Message).Hintf("%s", fault.Hint)
	}
	return diag.Span{File: f.Shown}.Errorf(diag.Data, "%v", err)
}

// readParquet leaves the columns to the engine, since the file states them.
func readParquet(_ context.Context, in tabular.Input) (tabular.Reading, error) {
	if digest.Of(in.Options) != digest.Of(tabular.Options{}) {
		return tabular.Reading{}, &tabular.Error{Message: "a Parquet file takes no options or column types", Hint: "it states its own; cast a column in a node"}
	}
	return tabular.Reading{Before: "SELECT * FROM read_parquet(", After: ", hive_partitioning = false)"}, nil
}
