// Package json works out how to read JSON and NDJSON files so that every value comes out exactly.
//
// A look at each file finds its records. One streaming pass then gathers the shape of all of them,
// which settles the types. The result is a call of DuckDB's read_json that leaves nothing to guess,
// on the file itself or, if DuckDB would refuse or change that, on a converted copy.
package json

import (
	"context"
	"errors"
	"fmt"

	"penstock/internal/infer"
	"penstock/internal/tabular"
	"penstock/internal/textfile"
)

// Version changes whenever the same files and options may give other Readings.
const Version = 1

const (
	maxDepth      = 500
	maxRecordSize = 128 << 20
	maxKeys       = 100_000 // distinct, at all depths together
)

// file is an input with what is known of it so far.
type file struct {
	tabular.Input
	index int
	layout
	form textfile.Form
	extent
	notes  []tabular.Note
	copied bool
}

// Read checks every record of the files and gives each a Reading. The files are those of one
// source: they share its options, and all that have records get the same columns. A fault in a file
// or in the options is a *tabular.Error.
func Read(ctx context.Context, inputs []tabular.Input) ([]tabular.Reading, error) {
	if len(inputs) == 0 {
		return nil, nil
	}
	options := inputs[0].Options
	rules, err := rulesFor(options)
	if err != nil {
		return nil, err
	}
	files := make([]*file, len(inputs))
	for i, in := range inputs {
		files[i] = &file{Input: in, index: i}
	}
	if err := findLayouts(ctx, files); err != nil {
		return nil, err
	}
	all := &survey{rules: rules, anyDates: options.DateFormat != ""}
	for _, f := range all.resume(files) {
		if err := all.addFile(ctx, f); err != nil {
			return nil, err
		}
	}
	all.remember(files)
	p := &planner{rules: rules, files: files}
	t, err := p.planTable(&all.root, options.Types)
	if err != nil {
		return nil, err
	}
	for _, f := range files {
		if err := p.convert(ctx, f, t); err != nil {
			return nil, err
		}
	}
	if err := p.settleDeclared(); err != nil {
		return nil, err
	}
	return t.readings(files), nil
}

func rulesFor(options tabular.Options) (*infer.Rules, error) {
	for _, option := range []struct {
		name string
		set  bool
	}{
		{"delimiter", options.Delimiter != ""}, {"header", options.Header != nil}, {"header_row", options.HeaderRow != 0},
		{"decimal", options.Decimal != ""}, {"nulls", len(options.Nulls) > 0},
		{"sheet", options.Sheet != ""}, {"range", options.Range != ""},
	} {
		if option.set {
			return nil, &tabular.Error{
				Message: fmt.Sprintf("the option `%s` has no meaning for JSON", option.name),
				Hint:    "remove it; JSON takes `records`, `date_format` and `encoding`",
			}
		}
	}
	// JSON has its own null, so words such as NaN and N/A must not be taken for one.
	return infer.NewRules(tabular.Options{Decimal: ".", DateFormat: options.DateFormat, Nulls: []string{""}})
}

// place is a line of one input. Places sort in reading order, so infer can take them for lines.
type place int64

const lineBits = 40

func (f *file) place(line int64) place { return place(int64(f.index)<<lineBits | line) }
func (p place) input() int             { return int(p >> lineBits) }
func (p place) line() int64            { return int64(p) & (1<<lineBits - 1) }

func (p place) fault(hint, format string, arguments ...any) error {
	return &tabular.Error{Input: p.input(), Line: p.line(), Message: fmt.Sprintf(format, arguments...), Hint: hint}
}

// blame marks a fault as this file's.
func (f *file) blame(err error) error {
	if fault, ok := errors.AsType[*tabular.Error](err); ok {
		fault.Input = f.index
	}
	return err
}
