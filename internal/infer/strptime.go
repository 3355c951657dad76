package infer

import (
	"bytes"
	"fmt"
	"strings"

	"penstock/internal/tabular"
)

const directives = "YymdbBaAHIMSfgpz%"

var (
	monthDays  = [12]uint{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}
	monthNames = strings.Fields("January February March April May June July August September October November December")
	dayNames   = strings.Fields("Monday Tuesday Wednesday Thursday Friday Saturday Sunday")
	halfDays   = []string{"AM", "PM"}
)

func checkFormat(format string) error {
	for rest, found := format, true; found; {
		if _, rest, found = strings.Cut(rest, "%"); found {
			rest = strings.TrimPrefix(rest, "-")
			if rest == "" || !strings.Contains(directives, rest[:1]) {
				return formatError(format)
			}
			rest = rest[1:]
		}
	}
	if format != "" && !strings.Contains(strings.ToLower(format), "%y") {
		return formatError(format)
	}
	return nil
}

func formatError(format string) error {
	return &tabular.Error{
		Message: fmt.Sprintf("%q is not a date format", format),
		Hint:    "write `date_format` like %d/%m/%Y, with a year and any of %m %d %b %B %a %A %H %I %M %S %f %g %p %z",
	}
}

// fields are the parts of a date and time that a format has matched.
type fields struct {
	year, month, day     int
	hour, minute, second int
	precision            int // digits of a second, without trailing zeros
	fractionSize         int // with them
	fraction             int // those digits as a number
	offset               int // in seconds east of UTC
	twelveHour, zoned    bool
	afternoon            bool
}

// match reads the start of text by a format. It accepts nothing that DuckDB's strptime refuses.
func (f *fields) match(format string, text []byte) (rest []byte, ok bool) {
	for i := 0; i < len(format); i++ {
		if format[i] != '%' {
			text, ok = cutPrefix(text, format[i:i+1])
		} else {
			if i++; format[i] == '-' {
				i++
			}
			text, ok = f.matchDirective(format[i], text)
		}
		if !ok {
			return nil, false
		}
	}
	return text, true
}

func (f *fields) matchDirective(directive byte, text []byte) (rest []byte, ok bool) {
	var index int
	switch directive {
	case 'Y':
		return takeNumber(text, 4, 4, &f.year, 1, 9999)
	case 'y':
		// Years of two digits are leap years just when those of this century are.
		rest, ok = takeNumber(text, 2, 2, &f.year, 0, 99)
		f.year += 2000
	case 'm':
		return takeNumber(text, 1, 2, &f.month, 1, 12)
	case 'd':
		return takeNumber(text, 1, 2, &f.day, 1, 31)
	case 'b', 'B':
		rest, ok = takeName(text, monthNames, directive == 'b', &index)
		f.month = index + 1
	case 'a', 'A':
		return takeName(text, dayNames, directive == 'a', &index)
	case 'H':
		return takeNumber(text, 1, 2, &f.hour, 0, 23)
	case 'I':
		f.twelveHour = true
		return takeNumber(text, 1, 2, &f.hour, 1, 12)
	case 'M':
		return takeNumber(text, 2, 2, &f.minute, 0, 59)
	case 'S':
		return takeNumber(text, 2, 2, &f.second, 0, 59)
	case 'f', 'g', 'n':
		f.fractionSize = countDigits(text)
		f.precision = len(bytes.TrimRight(text[:f.fractionSize], "0"))
		return takeNumber(text, 1, 3*(1+strings.IndexByte("gfn", directive)), &f.fraction, 0, 1e9)
	case 'p':
		rest, ok = takeName(text, halfDays, false, &index)
		f.afternoon = index == 1
	case 'z':
		f.zoned = true
		return f.takeOffset(text)
	default:
		return cutPrefix(text, "%")
	}
	return rest, ok
}

func (f *fields) isRealDay() bool {
	if f.month == 2 && f.day == 29 {
		return f.year%4 == 0 && (f.year%100 != 0 || f.year%400 == 0)
	}
	return f.month == 0 || uint(f.day) <= monthDays[f.month-1]
}

func (f *fields) pastMidnight() bool {
	hour := f.hour
	if f.twelveHour {
		hour %= 12
	}
	return f.afternoon || hour+f.minute+f.second+f.precision > 0
}

func takeNumber(text []byte, shortest, longest int, value *int, least, most int) ([]byte, bool) {
	size := 0
	for *value = 0; size < min(longest, len(text)) && isDigit(text[size]); size++ {
		*value = *value*10 + int(text[size]-'0')
	}
	return text[size:], size >= shortest && least <= *value && *value <= most
}

func takeName(text []byte, names []string, abbreviated bool, index *int) ([]byte, bool) {
	for i, name := range names {
		if abbreviated {
			name = name[:3]
		}
		if len(text) >= len(name) && text[0]&^0x20 == name[0] && bytes.EqualFold(text[:len(name)], []byte(name)) {
			*index = i
			return text[len(name):], true
		}
	}
	return nil, false
}

// takeOffset reads +01, +0100 or +01:00.
func (f *fields) takeOffset(text []byte) ([]byte, bool) {
	if len(text) == 0 || text[0] != '+' && text[0] != '-' {
		return nil, false
	}
	var hours, minutes int
	rest, ok := takeNumber(text[1:], 2, 2, &hours, 0, 15)
	if after, _ := cutPrefix(rest, ":"); ok && countDigits(after) > 0 {
		rest, ok = takeNumber(after, 2, 2, &minutes, 0, 59)
	}
	if f.offset = hours*3600 + minutes*60; text[0] == '-' {
		f.offset = -f.offset
	}
	return rest, ok
}
