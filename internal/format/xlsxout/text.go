package xlsxout

import (
	"fmt"
	"regexp"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// escapeLookalike matches text that Excel would decode. Its last underscore may be the start of the
// escape of the next character.
var escapeLookalike = regexp.MustCompile(`^_x[[:xdigit:]]{4}[_\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}]`)

// appendEscaped writes text for an XML element or attribute. Characters that XML forbids take
// Excel's own escape, _xHHHH_.
func appendEscaped(to, text []byte) []byte {
	for i, r := range string(text) {
		switch {
		case r == '&', r == '<', r == '>', r == '"', r == '\t', r == '\n', r == '\r':
			to = fmt.Appendf(to, "&#%d;", r)
		case r < ' ', r == 0xfffe, r == 0xffff, r == '_' && escapeLookalike.Match(text[i:]):
			to = fmt.Appendf(to, "_x%04X_", r)
		default:
			to = utf8.AppendRune(to, r)
		}
	}
	return to
}

// lengthInExcel counts as Excel does, in UTF-16.
func lengthInExcel(text []byte) int {
	length := 0
	for _, r := range string(text) {
		length += utf16.RuneLen(r)
	}
	return length
}

func displayWidth(text []byte) int {
	total := 0
	for _, r := range string(text) {
		total++
		if class := width.LookupRune(r).Kind(); class == width.EastAsianWide || class == width.EastAsianFullwidth {
			total++
		}
	}
	return total
}
