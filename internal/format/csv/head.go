package csv

import (
	"bytes"
	"context"
	"slices"

	"penstock/internal/grid"
	"penstock/internal/textfile"
)

const headSize = 64 << 10

// head is the start of a file's text.
type head struct {
	data  []byte
	whole bool
	form  textfile.Form
}

// readHead reads enough for a sample of rows, even if they are long.
func (r *reader) readHead(ctx context.Context) (head, error) {
	s, err := r.open()
	if err != nil {
		return head{}, err
	}
	defer s.Close()
	h := head{form: s.Form}
	wanted := max(grid.SampleRows, r.Options.HeaderRow+grid.SampleRows)
	for more := int(min(headSize, s.ExpectedSize()+1)); ; more = len(h.data) {
		h.data = slices.Grow(h.data, more+block)
		size, ended, err := s.fill(h.data[len(h.data) : len(h.data)+more])
		if err != nil {
			return head{}, err
		}
		h.data, h.whole = h.data[:len(h.data)+size], ended
		lines := max(bytes.Count(h.data, []byte("\n")), bytes.Count(h.data, []byte("\r")))
		enough := lines > wanted || lines > wanted-grid.SampleRows+2 && len(h.data) >= maxRowSize/16
		if ended || enough && len(h.data) >= headSize || len(h.data) >= maxRowSize || ctx.Err() != nil {
			return h, ctx.Err()
		}
	}
}

// newline is '\r' only if that ends more lines than '\n' does, outside quotes.
func (h head) newline() byte {
	var feeds, returns int
	quoted := false
	for i, c := range h.data {
		switch {
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '\n':
			if feeds++; feeds > grid.SampleRows {
				return '\n'
			}
		case c == '\r' && (i+1 == len(h.data) || h.data[i+1] != '\n' && h.data[i+1] != '\r'):
			returns++
		}
	}
	if returns > feeds || !bytes.Contains(h.data, []byte("\n")) && bytes.Contains(h.data, []byte("\r")) {
		return '\r'
	}
	return '\n'
}

// sampleRow is a row of the head.
type sampleRow struct {
	grid.Row
	start, end int
	allQuoted  bool
	spaced     bool // a space or a quote follows each delimiter
	fault      error
}

// sample splits the head, from a line on. A line that cannot be split counts as one cell, since it
// may be a title or belong to another dialect.
func (h head) sample(d dialect, fromLine int64) []sampleRow {
	s := splitter{dialect: d}
	s.reset(h.data, 1)
	for s.line < fromLine && s.at < len(h.data) {
		s.at, s.line = min(find(h.data, s.at, d.newline)+1, len(h.data)), s.line+1
	}
	var rows []sampleRow
	for s.at < len(h.data) && len(rows) < grid.SampleRows {
		s.fields = s.fields[:0]
		sampled := sampleRow{Row: grid.Row{Line: s.line}, start: s.at}
		if r, err := s.next(); err != nil {
			end := find(h.data, sampled.start, d.newline)
			sampled.Cells, sampled.Filled, sampled.fault = []string{string(h.data[sampled.start:end])}, 1, err
			s.at, s.line, s.nextQuote = min(end+1, len(h.data)), sampled.Line+1, -1
		} else {
			sampled.describe(&s, r)
		}
		sampled.LastLine = s.line - 1
		if sampled.end = s.at; s.at == len(h.data) && !h.whole {
			break
		}
		rows = append(rows, sampled)
	}
	return rows
}

func (r *sampleRow) describe(s *splitter, split row) {
	r.Cells = make([]string, split.width)
	r.allQuoted, r.spaced = true, split.width > 1 && s.delimiter != ' '
	for i := range r.Cells {
		field := s.field(split, i)
		r.Cells[i] = s.text(field)
		r.allQuoted = r.allQuoted && s.isQuoted(field)
		if !grid.IsBlank(r.Cells[i]) {
			r.Filled++
			r.spaced = r.spaced && (i == 0 || field[0] == ' ' || s.isQuoted(field))
			r.Indented = r.Indented || i > 0 && (field[0] == ' ' || s.data[s.fields[i].Start-1] == ' ')
		}
	}
}
