package endpoint

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"penstock/internal/digest"
	"penstock/internal/plan"
	"penstock/internal/quote"
	"penstock/internal/tabular"
)

const (
	// busyAfter is how many queries show that an endpoint is worth having its inputs in memory.
	busyAfter = 50
	// A scan of fewer rows than minResidentRows is quick as it is.
	minResidentRows = 50_000
	maxIndexes      = 2
	// residentBytes bounds what one engine holds, by a guess at each table's size and at indexBytes for a row in an index.
	residentBytes = 512 << 20
	indexBytes    = 32
)

// residents are the copies and segments that an engine holds in memory, where a scan is quicker and a lookup has an index.
type residents struct {
	// made tells, by name, of each that has been considered.
	made sync.Map

	making sync.Mutex
	bytes  int64
}

// candidate is an immutable file's table that a plan reads, and the name that it would have in memory.
type candidate struct {
	table, name string
	indexed     []string
}

// storedTable matches only the engine's own names for files, which end in a hash or a random text.
var storedTable = regexp.MustCompile(`"(segment )?\w{26,}"\.result\b`)

// candidates takes the names of the columns that the plan compares with a value. A wrong guess costs only memory.
func (p *prepared) candidates(step *plan.Step, lookedUp []string) (found []candidate) {
	if step.Source == nil || (!step.Parsed && step.Source.Kept == nil) {
		return nil
	}
	var indexed []string
	for _, column := range p.session.Columns(step) {
		named := slices.ContainsFunc(lookedUp, func(name string) bool { return strings.EqualFold(name, column.Name) })
		if named && indexable(column) && len(indexed) < maxIndexes {
			indexed = append(indexed, column.Name)
		}
	}
	for _, table := range storedTable.FindAllString(p.session.Located(step), -1) {
		found = append(found, candidate{table, "resident " + digest.Of(table, indexed), indexed})
	}
	return found
}

// indexable types are equal only where their bytes are.
func indexable(column tabular.Column) bool {
	return slices.Contains([]string{"INTEGER", "BIGINT", "VARCHAR", "DATE"}, column.Type)
}

// move has the plan's statements read what is in memory by now.
func (p *prepared) move() {
	var moves []string
	for _, c := range p.stored {
		if made, _ := p.engine.residents.made.Load(c.name); made != nil && made.(bool) {
			moves = append(moves, c.table, quote.Name(c.name))
		}
	}
	p.statements.Store(&statements{moves: strings.NewReplacer(moves...)})
}

// countQuery has a busy endpoint's inputs brought into memory, while its queries go on reading the files.
func (s *Service) countQuery(c *call, p *prepared) {
	if c.queries.Add(1) < busyAfter || p.residing.Swap(true) {
		return
	}
	considered := !slices.ContainsFunc(p.stored, func(one candidate) bool {
		_, known := p.engine.residents.made.Load(one.name)
		return !known
	})
	if considered {
		p.move() // another plan may have brought them since this one was made
	} else if p.use() && !s.spawn(func() { s.reside(c, p) }) {
		p.done()
	}
}

func (s *Service) reside(c *call, p *prepared) {
	defer p.done()
	r, budget := &p.engine.residents, int64(residentBytes)
	if limit := int64(c.project.MemoryLimit); limit > 0 {
		budget = min(budget, limit/4) // an index cannot spill
	}
	r.making.Lock()
	defer r.making.Unlock()
	for _, one := range p.stored {
		if _, known := r.made.Load(one.name); known {
			continue
		}
		// After an error, the file is simply read as before.
		rows, bytes, err := p.engine.Weigh(s.life, one.table)
		bytes += rows * indexBytes * int64(len(one.indexed))
		fits := err == nil && rows >= minResidentRows && r.bytes+bytes <= budget
		if fits {
			r.bytes += bytes
		}
		made := fits && p.engine.Reside(s.life, one.name, one.table, one.indexed) == nil
		r.made.Store(one.name, made)
		if made {
			p.move()
			s.resident.Add(1)
		}
	}
	p.move()
}
