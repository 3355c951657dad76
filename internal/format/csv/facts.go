package csv

import (
	"cmp"
	"fmt"

	"penstock/internal/tabular"
)

var delimiterNames = map[byte]string{
	',': "comma", ';': "semicolon", '\t': "tab", ' ': "space", noDelimiter: "none (one column)",
}

func (f *file) facts() []tabular.Fact {
	l := f.layout
	return append(f.form.Facts(),
		tabular.Fact{Label: "separator", Value: cmp.Or(delimiterNames[l.delimiter], fmt.Sprintf("%q", l.delimiter))},
		tabular.Fact{Label: "quote", Value: l.describeQuote()},
		tabular.Fact{Label: "line ends", Value: f.describeLineEnds()})
}

func (d *dialect) describeQuote() string {
	switch d.quoting {
	case noQuotes:
		return "none"
	case backslashQuotes:
		return string(d.quote) + ", escaped by a backslash"
	default:
		return string(d.quote)
	}
}

func (f *file) describeLineEnds() string {
	switch {
	case f.layout.newline == '\r':
		return "CR"
	case f.found.crlf && f.found.lf:
		return "mixed"
	case f.found.crlf:
		return "CRLF"
	default:
		return "LF"
	}
}

// pin adds the layout to the options, unless that would change it: `header_row` moves the sample
// from which the rest of the dialect is judged.
func (r *reader) pin(h head, l *layout) tabular.Options {
	trial := *r
	trial.Options = l.Pin(r.Options)
	trial.Options.Encoding = h.form.Encoding
	if l.delimiter != noDelimiter {
		trial.Options.Delimiter = string(l.delimiter)
	}
	if again, err := trial.findLayout(h, l.quoting); err != nil || again.dialect != l.dialect || !again.Agrees(&l.Layout) {
		return r.Options
	}
	return trial.Options
}
