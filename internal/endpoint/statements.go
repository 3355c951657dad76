package endpoint

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"penstock/internal/compute"
	"penstock/internal/diag"
	"penstock/internal/duck"
	"penstock/internal/format/output"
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

// statements are those of a plan, by what they give.
type statements struct {
	made sync.Map
	// moves has them read tables in memory in the place of files.
	moves *strings.Replacer
}

// statement fuses each of the plan's statements once.
func (p *prepared) statement(name string, fuse func() *compute.Repeatable) *compute.Repeatable {
	all := p.statements.Load()
	if made, known := all.made.Load(name); known {
		return made.(*compute.Repeatable)
	}
	made := fuse()
	if made != nil {
		made.SQL = all.moves.Replace(made.SQL)
	}
	all.made.Store(name, made)
	return made
}

// copy has the engine write the rows to a file, so that they need not fit in memory.
func (p *prepared) copy(ctx context.Context, c *call, to io.Writer) (int64, error) {
	statement := p.statement(c.format.Name, func() *compute.Repeatable {
		return p.session.Repeatable(checksOf(p.varying), &compute.Copy{Rows: p.goal, For: p.goal, Format: c.format})
	})
	path := p.engine.Store.Scratch()
	defer func() { _ = os.Remove(path) }() // if it was written at all
	outcome, err := p.run(ctx, c, statement, path)
	if err == nil {
		err = judgeAll(p.varying, outcome)
	}
	if err != nil {
		return 0, err
	}
	rows := outcome.Rows[p.goal]
	_, err = c.format.Finish(ctx, to, []output.Part{{Columns: p.session.Columns(p.goal), Rows: rows, Path: path}})
	return rows, err
}

func (p *prepared) run(ctx context.Context, c *call, r *compute.Repeatable, path string) (compute.Outcome, error) {
	outcome := compute.Outcome{Rows: map[*plan.Step]int64{}, Verdicts: map[*plan.Check]compute.Verdict{}}
	statement := duck.Statement{SQL: r.SQL, Values: c.bound(r.Values)}
	if path != "" {
		statement.Values[compute.FileParameter] = path
	}
	return outcome, p.query(ctx, statement, func(row []any) error { return r.Scan(row, p.goal, &outcome) })
}

func (p *prepared) query(ctx context.Context, statement duck.Statement, each func([]any) error) error {
	err := p.engine.Lanes.Query(ctx, statement, each)
	for i := 0; i < len(p.direct) && err == nil; i++ {
		err = p.direct[i].Verify()
	}
	return err
}
