package grid

import (
	"fmt"

	"penstock/internal/infer"
	"penstock/internal/tabular"
)

// Notebook collects what the user is told.
type Notebook struct{ Notes []tabular.Note }

// Note tells of a choice.
func (n *Notebook) Note(line int64, format string, arguments ...any) {
	n.Notes = append(n.Notes, tabular.Note{Line: line, Message: fmt.Sprintf(format, arguments...)})
}

// Warn tells of a choice that may be wrong.
func (n *Notebook) Warn(line int64, format string, arguments ...any) {
	n.Note(line, format, arguments...)
	n.Notes[len(n.Notes)-1].Warning = true
}

// Tally counts rows and keeps the line of the first.
type Tally struct{ Count, Line int64 }

// Merge adds another tally.
func (t *Tally) Merge(other Tally) {
	if other.Count > 0 && (t.Count == 0 || other.Line < t.Line) {
		t.Line = other.Line
	}
	t.Count += other.Count
}

// Irregularity is a way in which a row differs from the rest of its table.
type Irregularity int

// The irregularities. Rows of those before ShortRow are skipped.
const (
	EmptyLine Irregularity = iota
	BlankRow
	CommentRow
	RepeatedHeader
	FooterRow
	ShortRow
	TrailingDelimiter
	TotalsRow
	irregularities
)

// Irregular tallies the irregular rows of a table.
type Irregular [irregularities]Tally

// Count adds a row.
func (found *Irregular) Count(kind Irregularity, line int64) {
	found[kind].Merge(Tally{Count: 1, Line: line})
}

func (found *Irregular) skipped() (count int64) {
	for _, t := range found[:ShortRow] {
		count += t.Count
	}
	return count
}

func (s *Survey) noteIrregular(n *Notebook) {
	blank := s.Irregular[EmptyLine]
	if blank.Merge(s.Irregular[BlankRow]); blank.Count > 0 {
		n.Note(blank.Line, "skipped %s", infer.Count(blank.Count, "blank row"))
	}
	if t := s.Irregular[CommentRow]; t.Count > 0 {
		n.Warn(t.Line, "skipped %s with # at the start and too few fields", infer.Count(t.Count, "line"))
	}
	if t := s.Irregular[RepeatedHeader]; t.Count > 0 {
		n.Note(t.Line, "skipped %s of the header", infer.Count(t.Count, "repeat"))
	}
	if t := s.Irregular[FooterRow]; t.Count > 0 {
		n.Warn(t.Line, "skipped %s of text below the table", infer.Count(t.Count, "line"))
	}
	if t := s.Irregular[ShortRow]; t.Count > 0 {
		n.Warn(t.Line, "filled up %s of fewer than %d fields with NULL", infer.Count(t.Count, "row"), len(s.Names))
	}
	if t := s.Irregular[TrailingDelimiter]; t.Count >= s.Rows && t.Count > 0 {
		n.Note(t.Line, "ignored the delimiter at the end of each row")
	} else if t.Count > 0 {
		n.Warn(t.Line, "ignored empty fields past the last column in %s; an unquoted delimiter may have shifted the values", infer.Count(t.Count, "row"))
	}
	if t := s.Irregular[TotalsRow]; t.Count > 0 {
		n.Warn(t.Line, "the last row, on line %d, looks like a total of the others; it was kept, so filter it out before summing", t.Line)
	}
}
