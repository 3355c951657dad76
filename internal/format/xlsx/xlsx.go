// Package xlsx reads a table from a sheet of an Excel workbook.
//
// The sheet streams into a CSV copy with two fields for each column: one for values that the
// workbook stores with a type, and one for text, which alone is open to interpretation. The package
// scans the XML itself, because excelize gives a cell's type and format only from a sheet in memory.
package xlsx

import (
	"cmp"
	"context"
	"os"
	"slices"

	"penstock/internal/grid"
	"penstock/internal/infer"
	"penstock/internal/tabular"
)

// Version changes whenever the same file and options may give another Reading.
const Version = 1

// file is an input whose table has been copied.
type file struct {
	grid.Survey
	parsing grid.Parsing
	// again is another pass over the table, which works while the workbook is open.
	again *copier
}

// ReadAll copies a table from each workbook to its CopyPath, and gives each column one type over all
// of them. A fault in a file or in the options is a *tabular.Error, whose line is a row of the sheet.
func ReadAll(ctx context.Context, inputs []tabular.Input) ([]tabular.Reading, error) {
	files, surveys := make([]*file, len(inputs)), make([]*grid.Survey, len(inputs))
	err := grid.EachInput(ctx, len(inputs), func(i int) (err error) {
		if files[i], err = read(ctx, inputs[i], nil); err == nil {
			surveys[i] = &files[i].Survey
		}
		return err
	})
	var settled []grid.Settled
	if err == nil {
		settled, err = grid.Settle(surveys)
	}
	readings := make([]tabular.Reading, len(inputs))
	for i, f := range files {
		if err != nil || f.Rows == 0 {
			_ = os.Remove(inputs[i].CopyPath) // there may be none
		}
		if err == nil {
			readings[i] = f.reading(&settled[i])
		}
	}
	if err != nil {
		return nil, err
	}
	return readings, nil
}

// read calls then, if it is set, before it closes the workbook.
func read(ctx context.Context, in tabular.Input, then func(*file) error) (*file, error) {
	o := in.Options
	foreign := map[string]bool{"delimiter": o.Delimiter != "", "encoding": o.Encoding != "", "records": o.Records != ""}
	rules, rulesErr := infer.NewRules(o)
	within, areaErr := areaOf(o)
	if err := cmp.Or(grid.RefuseOptions("a workbook", foreign), rulesErr, areaErr); err != nil {
		return nil, err
	}
	a, err := openArchive(in.Path)
	if err != nil {
		return nil, err
	}
	defer a.close()
	book, err := readWorkbook(ctx, a)
	if err != nil {
		return nil, err
	}
	r := &reader{Input: in, rules: rules, book: book, within: within}
	if r.sheet, err = book.choose(ctx, o.Sheet, &r.Notebook); err != nil {
		return nil, err
	}
	f, err := r.readTable(ctx)
	if err == nil && then != nil {
		err = then(f)
	}
	return f, err
}

func (f *file) reading(s *grid.Settled) tabular.Reading {
	if s.Copied = s.Rows > 0; !s.Copied {
		return s.Reading
	}
	values := make([]string, len(s.Kept))
	for i, c := range s.Kept {
		stored, text := grid.Field(2*s.Positions[i]), grid.Field(2*s.Positions[i]+1)
		if !c.IsText() {
			text = "nullif(" + text + ", '')"
		}
		values[i] = "coalesce(CAST(" + stored + " AS " + c.Type + "), " + c.Convert(text) + ")"
	}
	f.parsing.Select(&s.Reading, slices.Repeat([]string{"VARCHAR"}, 2*len(f.Names)), values)
	return s.Reading
}
