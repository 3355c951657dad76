package xlsx

import (
	"regexp"
	"strconv"
	"strings"
)

// numberFormat is what a cell's format says of the meaning of its number.
type numberFormat struct {
	date, clock, elapsed bool
	// code is how a number with leading zeros is shown, with digitMark for each digit.
	code string
}

const digitMark = "\x00"

var (
	formatToken   = regexp.MustCompile(`(?is)"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|.`)
	elapsedToken  = regexp.MustCompile(`^\[(h+|m+|s+)\]$`)
	paddedPattern = regexp.MustCompile(`(?s)\x00.*\x00$`)
)

// builtInFormat knows the formats that a workbook does not spell out, the East Asian and Thai ones too.
func builtInFormat(id int) numberFormat {
	between := func(low, high int) bool { return low <= id && id <= high }
	switch {
	case id == 46, id == 79:
		return numberFormat{elapsed: true}
	case id == 22, id == 77:
		return numberFormat{date: true, clock: true}
	case between(18, 21), between(32, 33), between(45, 47), between(75, 80):
		return numberFormat{clock: true}
	default:
		return numberFormat{date: between(14, 17) || between(27, 36) || between(50, 58) || between(71, 81)}
	}
}

// parseFormat reads the first section of a format, which is the one for positive numbers.
func parseFormat(format string) (f numberFormat) {
	var code strings.Builder
	hasM, amount := false, false
	for _, token := range formatToken.FindAllString(format, -1) {
		lower := strings.ToLower(token)
		if lower == ";" {
			break
		}
		switch {
		case lower == "y", lower == "d":
			f.date = true
		case lower == "h", lower == "s", lower == "am/pm", lower == "a/p":
			f.clock = true
		case lower == "m":
			hasM = true
		case token == "0":
			code.WriteString(digitMark)
		case token[0] == '[':
			f.elapsed = f.elapsed || elapsedToken.MatchString(lower)
		case token[0] == '"':
			code.WriteString(strings.Trim(token, `"`))
		case token[0] == '\\':
			code.WriteString(token[1:])
		case token[0] == '_', token[0] == '*':
		case lower == "general", strings.ContainsAny(lower, "#?.,%e@"):
			amount = true
		default:
			code.WriteString(token)
		}
	}
	// An m is a month unless hours or seconds make it a minute, or digits a unit.
	f.date = f.date || hasM && !f.clock && !f.elapsed && !strings.Contains(code.String(), digitMark)
	if !amount && f == (numberFormat{}) && paddedPattern.MatchString(code.String()) {
		f.code = code.String()
	}
	return f
}

// appendCode shows a whole number as the format does. Digits that find no place go to the front.
func (f *numberFormat) appendCode(to []byte, digits string) []byte {
	pieces := strings.Split(f.code, digitMark)
	digits = strings.Repeat("0", max(0, len(pieces)-1-len(digits))) + digits
	surplus := len(digits) - (len(pieces) - 1)
	to = append(append(to, pieces[0]...), digits[:surplus]...)
	for i, piece := range pieces[1:] {
		to = append(append(to, digits[surplus+i]), piece...)
	}
	return to
}

func (b *workbook) readStyles(s *scanner) error {
	const longestFormat = 1 << 10 // Excel allows 255 characters
	custom := map[int]numberFormat{}
	var ids []int
	for s.next() {
		if !s.opens("numFmts") && !s.opens("cellXfs") {
			continue
		}
		for depth := s.inside(); s.nextWithin(depth); {
			id, _ := strconv.Atoi(s.attribute("numFmtId"))
			if s.opens("xf") {
				ids = append(ids, id)
			} else if format := s.attribute("formatCode"); s.opens("numFmt") && len(format) <= longestFormat {
				custom[id] = parseFormat(format)
			}
		}
	}
	for _, id := range ids {
		format, found := custom[id]
		if !found {
			format = builtInFormat(id)
		}
		b.formats = append(b.formats, format)
	}
	return nil
}
