package json

import (
	"context"
	"strconv"
	"strings"
)

// extent is how a file's records lie in it.
type extent struct {
	rows, topValues int64
	longest         int64 // of the records, each with the space before it
	sharedLines     bool  // some record does not have exactly one line to itself
	nonObjects      bool
	endsInDigit     bool // DuckDB can miss a last record of one byte
	mendedLine      int64
}

// recordWalk leads a scanner to each record of a file.
type recordWalk struct {
	*scanner
	extent
	spread            bool
	visit             func(*scanner)
	lastEnd, lastLine int64
}

// eachRecord has visit read every record.
func (f *file) eachRecord(ctx context.Context, progress func(float64), visit func(*scanner)) (extent, error) {
	w := recordWalk{spread: f.spread, visit: visit}
	var lacking int64
	err := f.scan(ctx, progress, func(s *scanner) {
		for w.scanner = s; lacking == 0 && s.more(); w.topValues++ {
			if line := s.line; !w.descend(f.path) {
				lacking = line
			}
		}
		w.longest = max(w.longest, s.offset()-w.lastEnd)
	})
	if err != nil || lacking == 0 {
		return w.extent, err
	}
	o, err := f.outline(ctx)
	if err != nil {
		return w.extent, err
	}
	return w.extent, f.place(lacking).fault(o.recordsHint(), "there are no records at %q", showPath(f.path))
}

// descend reads one value, and reports whether the path led somewhere in it. A key may have dots
// of its own. In an array, a number picks one item and a key is looked for in all of them.
func (w *recordWalk) descend(path string) (found bool) {
	switch next := w.peek(); {
	case path == "" && next == '[' && w.spread:
		for range w.items(']') {
			w.record()
		}
	case path == "" && (next == '{' || w.depth == 0):
		w.record()
	case next == '{':
		for range w.items('}') {
			found = w.follow(path, string(w.readKey())) || found
		}
		return found
	case next == '[':
		step, _, _ := strings.Cut(path[1:], ".")
		_, notIndex := strconv.Atoi(step)
		empty := true
		for i := range w.items(']') {
			if empty = false; notIndex != nil {
				found = w.descend(path) || found
			} else {
				found = w.follow(path, strconv.Itoa(i)) || found
			}
		}
		return found || empty
	default:
		k, _ := w.readScalar()
		return k == null
	}
	return true
}

func (w *recordWalk) follow(path, step string) bool {
	if rest, ok := strings.CutPrefix(path[1:], step); ok && (rest == "" || rest[0] == '.') {
		return w.descend(rest)
	}
	w.skip()
	return false
}

func (w *recordWalk) record() {
	w.nonObjects = w.peek() != '{' || w.nonObjects
	w.recordStart, w.recordLine, w.scanner.mendedLine = w.offset(), w.line, w.extent.mendedLine
	w.visit(w.scanner)
	w.rows++
	w.endsInDigit = w.offset() == w.recordStart+1
	w.sharedLines = w.sharedLines || w.recordLine == w.lastLine || w.recordLine != w.line
	w.longest, w.extent.mendedLine = max(w.longest, w.offset()-w.lastEnd), w.scanner.mendedLine
	w.recordStart, w.lastEnd, w.lastLine = noRecord, w.offset(), w.line
}

// The layouts that read_json knows.
const (
	arrayFormat        = "array"
	linesFormat        = "newline_delimited"
	concatenatedFormat = "unstructured"
)

// format names the layout of the file itself, or is empty if DuckDB cannot find its records.
func (f *file) format() string {
	switch {
	case f.path != "", f.spread && f.topValues > 1:
		return ""
	case f.spread:
		return arrayFormat
	case !f.sharedLines && !f.endsInDigit:
		return linesFormat
	case f.nonObjects:
		return ""
	}
	return concatenatedFormat
}
