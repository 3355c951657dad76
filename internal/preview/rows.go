package preview

import (
	"context"
	"time"

	"penstock/internal/compute"
	"penstock/internal/plan"
	"penstock/internal/tabular"
	"penstock/internal/workspace"
)

const (
	// Limit is the number of rows in a preview.
	Limit = 100
	// Clip is the most characters of a cell that a preview holds.
	Clip = 10_000
)

// Look asks for the first rows of a box or, with no pipe, of a source.
type Look struct {
	Subject
	Box        string `json:"box"`
	Search     string `json:"search,omitempty"`
	SortBy     string `json:"sort_by,omitempty"`
	Descending bool   `json:"descending,omitempty"`
}

// Rows is a preview. It has no columns if a problem, or a node that is not set up, kept it from being made.
type Rows struct {
	Columns []tabular.Column `json:"columns"`
	Rows    [][]*string      `json:"rows" doc:"Each cell as text with every digit, or null."`
	More    bool             `json:"more"`
	Clip    int              `json:"clip" doc:"A longer cell is cut one character after this."`
	// Key is that of the box's Facts.
	Key      string    `json:"key"`
	Seconds  float64   `json:"seconds"`
	Sample   []string  `json:"sample,omitempty"`
	Notes    []Note    `json:"notes"`
	Problems []Problem `json:"problems"`
}

// Rows computes a preview, and stops the one that the panel asked for before.
func (s *Service) Rows(ctx context.Context, panel string, look Look) (Rows, error) {
	ctx, watcher, leave := s.occupy(ctx, panel)
	defer leave()
	started, placer := time.Now(), placer{}
	rows := Rows{Columns: []tabular.Column{}, Rows: [][]*string{}, Notes: []Note{}, Clip: Clip}
	err := s.limited(ctx, "the preview", func(ctx context.Context) error {
		return s.looks.Use(ctx, look.Drafts, func(w *workspace.Workspace) error {
			canvas, p, err := look.plan(ctx, w)
			if err == nil {
				err = s.peek(ctx, w, p, look, watcher, &rows)
			}
			if err != nil && canvas != nil {
				placer = newPlacer(w, canvas)
			}
			return err
		})
	})
	rows.Seconds = time.Since(started).Seconds()
	rows.Problems, err = placer.asProblems(err)
	return rows, err
}

// plan has no canvas for a source on its own. It never takes a path, as `penstock show` does.
func (look Look) plan(ctx context.Context, w *workspace.Workspace) (*plan.Canvas, *plan.Plan, error) {
	if look.Pipe == "" {
		compiler, err := look.compiler(w)
		if err != nil {
			return nil, nil, err
		}
		p, err := compiler.Targets(ctx, []string{"source:" + look.Box}, false)
		return nil, p, err
	}
	_, canvas, err := look.canvas(ctx, w)
	if err != nil {
		return canvas, nil, err
	}
	p, err := canvas.Look(look.Box)
	return canvas, p, err
}

func (s *Service) peek(ctx context.Context, w *workspace.Workspace, p *plan.Plan, look Look, watcher *watcher, rows *Rows) error {
	session, err := w.Session(ctx, p, policy(), watcher)
	if err != nil {
		return err
	}
	goal := p.Goals[0].Rows()
	if sound, err := session.Bind(ctx, goal); err != nil {
		return err
	} else if !sound {
		return session.ProblemsIn(p)
	}
	rows.Key = session.Lineage(goal)
	if err := session.Recall(ctx, goal); err != nil {
		return err
	}
	cells, err := session.Peek(ctx, goal, compute.Glance{Limit: Limit + 1, Clip: Clip + 1, Search: look.Search, SortBy: look.SortBy, Descending: look.Descending})
	if err != nil {
		return err
	}
	rows.Columns, rows.Rows, rows.More = session.Columns(goal), cells[:min(len(cells), Limit)], len(cells) > Limit
	rows.Sample, rows.Notes = samples(goal), watcher.about(goal)
	wanted := map[string]bool{}
	for _, step := range p.Steps {
		wanted[step.Code] = true
	}
	s.keeper.wish(wish{look, wanted})
	return nil
}
