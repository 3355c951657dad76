package endpoint

import (
	"slices"
	"strings"
	"sync"

	"penstock/internal/digest"
	"penstock/internal/plan"
	"penstock/internal/quote"
	"penstock/internal/tabular"
)

const (
	// busyAfter is how many queries show that a plan is worth having its sources in memory.
	busyAfter = 50
	// A scan of fewer rows than minResidentRows is quick as it is.
	minResidentRows = 50_000
	maxIndexes      = 2
	// residentBytes bounds what one engine holds in memory, by a guess at each table's size.
	residentBytes = 512 << 20
)

// residents are the sources that an engine holds in memory, where a scan is quicker than in a copy and a lookup
// has an index. They are named by their rows and their indexed columns.
type residents struct {
	mu    sync.Mutex
	made  map[string]bool
	bytes int64
}

// lookups finds the columns of a copied source that the plan may look values up in. A wrong guess costs only memory.
func (p *prepared) lookups(step *plan.Step) (columns []string) {
	for _, column := range p.session.Columns(step) {
		named := slices.ContainsFunc(p.lookedUp, func(name string) bool { return strings.EqualFold(name, column.Name) })
		if named && indexable(column) && len(columns) < maxIndexes {
			columns = append(columns, column.Name)
		}
	}
	return columns
}

// indexable types are equal only where their bytes are.
func indexable(column tabular.Column) bool {
	return slices.Contains([]string{"INTEGER", "BIGINT", "VARCHAR", "DATE"}, column.Type)
}

// countQuery has the sources of a busy plan brought into memory, while its queries go on scanning their copies.
func (s *Service) countQuery(c *call, p *prepared) {
	if p.queries.Add(1) != busyAfter || !p.use() {
		return
	}
	if !s.spawn(func() { defer p.done(); s.reside(c, p) }) {
		p.done()
	}
}

func (s *Service) reside(c *call, p *prepared) {
	budget := int64(residentBytes)
	if limit := int64(c.project.MemoryLimit); limit > 0 {
		budget = min(budget, limit/4) // an index cannot spill
	}
	var moves []string
	for _, step := range p.steps {
		if step.Source == nil || !step.Parsed || p.session.Table(step).Rows < minResidentRows {
			continue
		}
		columns := p.lookups(step)
		const cellBytes, entryBytes = 16, 32
		size := step.Source.Size() + p.session.Table(step).Rows*int64(cellBytes*len(p.session.Columns(step))+entryBytes*len(columns))
		table, rows := "resident "+digest.Of(p.session.Key(step), columns), p.session.Located(step)
		if p.engine.residents.ensure(table, size, budget, func() error { return p.engine.Reside(s.life, table, rows, columns) }) {
			moves = append(moves, rows, "FROM "+quote.Name(table))
		}
	}
	if len(moves) > 0 {
		// A copy's name holds its key, so no other part of a statement can look like it.
		p.statements.Store(&statements{moves: strings.NewReplacer(moves...)})
		s.resident.Add(1)
	}
}

// ensure reports whether the table is there. One that failed is not tried again.
func (r *residents) ensure(table string, size, budget int64, create func() error) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if _, tried := r.made[table]; !tried && r.bytes+size <= budget {
		r.made[table], r.bytes = create() == nil, r.bytes+size
	}
	return r.made[table]
}
