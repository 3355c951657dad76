package grid

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"penstock/internal/infer"
	"penstock/internal/tabular"
)

// Survey is what a pass over one file has found.
type Survey struct {
	*Layout
	Rows        int64
	Evidence    []*infer.Evidence // by column
	Irregular   Irregular
	CommaLikely bool
	Facts       []tabular.Fact
	// Pinned are the given options, and those that fix the layout.
	Pinned tabular.Options
}

// Settled is a reading that lacks only its SQL.
type Settled struct {
	tabular.Reading
	// Kept are the reading's columns, and Positions their places in the file's table.
	Kept      []infer.Column
	Positions []int
}

// Settle types the columns of all files together. A fault is a *tabular.Error.
func Settle(surveys []*Survey) ([]Settled, error) {
	if len(surveys) == 0 {
		return nil, nil
	}
	if !slices.ContainsFunc(surveys, func(s *Survey) bool { return s.Names != nil }) {
		surveys[0].inventColumns()
	}
	settled, parts := make([]Settled, len(surveys)), make([]infer.Part, len(surveys))
	notebooks := make([]Notebook, len(surveys))
	var names []string
	files := map[string]int{} // how many have a column
	for i, s := range surveys {
		s.noteIrregular(&notebooks[i])
		settled[i].Positions, parts[i] = s.keptColumns(&notebooks[i])
		for _, name := range parts[i].Names {
			key := strings.ToLower(name)
			if files[key]++; files[key] == 1 {
				names = append(names, name)
			}
		}
	}
	if _, err := infer.DeclaredTypes(names, surveys[0].Pinned.Types); err != nil {
		return nil, err
	}
	tables, err := infer.SettleAll(parts)
	if err != nil {
		return nil, err
	}
	for i, s := range surveys {
		own, n := parts[i].Names, &notebooks[i]
		if s.Names == nil {
			n.Note(0, "skipped the file, which is empty")
		} else if i > 0 && len(own) < len(names) && !slices.ContainsFunc(own, func(name string) bool { return files[strings.ToLower(name)] > 1 }) {
			n.Warn(s.TopLine, "the file has no column in common with the others; check that its first row holds names")
		}
		settled[i].Kept, settled[i].Reading = tables[i].Columns, s.reading(tables[i], n.Notes)
	}
	return settled, nil
}

// inventColumns gives an empty file the declared columns, or one, so that SQL can still read it.
func (s *Survey) inventColumns() {
	rules, _ := infer.NewRules(tabular.Options{})
	columns := s.Pinned.Types
	if len(columns) == 0 {
		columns = []tabular.Column{{Name: "column1"}}
	}
	for _, column := range columns {
		s.Names, s.Evidence = append(s.Names, column.Name), append(s.Evidence, rules.Evidence(column.Type))
	}
	s.Warn(0, "the file is empty")
}

// keptColumns leaves out the columns with neither a name nor a value, as a trailing delimiter makes.
func (s *Survey) keptColumns(n *Notebook) (kept []int, part infer.Part) {
	part.CommaLikely = s.CommaLikely
	declared := infer.TypesOf(s.Names, s.Pinned.Types)
	for i, name := range s.Names {
		unnamed := s.Header != nil && IsBlank(s.Header[i])
		trailing := s.Header == nil && i > 0 && i == len(s.Names)-1
		if (unnamed || trailing) && declared[i] == "" && s.Evidence[i].Empty() {
			n.Note(s.TopLine, "left out column %d, which has no name and no values", i+1)
			continue
		}
		if unnamed {
			n.Note(s.TopLine, "column %d has no name, and is called %q", i+1, name)
		}
		kept, part.Names, part.Evidence = append(kept, i), append(part.Names, name), append(part.Evidence, s.Evidence[i])
	}
	return kept, part
}

func (s *Survey) reading(table infer.Table, notes []tabular.Note) tabular.Reading {
	r := tabular.Reading{
		Rows: s.Rows, Notes: slices.Concat(s.Notes, notes, table.Notes),
		Facts: slices.Concat(s.Facts, s.facts()), Reasons: table.Reasons, Pinned: infer.Pin(s.Pinned, table.Columns),
	}
	for _, c := range table.Columns {
		r.Columns = append(r.Columns, c.Column)
	}
	return r
}

func (s *Survey) facts() []tabular.Fact {
	if s.TopLine == 0 {
		return nil
	}
	header := "none"
	if s.Header != nil {
		header = "line " + strconv.FormatInt(s.TopLine, 10)
	}
	var skipped []string
	if s.TopLine > 1 {
		skipped = append(skipped, infer.Count(s.TopLine-1, "line")+" above the table")
	}
	if count := s.Irregular.skipped(); count > 0 {
		skipped = append(skipped, infer.Count(count, "line")+" in or below the table")
	}
	return []tabular.Fact{{Label: "header", Value: header}, {Label: "skipped", Value: cmp.Or(strings.Join(skipped, ", "), "nothing")}}
}
