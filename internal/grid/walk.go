package grid

import (
	"slices"

	"penstock/internal/infer"
	"penstock/internal/tabular"
)

// Walker takes a file's rows one by one, with no types settled.
type Walker interface {
	// Start is called first, unless the file is empty. Each speller reads its column as the file spells it.
	Start(names []string, spellers []*infer.Speller) error
	Row(*Record) error
}

// Record is a row on a walk. It is good until the next one.
type Record struct {
	Line  int64
	Cells []Cell
	// Fault, if set, is why the cells cannot be trusted.
	Fault error
	// Text gives the row as it is written.
	Text func() []byte
}

// Cell is a value, whose Text is nil for NULL. One that the file has stored with a type is spelled as in SQL.
type Cell struct {
	Text   []byte
	Stored bool
}

// Walk starts a walker, and has rows hand it the columns at the given positions. It returns the notes
// on the file's layout.
func (s *Survey) Walk(w Walker, rows func(positions []int) error) ([]tabular.Note, error) {
	if s.Names == nil {
		return []tabular.Note{{Warning: true, Message: "the file is empty"}}, nil
	}
	var columns, irregular Notebook
	positions, part := s.keptColumns(&columns)
	err := w.Start(part.Names, infer.Spellers(part.Evidence, s.CommaLikely))
	if err == nil {
		err = rows(positions)
	}
	s.noteIrregular(&irregular)
	return slices.Concat(s.Notes, columns.Notes, irregular.Notes), err
}
