package endpoint

import (
	"context"
	"fmt"
	"io"
	"slices"

	"penstock/internal/compute"
	"penstock/internal/diag"
	"penstock/internal/duck"
	"penstock/internal/plan"
)

// maxLines is the most rows that are fetched into memory, which is about as many as the engine works on at once.
const maxLines = 2000

// write fetches the rows if the plan's last answer was short, since a file takes as long as a quick query.
func (p *prepared) write(ctx context.Context, c *call, to io.Writer) (rows int64, err error) {
	if len(p.varying) == 0 && !p.long.Load() {
		if statement := p.statement("lines of "+c.format.Name, func() *compute.Repeatable { return p.selectLines(c) }); statement != nil {
			var lines []string
			err := p.query(ctx, duck.Statement{SQL: statement.SQL, Values: c.bound(statement.Values)}, func(row []any) error {
				lines = append(lines, row[0].(string))
				return nil
			})
			if err != nil {
				return 0, err
			} else if len(lines) <= maxLines {
				return int64(len(lines)), c.format.FinishLines(to, lines)
			}
		}
	}
	if rows, err = p.copy(ctx, c, to); err == nil {
		p.long.Store(rows > maxLines)
	}
	return rows, err
}

// selectLines is nil for a format that only a file can give.
func (p *prepared) selectLines(c *call) *compute.Repeatable {
	fusion := p.session.Fuse()
	lines := c.format.SelectLines(fusion.Read(p.goal), p.session.Columns(p.goal))
	if lines == "" {
		return nil
	}
	limit := fmt.Sprint(maxLines + 1)
	// Under a constant limit the engine sorts in another way, which would put ties in another order than `show` does.
	if slices.ContainsFunc(p.steps, func(step *plan.Step) bool { return step.Sorted }) {
		limit = "(SELECT " + limit + ")"
	}
	return &compute.Repeatable{SQL: fusion.With(diag.Text{Value: lines + " LIMIT " + limit}).Value, Values: fusion.Values}
}
