package run

import (
	"context"
	"errors"
	"fmt"
	"os"
)

// publish moves an export's file into place, if it was out of date.
func (r *runner) publish(ctx context.Context, t *task) error {
	if err := r.store.Tidy(t.Export.Path); err != nil || !t.computes {
		return err
	}
	var rows int64
	for _, c := range t.copies {
		rows += t.copied[c.Rows]
	}
	t.result.Rows = &rows
	staged, err := r.finish(ctx, t)
	record := published{Key: r.session.Key(t.Step), Rows: &rows}
	if err == nil {
		record.ID, err = r.store.Publish(staged, t.Export.Path)
	}
	if err != nil {
		return fmt.Errorf("%s was not written: %w", t.Export.Shown, err)
	}
	r.store.Facts.Put(publishedKey(t.Step), record)
	return nil
}

// finish returns the scratch file that holds the export in its final form.
func (r *runner) finish(ctx context.Context, t *task) (string, error) {
	if t.Export.Format.Final() {
		return t.copies[0].Path, nil
	}
	_, end := r.Begin("writing " + t.Export.Shown)
	defer end()
	file, err := os.Create(r.store.Scratch())
	if err != nil {
		return "", err
	}
	errs := []error{r.session.Finish(ctx, file, t.copies, t.Export.Sheets, t.copied), file.Close()}
	for _, c := range t.copies {
		errs = append(errs, os.Remove(c.Path))
	}
	return file.Name(), errors.Join(errs...)
}
