package infer

import (
	"bytes"
	"strings"
)

// order says which of day and month comes first where both are numbers.
type order int

const (
	dayFirst order = iota
	monthFirst
	unknownOrder
)

const isoDate = "%Y-%m-%d"

// dateFormats are the usual spellings of a date. Those that start with "%d?%m" stand for both orders.
var dateFormats = []string{
	isoDate, "%Y/%m/%d", "%Y.%m.%d",
	"%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y", "%d/%m/%y", "%d.%m.%y",
	"%d %b %Y", "%d-%b-%Y", "%d/%b/%Y", "%d%b%Y", "%d-%b-%y", "%d %b %y", "%d %B %Y", "%d-%B-%Y",
	"%b %d, %Y", "%b %d %Y", "%B %d, %Y", "%B %d %Y", "%Y-%b-%d",
	"%a, %d %b %Y", "%a, %b %d, %Y", "%A, %B %d, %Y", "%A, %d %B %Y",
}

var monthFirstFormats = func() map[string]string {
	swapped := map[string]string{}
	for _, format := range dateFormats {
		if strings.HasPrefix(format, "%d") && format[3:5] == "%m" {
			swapped[format] = "%m" + format[2:3] + "%d" + format[5:]
		}
	}
	return swapped
}()

// spelling is the strptime format of a value, in parts so that building it allocates nothing.
type spelling struct {
	date, joint, clock, halfDay, zone string
}

// moment is a date, a time or both.
type moment struct {
	spelling
	fields
	impossible [unknownOrder]bool
}

// parseMoment reads the usual spellings. It tries the likely date format first.
func parseMoment(text []byte, likely string) (moment, bool) {
	if len(text) > 64 || len(text) < len("1:00") || !bytes.ContainsAny(text, "0123456789") {
		return moment{}, false
	}
	if len(text) > 2 && (text[1] == ':' || text[2] == ':') {
		var m moment
		ok := m.parseClock(text, &fields{}) && !m.zoned
		return m, ok
	}
	if likely != "" {
		if m, ok := parseEitherOrder(text, likely); ok {
			return m, true
		}
	}
	for _, format := range dateFormats {
		if m, ok := parseEitherOrder(text, format); ok {
			return m, true
		}
	}
	return moment{}, false
}

func parseEitherOrder(text []byte, format string) (moment, bool) {
	m, ok := parseFormatted(text, format)
	swapped, twoWays := monthFirstFormats[format]
	switch {
	case !twoWays:
		return m, ok
	case format == "%d.%m.%y":
		// Versions such as 1.2.10 are not dates, and no country puts the month first here.
		return m, ok && len(text) >= len("01.02.06") && text[2] == '.' && text[5] == '.'
	}
	other, otherOK := parseFormatted(text, swapped)
	if !ok {
		m, m.date = other, format
	}
	m.impossible = [...]bool{dayFirst: !ok, monthFirst: !otherOK}
	return m, ok || otherOK
}

// parseFormatted reads a date by a format, and then a time if one follows.
func parseFormatted(text []byte, format string) (moment, bool) {
	var f fields
	rest, ok := f.match(format, text)
	if !ok || !f.isRealDay() {
		return moment{}, false
	}
	m := moment{spelling: spelling{date: format}}
	if len(rest) == 0 {
		m.fields = f
		return m, true
	}
	for _, m.joint = range [...]string{" ", "T", ", "} {
		if clock, found := cutPrefix(rest, m.joint); found && !strings.Contains(format, "%M") {
			ok := m.parseClock(clock, &f)
			return m, ok
		}
	}
	return moment{}, false
}

func (m *moment) parseClock(text []byte, f *fields) bool {
	text, ok := f.match("%H:%M", text)
	if !ok {
		return false
	}
	m.clock = ":%M"
	if rest, ok := f.match(":%S", text); ok {
		text, m.clock = rest, ":%M:%S"
		if rest, ok := f.match(".%n", text); ok {
			text, m.clock = rest, ":%M:%S.%n"
		}
	}
	for _, halfDay := range [...]string{" %p", "%p"} {
		if rest, ok := f.match(halfDay, text); ok && 1 <= f.hour && f.hour <= 12 {
			text, m.halfDay, f.twelveHour = rest, halfDay, true
			break
		}
	}
	m.fields = *f
	if len(text) == 0 {
		return true
	}
	for _, m.zone = range [...]string{"Z", "%z", " %z", " UTC", " GMT"} {
		if rest, ok := f.match(m.zone, text); ok && len(rest) == 0 {
			m.zoned, m.offset = true, f.offset
			return true
		}
	}
	return false
}

// isISO reports a spelling that DuckDB casts without a format.
func (s spelling) isISO() bool {
	zoneFits := s.zone == "" || s.clock != ":%M" && s.zone[0] != ' '
	return (s.date == isoDate || s.date == "") && s.joint != ", " && s.halfDay == "" && zoneFits
}

// format joins the parts. Every zone is expected as an offset.
func (s spelling) format(first order) string {
	format := s.date
	if swapped, ok := monthFirstFormats[format]; ok && first == monthFirst {
		format = swapped
	}
	switch {
	case s.halfDay != "":
		format += s.joint + "%I" + s.clock + s.halfDay
	case s.clock != "":
		format += s.joint + "%H" + s.clock
	}
	if strings.HasPrefix(s.zone, " ") {
		return format + " %z"
	} else if s.zone != "" {
		return format + "%z"
	}
	return format
}
