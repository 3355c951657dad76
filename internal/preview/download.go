package preview

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path"
	"strings"

	"github.com/dustin/go-humanize"

	"penstock/internal/diag"
	"penstock/internal/format/output"
	"penstock/internal/format/xlsxout"
	"penstock/internal/handout"
	"penstock/internal/workspace"
)

// MaxCSVRows bounds a download. An export has no bound.
const MaxCSVRows = 5_000_000

// Download asks for a look's rows as a file, or for the file that an export wrote.
type Download struct {
	Look
	Format string `json:"format" enum:"csv,xlsx,export"`
}

// Prepare makes or opens the file of a download.
func (s *Service) Prepare(ctx context.Context, d Download) (file handout.File, err error) {
	err = s.looks.Use(ctx, d.Drafts, func(w *workspace.Workspace) error {
		watcher := &watcher{}
		_, err := d.staged(ctx, w, workspace.Browsing(), watcher, func(sc *scene) (err error) {
			if d.Format == "export" {
				file, err = sc.openExported(ctx)
			} else {
				file, err = s.write(ctx, sc, d, watcher)
			}
			return err
		})
		return err
	})
	return file, err
}

// openExported opens the file before it is found valid, so that what is open is what was vouched for.
func (sc *scene) openExported(ctx context.Context) (handout.File, error) {
	withdrawn := diag.Usagef("%s has no up-to-date file", sc.node.Name).Hintf("run it to write one")
	if sc.node.Export == nil {
		return handout.File{}, diag.Usagef("%s is not an export", sc.node.Name)
	}
	file, err := os.Open(sc.node.Export.Path)
	if err != nil {
		return handout.File{}, withdrawn
	}
	sc.statuses = nil
	exported, err := sc.exported(ctx)
	opened, _ := file.Stat()
	if named, _ := os.Stat(sc.node.Export.Path); err == nil && (exported == nil || !os.SameFile(opened, named)) {
		err = withdrawn
	}
	if err != nil {
		return handout.File{}, errors.Join(err, file.Close())
	}
	return handout.File{File: file, Name: path.Base(exported.Name)}, nil
}

func (s *Service) write(ctx context.Context, sc *scene, d Download, watcher *watcher) (handout.File, error) {
	rows, err := s.choose(ctx, sc, d.Look)
	if err != nil {
		return handout.File{}, err
	}
	format, most := output.SpreadsheetCSV(), int64(MaxCSVRows)
	if d.Format == "xlsx" {
		format, _ = output.Named("xlsx")
		most = xlsxout.MaxRows
	}
	if count, err := rows.Count(ctx); err != nil {
		return handout.File{}, err
	} else if count > most {
		return handout.File{}, diag.Usagef("there are %s, and a download as %s holds at most %s", diag.Count(count, "row"), strings.ToUpper(d.Format), humanize.Comma(most)).
			Hintf("filter them, or add an export node that writes CSV or Parquet")
	}
	if rows.Chosen() || rows.Draws(ctx) {
		if err := s.store(ctx, sc, rows); err != nil {
			return handout.File{}, err
		}
	}
	// An open file outlives the scratch folder, which is emptied when this call ends.
	file, err := os.Create(sc.Store.Scratch())
	if err != nil {
		return handout.File{}, err
	}
	watcher.forget()
	if _, err := rows.Write(ctx, file, format, sc.Store.Scratch()); err != nil {
		return handout.File{}, errors.Join(err, file.Close())
	}
	prepared := handout.File{File: file, Name: sc.step.Rows().Name + "." + d.Format}
	if d.Failing != "" {
		prepared.Name = sc.node.Name + " failing " + d.Failing + "." + d.Format
	} else if d.View != nil || d.Query != nil {
		prepared.Name = cmp.Or(d.Box, "rows") + "." + d.Format
	}
	for _, sampled := range samples(rows.Step()) {
		prepared.Notes = append(prepared.Notes, "the rows come from a development sample of "+sampled)
	}
	for _, note := range watcher.about(rows.Step()) {
		prepared.Notes = append(prepared.Notes, note.Message)
	}
	return prepared, nil
}
