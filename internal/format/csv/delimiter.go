package csv

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"penstock/internal/tabular"
)

var (
	// delimiters are in order of preference: the rarer in ordinary text, the earlier.
	delimiters = []byte{'\t', ';', '|', ','}
	// rareDelimiters are believed only if every sampled row has the same fields, and some are typed.
	rareDelimiters = []byte{'\x01', '^', '~', ':', ' '}

	// separatorLine is how Excel is told a file's delimiter.
	separatorLine = regexp.MustCompile(`^(?i)"?sep=([[:punct:]\t ])"?[,;\t]*(?:\r|\n|$)`)
	singleQuoted  = regexp.MustCompile(`^'[^'\r\n]*'(?:[,;|\t] ?'[^'\r\n]*')+(?:\r|\n|$)`)
)

func parseDelimiter(option string) (byte, error) {
	if option == `\t` || strings.EqualFold(option, "tab") {
		return '\t', nil
	}
	if len(option) != 1 || option[0] > '~' || strings.ContainsAny(option, "\"\r\n\x00") {
		return 0, &tabular.Error{
			Message: fmt.Sprintf("%q cannot be a delimiter", option),
			Hint:    "set `delimiter` to one ASCII character other than a quote or a line break",
		}
	}
	return option[0], nil
}

// findTable chooses the dialect under which the head makes the most regular table.
func (r *reader) findTable(h head, style quoting, l *layout) (*table, error) {
	d := dialect{newline: h.newline(), quote: '"', quoting: style}
	if style == noQuotes {
		d.quote = 0
	} else if singleQuoted.Match(h.data) {
		d.quote = '\''
	}
	var given byte
	fromLine := int64(r.Options.HeaderRow)
	if match := separatorLine.FindSubmatch(h.data[:min(len(h.data), headSize/64)]); match != nil && match[1][0] != '"' {
		given, fromLine = match[1][0], max(fromLine, 2)
		l.Note(1, "took the delimiter %q from the line sep=, and skipped that line", match[1])
	}
	if r.Options.Delimiter != "" {
		var err error
		if given, err = parseDelimiter(r.Options.Delimiter); err != nil {
			return nil, err
		}
	}
	splitBy := func(delimiter byte) *table {
		d.delimiter = delimiter
		return newTable(d, r.rules, h.sample(d, fromLine), r.Options.HeaderRow > 0)
	}
	if given != 0 {
		return splitBy(given), nil
	}
	if tables := candidates(h, delimiters, splitBy); len(tables) > 0 {
		best := tables[0]
		if len(tables) > 1 && compareTables(best, tables[1]) == 0 && best.delimiter != '\t' {
			l.Warn(best.rows[0].Line, "split the rows at %q, though %q fits too; set `delimiter` to settle it", best.delimiter, tables[1].delimiter)
		}
		return best, nil
	}
	single := splitBy(noDelimiter)
	for _, t := range candidates(h, rareDelimiters, splitBy) {
		if len(t.Above) == 0 && t.share() == 1 && t.NamesOverValues() && single.Values() == 0 && len(t.rows) > 2 {
			l.Warn(t.rows[0].Line, "split the rows at %q; set `delimiter` to settle it", t.delimiter)
			return t, nil
		}
	}
	warnOfSeparators(h, single, l)
	return single, nil
}

// candidates are the tables of more than one column, best first.
func candidates(h head, delimiters []byte, splitBy func(byte) *table) []*table {
	var tables []*table
	for _, delimiter := range delimiters {
		if bytes.IndexByte(h.data, delimiter) < 0 {
			continue
		}
		t := splitBy(delimiter)
		if len(t.rows) > 0 && (len(t.rows[0].Cells) > 1 || isLimit(t.rows[0].fault)) {
			tables = append(tables, t)
		}
	}
	slices.SortStableFunc(tables, compareTables)
	return tables
}

func compareTables(a, b *table) int {
	// A table that starts far down is a few lines that happen to hold its delimiter.
	coverage := func(t *table) float64 { return t.share() * float64(len(t.rows)) }
	if order := cmp.Compare(b.share(), a.share()); order != 0 && coverage(a)*2 > coverage(b) && coverage(b)*2 > coverage(a) {
		return order
	}
	return cmp.Or(cmp.Compare(coverage(b), coverage(a)), cmp.Compare(b.Values(), a.Values()))
}

// warnOfSeparators speaks up when a file read as one column has a delimiter in most of its rows.
func warnOfSeparators(h head, single *table, l *layout) {
	for _, delimiter := range delimiters {
		holding := slices.DeleteFunc(slices.Clone(single.rows), func(r sampleRow) bool {
			return r.allQuoted || bytes.IndexByte(h.data[r.start:r.end], delimiter) < 0
		})
		if len(holding)*2 >= len(single.rows) && len(holding) > 0 {
			l.Warn(holding[0].Line, "read the file as one column, though rows hold %q; set `delimiter` and `header_row` to split them", delimiter)
			return
		}
	}
}
