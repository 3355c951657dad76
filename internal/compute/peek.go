package compute

import (
	"context"
	"fmt"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/duck"
	"penstock/internal/plan"
	"penstock/internal/quote"
	"penstock/internal/tabular"
)

// Glance chooses the first rows of a step. It searches and sorts the whole result.
type Glance struct {
	Limit int
	// Search keeps the rows in which some cell holds this text, in any letter case.
	Search string
	// SortBy is ignored unless it is a column.
	SortBy     string
	Descending bool
	// Clip is the most characters of a cell that are returned.
	Clip int
}

// Peek gives a bound step's first rows as text, and stores nothing on the way. A nil cell is NULL.
func (s *Session) Peek(ctx context.Context, step *plan.Step, glance Glance) (rows [][]*string, err error) {
	if err := s.holdOnTheWay(ctx, step); err != nil {
		return nil, err
	}
	last := func() error {
		fusion := s.Fuse()
		sql := fusion.With(diag.Text{Value: glance.over(fusion.Read(step), s.Columns(step))})
		rows = [][]*string{}
		return s.run(ctx, fusion, sql, Work{}, func(statement duck.Statement) error {
			if glance.Search != "" {
				statement.Values["search"] = glance.Search
			}
			return s.engine.Query(ctx, statement, func(row []any) error {
				cells := make([]*string, len(row))
				for i, cell := range row {
					if text, ok := cell.(string); ok {
						cells[i] = &text
					}
				}
				rows = append(rows, cells)
				return nil
			})
		})
	}
	nodes := s.uncomputed(ctx, step)
	err = s.retryByNode(ctx, nodes, last(), last)
	return rows, err
}

func (g Glance) over(table string, columns []tabular.Column) string {
	cells, matches := make([]string, len(columns)), make([]string, len(columns))
	for i, column := range columns {
		text := quote.Name(column.Name) + "::VARCHAR"
		cells[i], matches[i] = fmt.Sprintf("left(%s, %d) AS c%d", text, g.Clip, i), "contains(lower("+text+"), lower($search))"
	}
	rows := "SELECT * FROM " + table
	if g.Search != "" {
		rows += " WHERE " + strings.Join(matches, " OR ")
	}
	if tabular.Has(columns, g.SortBy) {
		if rows += " ORDER BY " + quote.Name(g.SortBy); g.Descending {
			rows += " DESC"
		}
	}
	return fmt.Sprintf("SELECT %s FROM (%s LIMIT %d)", strings.Join(cells, ", "), rows, g.Limit)
}
