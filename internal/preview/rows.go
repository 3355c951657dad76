package preview

import (
	"context"
	"errors"
	"time"

	"penstock/internal/diag"
	"penstock/internal/explore"
	"penstock/internal/sample"
	"penstock/internal/tabular"
	"penstock/internal/workspace"
)

const (
	// Limit is the number of rows in a page.
	Limit = 100
	// ViewLimit is the number of rows that the Viewer shows.
	ViewLimit = 500
	// Clip is the most characters of a cell that a page holds.
	Clip = 10_000
	// farthest lies beyond any result, and is safe to add to.
	farthest = 1 << 53
)

// Look chooses among a target's rows.
type Look struct {
	Target
	Sample sample.Sample `json:"sample,omitzero" required:"false"`
	Search string        `json:"search,omitempty"`
}

// Paging asks for a page of a look.
type Paging struct {
	Look
	Offset int64 `json:"offset,omitempty" minimum:"0"`
	Whole  int   `json:"whole,omitempty" minimum:"0" maximum:"10000" doc:"Asks for so many rows with no cell cut, instead of a page."`
}

// Rows is a page. It has no columns if a problem, or a node that is not set up, kept it from being made.
type Rows struct {
	Standing
	Columns []tabular.Column `json:"columns"`
	Rows    [][]*string      `json:"rows" doc:"Each cell as text with every digit, or null."`
	IDs     []int64          `json:"ids,omitempty" doc:"Each row's place in the whole result, from 0, once that is stored."`
	Edition string           `json:"edition,omitempty" doc:"Pages fit together only if this is the same."`
	Live    bool             `json:"live,omitempty" doc:"They come from a kept table, so they can change at any moment."`
	Held    string           `json:"held,omitempty" doc:"Names this version of live rows, once it is stored."`
	More    bool             `json:"more"`
	// Total counts the chosen rows and All those of the whole result, when that is known without a scan.
	Total *int64 `json:"total,omitempty"`
	All   *int64 `json:"all,omitempty"`
	Clip  int    `json:"clip" doc:"A longer cell is cut one character after this."`
	// Key and Address are those of the box's Facts.
	Key      string           `json:"key"`
	Address  string           `json:"address"`
	Seconds  float64          `json:"seconds"`
	Sample   []string         `json:"sample,omitempty"`
	Notes    []Note           `json:"notes"`
	Problems []Problem        `json:"problems"`
	Unfit    *diag.Diagnostic `json:"unfit,omitempty" doc:"Why the sample does not apply to these columns."`
}

// Rows computes a page, and stops what the panel asked for before.
func (s *Service) Rows(ctx context.Context, panel string, paging Paging) (Rows, error) {
	started, placer := time.Now(), placer{}
	page := Rows{Standing: Standing{State: "preview"}, Columns: []tabular.Column{}, Rows: [][]*string{}, Notes: []Note{}, Clip: Clip}
	err := s.inPanel(ctx, panel, paging.Drafts, func(ctx context.Context, w *workspace.Workspace, watcher *watcher) error {
		sc, err := paging.staged(ctx, w, workspace.Browsing(), watcher, func(sc *scene) error { return s.page(ctx, sc, paging, watcher, &page) })
		if err != nil && sc.canvas != nil {
			placer = newPlacer(w, sc.canvas)
		}
		return err
	})
	if unfit, ok := errors.AsType[*explore.Unfit](err); ok {
		page.Unfit, err = unfit.Diagnostic, nil
	}
	page.Seconds = time.Since(started).Seconds()
	page.Problems, err = placer.asProblems(err)
	return page, err
}

func (s *Service) page(ctx context.Context, sc *scene, paging Paging, watcher *watcher, answer *Rows) error {
	rows, standing, err := sc.open(ctx, paging.Target)
	if err != nil {
		return err
	}
	step := rows.Step()
	answer.Standing, answer.Key, answer.Address, answer.Sample = standing, sc.key, sc.step.Rows().Address, samples(step)
	answer.Live = standing.State != "stale" && isLive(sc.step)
	if err := rows.Choose(ctx, sc.compiler, paging.Sample, paging.Search); err != nil {
		answer.Columns = tabular.Shown(rows.Columns)
		return err
	}
	window := sample.Window{Offset: min(paging.Offset, farthest), Limit: Limit, Clip: Clip + 1}
	if paging.Whole > 0 {
		window.Limit, window.Clip = paging.Whole, 0
	} else if paging.View != nil {
		window.Limit = ViewLimit
	}
	if paging.needsStoring(ctx, rows, standing, answer.Live) {
		if err := s.store(ctx, sc, rows); err != nil {
			return err
		}
	}
	var page sample.Page
	err = s.sampling(ctx, sc, rows, func(ctx context.Context) (err error) {
		page, answer.Edition, err = rows.Page(ctx, window, &s.orders)
		return err
	})
	if _, unfit := errors.AsType[*explore.Unfit](err); err == nil || unfit {
		answer.Columns = tabular.Shown(rows.Columns)
	}
	if err != nil {
		return err
	}
	answer.Rows, answer.IDs, answer.More, answer.Total = append(answer.Rows, page.Cells...), page.IDs, page.More, page.Total
	if answer.Live && answer.Edition != "" {
		answer.Held = sc.session.Key(step)
	}
	if answer.All = rowsOf(sc.session, step); !rows.Chosen() && answer.Total == nil {
		answer.Total = answer.All
	}
	if paging.Offset > 0 || paging.Held != "" || standing.State == "stale" || paging.Failing != "" {
		return nil
	}
	err = sc.session.Recall(ctx, step)
	if answer.Notes = watcher.about(step); paging.View == nil && sc.key == sc.session.Lineage(step) { // the keeper works on samples only
		s.keeper.wish(paging.Target, sc.plan)
	}
	return err
}

// needsStoring reports whether the page needs rows that have an identity. A large draft, and live rows, change too often for that to be worth the wait.
func (p Paging) needsStoring(ctx context.Context, rows *explore.Rows, standing Standing, live bool) bool {
	switch small := !rows.Step().Large(); {
	case p.View != nil:
		return p.Offset > 0 || p.Sample.Rows == sample.Random
	case p.Offset > 0 || p.Whole > Limit || p.Sample.Rows == sample.Random:
		return true
	case p.Query != nil && small && rows.Draws(ctx): // its chart and its download must show these very rows
		return true
	default:
		return rows.Chosen() && !live && (standing.State == "valid" || small)
	}
}

// store does nothing for rows that are stored.
func (s *Service) store(ctx context.Context, sc *scene, rows *explore.Rows) error {
	if sc.written.Text != "" {
		return diag.Usagef("the rows of a view are never stored, and this needs them to be").Hintf("change the view itself, or turn it into a pipe")
	}
	if table, err := sc.session.Stored(ctx, rows.Step()); err != nil || table.Edition != "" {
		return err
	}
	if _, err := rows.Store(ctx); err != nil {
		return err
	}
	defer s.keeper.cached()
	return errors.Join(sc.Store.Facts.Flush(), s.keeper.churn.stored(sc, sc.plan.Steps...), sc.Store.Results.Trim(sc.Project.CacheSize))
}

// sampling holds the reading of stored rows to the shorter time limit. Computing them has that of a preview.
func (s *Service) sampling(ctx context.Context, sc *scene, rows *explore.Rows, work func(context.Context) error) error {
	if !sc.Store.Results.Has(sc.session.Key(rows.Step())) {
		return work(ctx)
	}
	slow := diag.Usagef("reading the rows was stopped after %g seconds", s.readTimeout.Seconds()).
		Hintf("the command line has no time limit, and neither has a filter node in a run")
	return within(ctx, s.readTimeout, &explore.Unfit{Diagnostic: slow}, work)
}
