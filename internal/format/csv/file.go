package csv

import (
	"cmp"
	"context"
	"errors"

	"penstock/internal/grid"
	"penstock/internal/infer"
	"penstock/internal/tabular"
	"penstock/internal/textfile"
)

// reader holds what every step of reading one file needs.
type reader struct {
	tabular.Input
	rules    *infer.Rules
	chunking chunking
}

// file is an input whose rows have all been checked.
type file struct {
	*reader
	form   textfile.Form
	layout *layout
	found  *findings
	pinned tabular.Options
}

func examine(ctx context.Context, in tabular.Input, sizes chunking) (*file, error) {
	o := in.Options
	rules, err := infer.NewRules(o)
	foreign := map[string]bool{"sheet": o.Sheet != "", "range": o.Range != "", "records": o.Records != ""}
	if err = cmp.Or(grid.RefuseOptions("a CSV file", foreign), err); err != nil {
		return nil, err
	}
	r := &reader{Input: in, rules: rules, chunking: sizes}
	start, err := r.readHead(ctx)
	if err != nil {
		return nil, err
	}
	f, err := r.examineAs(ctx, start, doubledQuotes)
	if !errors.As(err, new(quoteError)) {
		return f, err
	}
	// Another style of quoting is believed only if the whole file bears it out.
	for _, style := range []quoting{backslashQuotes, noQuotes} {
		if other, otherErr := r.examineAs(ctx, start, style); otherErr == nil {
			return other, nil
		}
	}
	return nil, cmp.Or(ctx.Err(), errors.Unwrap(err))
}

func (r *reader) examineAs(ctx context.Context, start head, style quoting) (*file, error) {
	l, err := r.findLayout(start, style)
	if err != nil {
		return nil, err
	}
	found, err := r.survey(ctx, l, infer.TypesOf(l.Names, r.Options.Types))
	if err != nil {
		return nil, err
	}
	if t := found.undecodable; t.Count > 0 {
		l.Warn(t.Line, "the text holds U+FFFD, which stands for bytes that could not be decoded; check `encoding`")
	}
	return &file{reader: r, form: start.form, layout: l, found: found, pinned: r.pin(start, l)}, nil
}

func (f *file) summary() *grid.Survey {
	return &grid.Survey{
		Layout: &f.layout.Layout, Rows: f.found.rows, Evidence: f.found.evidence, Irregular: f.found.irregular,
		CommaLikely: f.layout.delimiter == ';', Facts: f.facts(), Pinned: f.pinned,
	}
}
