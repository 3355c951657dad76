package source

import (
	"context"
	"errors"
	"fmt"

	"penstock/internal/diag"
	"penstock/internal/digest"
	"penstock/internal/duck"
	"penstock/internal/store"
	"penstock/internal/table"
	"penstock/internal/tabular"
)

// Table is a source whose columns are settled.
type Table struct {
	Format  string
	Columns []tabular.Column
	// Rows is only an upper bound unless Counted, as when a table's key hides some.
	Rows    int64
	Counted bool
	// Parts has an entry for each file.
	Parts []Part
	Notes []Note
	// Reader is set for a kept table instead, and kept is the SELECT of its rows.
	Reader *table.Reader
	kept   string
}

// Count is nil if the rows are not known without reading them.
func (t *Table) Count() *int64 {
	if !t.Counted {
		return nil
	}
	return &t.Rows
}

// Part is how one file is read.
type Part struct {
	tabular.Reading
	Shown string
	// path is the file that the engine reads: the source's own, or a converted copy.
	path string
}

// Note is something that the user should know about a file.
type Note struct {
	File string `json:"file"`
	tabular.Note
}

func (n Note) String() string {
	return fmt.Sprintf("%s: %s", diag.Span{File: n.File, Line: int(n.Line)}, n.Message)
}

// versionRead is the fact of how one version of a source is read.
type versionRead struct {
	Version  string            `json:"version"`
	Readings []tabular.Reading `json:"readings"`
}

// Open settles the columns, from the cache if these versions of the files have been read before.
// A fault in a file is a *diag.Diagnostic.
func (s *Source) Open(ctx context.Context, engine *duck.Engine, cache *store.Store, progress func(float64)) (*Table, error) {
	for _, file := range s.Files {
		if file.Hash == "" {
			file.ID.Settle()
		}
	}
	version := s.Version()
	costly := s.Text() && s.Size() > costlyToRead
	if costly {
		end, err := awaitTurn(ctx, version)
		if err != nil {
			return nil, err
		}
		defer end()
	}
	copyKey := func(i int) string { return digest.Of(version, i) }
	table := &Table{Format: s.format.name, Counted: true, Parts: make([]Part, len(s.Files))}
	// A pattern has one fact for all its versions, or a file a minute would fill the cache with lists of the others.
	fact := "readings:" + version
	if s.Pattern != "" {
		fact = "readings:" + s.memoryKey()
	}
	var last versionRead
	known := cache.Facts.Get(fact, &last) && last.Version == version
	readings := last.Readings
	for i := 0; known && i < len(readings); i++ {
		if readings[i].Copied {
			table.Parts[i].path, known = cache.Results.Hold(copyKey(i))
		}
	}
	if !known {
		inputs := s.inputs(cache, progress)
		s.recall(inputs)
		var err error
		readings, err = s.format.read(ctx, engine, inputs)
		// A file that is still being written explains any other fault.
		if changed := s.Verify(); changed != nil {
			return nil, changed
		} else if err != nil {
			return nil, s.explain(ctx, err)
		}
		s.memorise(inputs, readings)
		for i, reading := range readings {
			if reading.Copied {
				if table.Parts[i].path, err = cache.Results.Put(copyKey(i), inputs[i].CopyPath); err != nil {
					return nil, err
				}
			}
		}
		if cache.Facts.Put(fact, versionRead{version, readings}); costly {
			_ = cache.Facts.Flush() // without the fact, the next reader only reads the file again
		}
	}
	for i, file := range s.Files {
		part := &table.Parts[i]
		if part.Reading, part.Shown = readings[i], file.Shown; !part.Copied {
			part.path = file.Path
		}
	}
	table.combine()
	if len(table.Columns) == 0 {
		return nil, diag.Span{File: s.Shown}.Errorf(diag.Data, "every file is empty, so the columns are not known")
	}
	return table, nil
}

func (s *Source) inputs(cache *store.Store, progress func(float64)) []tabular.Input {
	inputs := make([]tabular.Input, len(s.Files))
	for i, file := range s.Files {
		inputs[i] = tabular.Input{Path: file.Path, Options: s.Options, CopyPath: cache.Scratch()}
	}
	// Several files are read side by side, so no one of them knows the share of the whole.
	if len(inputs) == 1 {
		inputs[0].Progress = progress
	}
	return inputs
}

func (s *Source) explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if fault, ok := errors.AsType[*tabular.Error](err); ok {
		return diag.Span{File: s.Files[fault.Input].Shown, Line: int(fault.Line)}.Errorf(diag.Data, "%s", fault.Message).Hintf("%s", fault.Hint)
	}
	return diag.Span{File: s.Shown}.Errorf(diag.Data, "%v", err)
}
