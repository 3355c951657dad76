package e2e

import (
	"context"
	"fmt"
	"strings"
	"time"

	"penstock/internal/preview"
)

// drafted is the unsaved pipe p.
func drafted(text string) preview.Subject {
	return preview.Subject{Pipe: "p", Drafts: map[string]string{"pipes/p.yaml": text}}
}

// querying is an unsaved pipe whose one node is named n.
func querying(sql string) preview.Subject {
	return drafted(fmt.Sprintf("nodes:\n  - n: {sql: %q}\n", sql))
}

func (e editor) check(subject preview.Subject) preview.Checked {
	e.Helper()
	return ask[preview.Checked](e, "POST /api/check", subject)
}

func (e editor) look(subject preview.Subject, box string) preview.Rows {
	e.Helper()
	return ask[preview.Rows](e, "POST /api/previews/main", preview.Target{Subject: subject, Box: box})
}

// shown is a preview that must succeed, with a line for each row.
func (e editor) shown(subject preview.Subject, box string) string {
	e.Helper()
	rows := e.look(subject, box)
	if len(rows.Problems) > 0 || len(rows.Columns) == 0 {
		e.Fatalf("no preview of %s: %s", box, messages(rows.Problems))
	}
	return linesOf(rows.Rows)
}

// kept previews a box, waits for the step cache to store it, and previews it again.
func (e editor) kept(subject preview.Subject, box string) string {
	e.Helper()
	e.shown(subject, box)
	e.await(box+" to be stored", func() bool { return e.check(subject).Boxes[box].Stored })
	return e.shown(subject, box)
}

func messages(problems []preview.Problem) (text string) {
	for _, problem := range problems {
		text += problem.Error() + "\n"
	}
	return text
}

func linesOf(rows [][]*string) (text string) {
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			if cells[i] = "NULL"; cell != nil {
				cells[i] = *cell
			}
		}
		text += strings.Join(cells, "|") + "\n"
	}
	return text
}

func typesOf(rows preview.Rows) string {
	var columns []string
	for _, column := range rows.Columns {
		columns = append(columns, column.Name+" "+column.Type)
	}
	return strings.Join(columns, ", ")
}

// forever is a query that gives no row before it is stopped.
const forever = "SELECT max(hash(i)) AS most FROM range(100000000000000) t(i)"

// begin starts a preview, and returns once the engine is at work on it.
func (e editor) begin(ctx context.Context, panel string, subject preview.Subject) <-chan reply {
	e.Helper()
	request, answer := e.request(ctx, "POST /api/previews/"+panel, preview.Target{Subject: subject, Box: "n"}), make(chan reply, 1)
	go func() { answer <- exchange(request) }()
	e.awaitProgress(panel, func(p preview.Progress) bool { return p.Label == "computing p" })
	return answer
}

// awaitProgress asks over and over, as the editor must: progress is not announced.
func (e editor) awaitProgress(panel string, wanted func(preview.Progress) bool) {
	e.Helper()
	for started := time.Now(); !wanted(ask[preview.Progress](e, "GET /api/previews/"+panel, nil)); {
		if time.Since(started) > patience {
			e.Fatal("waited in vain for the progress of " + panel)
		}
	}
}
