package csv

import (
	"bytes"
	"strings"
)

// quoting is the way a file writes a quote inside a quoted field.
type quoting int

const (
	doubledQuotes quoting = iota
	backslashQuotes
	noQuotes
)

// noDelimiter stands in for the delimiter of a file with one column.
const noDelimiter = '\x1f'

// dialect is the grammar of a file. A quote opens a field only at its start, after spaces at most;
// anywhere else it is an ordinary character.
type dialect struct {
	delimiter byte
	newline   byte // '\n', with or without a '\r' before it, or '\r'
	quote     byte // 0 with noQuotes, since no text holds a NUL
	quoting   quoting
	padded    bool // spaces follow each delimiter, and belong to no field
}

// opensField reports whether a quote that is outside any quoted field starts one.
func (d *dialect) opensField(data []byte, quote int) bool {
	for quote > 0 && data[quote-1] == ' ' && d.delimiter != ' ' {
		quote--
	}
	return quote == 0 || data[quote-1] == d.delimiter || data[quote-1] == d.newline
}

// closingQuote finds the end of the quoted field that opens at the given position, or len(data).
func (d *dialect) closingQuote(data []byte, open int) int {
	for at := open + 1; ; at++ {
		if at = find(data, at, d.quote); at >= len(data)-1 {
			return at
		}
		if d.quoting == backslashQuotes {
			if backslashes := at - len(bytes.TrimRight(data[:at], `\`)); backslashes%2 == 0 {
				return at
			}
		} else if at++; data[at] != d.quote {
			return at - 1
		}
	}
}

// lastRowEnd gives the length of the whole rows at the start of data. It reads all of data only if
// the window at its end leaves the answer open.
func (d *dialect) lastRowEnd(data []byte, window int) int {
	if from := d.outsideQuotes(data, max(0, len(data)-window)); from > 0 {
		if end := d.lastRowEndFrom(data, from); end > 0 {
			return end
		}
	}
	return d.lastRowEndFrom(data, 0)
}

// outsideQuotes finds a position that is outside quotes whatever came before, or gives 0. An odd
// run of quotes that cannot open a field either closes one or is ordinary text.
func (d *dialect) outsideQuotes(data []byte, from int) int {
	for d.quoting == doubledQuotes {
		start := find(data, from, d.quote)
		for from = start; from < len(data) && data[from] == d.quote; {
			from++
		}
		if from == len(data) {
			break
		}
		if (from-start)%2 == 1 && !d.opensField(data, start) && data[start-1] != d.quote {
			return from
		}
	}
	return 0
}

func (d *dialect) lastRowEndFrom(data []byte, from int) (end int) {
	for from < len(data) {
		quote := find(data, from, d.quote)
		if i := bytes.LastIndexByte(data[from:quote], d.newline); i >= 0 {
			end = from + i + 1
		}
		if quote < len(data) && d.opensField(data, quote) {
			quote = d.closingQuote(data, quote)
		}
		from = quote + 1
	}
	return end
}

func (d *dialect) isQuoted(field []byte) bool {
	return len(field) > 0 && field[0] == d.quote
}

// inside strips a field's quotes, and leaves its escapes.
func (d *dialect) inside(field []byte) []byte {
	if d.isQuoted(field) {
		return field[1 : len(field)-1]
	}
	return field
}

var backslashUnescaper = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\'`, `'`)

// text gives the value of a field.
func (d *dialect) text(field []byte) string {
	text := string(d.inside(field))
	switch {
	case !d.isQuoted(field):
		return text
	case d.quoting == backslashQuotes:
		return backslashUnescaper.Replace(text)
	default:
		quote := string(d.quote)
		return strings.ReplaceAll(text, quote+quote, quote)
	}
}

// find gives the next position of c, or len(data).
func find(data []byte, from int, c byte) int {
	if i := bytes.IndexByte(data[from:], c); i >= 0 {
		return from + i
	}
	return len(data)
}
