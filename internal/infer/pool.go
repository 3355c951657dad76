package infer

import (
	"slices"
	"strings"

	"penstock/internal/tabular"
)

// Part is what one file has shown of its columns.
type Part struct {
	Names    []string
	Evidence []*Evidence
	// CommaLikely says that the file's form suggests decimal commas.
	CommaLikely bool
}

// Table is a settled Part.
type Table struct {
	Columns []Column
	Reasons []tabular.Reason
	// Notes are about the values in this file. Columns with the same story share a note.
	Notes []tabular.Note
}

// pool is one column over all files.
type pool struct {
	name      string
	all       *Evidence
	byCustoms map[customs]*Evidence
	settled   map[customs]Column
}

// Settle gives each column of a table its type. A column that is ambiguous by itself follows the
// others; commaLikely says that the file's form suggests decimal commas. A fault is a *tabular.Error.
func Settle(names []string, evidence []*Evidence, commaLikely bool) ([]Column, error) {
	tables, err := SettleAll([]Part{{Names: names, Evidence: evidence, CommaLikely: commaLikely}})
	if err != nil {
		return nil, err
	}
	return tables[0].Columns, nil
}

// SettleAll is Settle for the files of one table. Columns whose names differ at most in letter case
// get one name and one type. Files with the same decimal mark get the same conversion too.
func SettleAll(parts []Part) ([]Table, error) {
	habits, borrowed := customsOfParts(parts)
	pools := poolsOf(parts, habits)
	var everything []*Evidence
	for _, p := range pools {
		p.all.countStored()
		everything = append(everything, p.all)
	}
	_, first := agreed(everything)
	tables := make([]Table, len(parts))
	for input, part := range parts {
		table := &tables[input]
		for i, name := range part.Names {
			c, err := pools[strings.ToLower(name)].column(habits[input], first)
			if err != nil {
				return nil, err
			}
			c.remarks = slices.DeleteFunc(slices.Clone(c.remarks), func(r remark) bool { return r.at.seen() && r.at.input != input })
			if at := part.Evidence[i].numbers.ambiguous; borrowed[input] && habits[input].unusual() && at.seen() &&
				c.decimal != "" && part.Evidence[i].rules.decimal == unknownMark {
				c.warnOfMark(at, mark(slices.Index(decimalMarks[:], c.decimal)))
			}
			c.Notes = notesOf([]Column{c})
			table.Columns = append(table.Columns, c)
			table.Reasons = append(table.Reasons, c.cause.reason(input))
		}
		table.Notes = notesOf(table.Columns)
	}
	return tables, nil
}

func poolsOf(parts []Part, habits []customs) map[string]*pool {
	pools := map[string]*pool{}
	for input, part := range parts {
		for i, e := range part.Evidence {
			fresh := func() *Evidence { return &Evidence{rules: e.rules, declared: e.declared} }
			key := strings.ToLower(part.Names[i])
			if pools[key] == nil {
				pools[key] = &pool{name: part.Names[i], all: fresh(), byCustoms: map[customs]*Evidence{}, settled: map[customs]Column{}}
			}
			p := pools[key]
			if p.byCustoms[habits[input]] == nil {
				p.byCustoms[habits[input]] = fresh()
			}
			e.belongTo(input)
			p.all.Merge(e)
			p.byCustoms[habits[input]].Merge(e)
		}
	}
	return pools
}

// column settles once for all the files with the same customs.
func (p *pool) column(habits customs, first order) (c Column, err error) {
	c, done := p.settled[habits]
	if !done {
		c, err = p.settle(habits, first)
		p.settled[habits] = c
	}
	return c, err
}

// numbers sums up the column's numbers, each read with the decimal mark of its file.
func (p *pool) numbers() *numberReading {
	var all numberReading
	for habits, e := range p.byCustoms {
		all.merge(e.numbers.under(e.decimalMark(&Column{}, habits)))
	}
	if p.all.stored != nil {
		all.merge(p.all.stored.numbers.under(point))
	}
	return &all
}
