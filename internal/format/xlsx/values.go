package xlsx

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// kind is what a cell holds.
type kind uint8

const (
	absent       kind = iota
	textual           // open to interpretation, like a field of a CSV file
	code              // a number as its format shows it, with leading zeros
	stored            // a number, boolean, date or time, as SQL spells it
	duration          // as in 255:10:10
	failure           // an error such as #DIV/0!
	uncalculated      // a formula with no result
)

const (
	dayInMillis = 24 * 60 * 60 * 1000
	leapDay     = 60        // 29 February 1900, which only Excel has
	lastDay     = 2_958_465 // 31 December 9999
	daysTo1904  = 1462
	// A number that is shown as a time is a date too if it is this large, and else a sum of hours.
	earliestHiddenDate = 10_000

	timeLayout = "15:04:05.999999"
)

var dayZero = time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)

// appendNumber spells a stored number by what its format says it means.
func (b *workbook) appendNumber(to, value []byte, f *numberFormat) ([]byte, kind) {
	whole := isWhole(value)
	if whole && f.code != "" && value[0] != '-' {
		start := len(to)
		if to = f.appendCode(to, string(value)); len(to)-start > len(value) {
			return to, code
		}
		return to, stored
	}
	timely := f.date || f.clock || f.elapsed
	if whole && !timely {
		// Some programs write more digits than a float has.
		return append(to, value...), stored
	}
	number, err := strconv.ParseFloat(string(value), 64)
	size := math.Abs(number)
	switch {
	case err != nil:
		return append(to, bytes.ToValidUTF8(value, []byte("\ufffd"))...), textual
	case math.IsNaN(number) || math.IsInf(number, 0):
		return append(to, "#NUM!"...), failure
	case timely && size <= lastDay+1:
		if to, k := b.appendSerial(to, number, f); k != absent {
			return to, k
		}
	}
	switch {
	case number == 0:
		return append(to, '0'), stored
	case size >= 1e15 || size < 1e-7:
		return strconv.AppendFloat(to, number, 'e', -1, 64), stored
	case !whole && f.code != "" && number == math.Trunc(number):
		return b.appendNumber(to, strconv.AppendFloat(nil, number, 'f', 0, 64), f)
	default:
		return strconv.AppendFloat(to, number, 'f', -1, 64), stored
	}
}

func isWhole(value []byte) bool {
	digits := bytes.TrimPrefix(value, []byte("-"))
	for _, c := range digits {
		if c < '0' || c > '9' {
			return false
		}
	}
	return len(digits) > 0 && (digits[0] != '0' || len(value) == 1)
}

// appendSerial spells a count of days to the millisecond, which is all that Excel keeps. It gives
// absent for a date that Excel cannot show.
func (b *workbook) appendSerial(to []byte, serial float64, f *numberFormat) ([]byte, kind) {
	millis := int64(math.Round(serial * dayInMillis))
	days := millis / dayInMillis
	switch {
	case f.elapsed, !f.date && (millis < 0 || 0 < days && days < earliestHiddenDate):
		return appendDuration(to, millis), duration
	case millis < 0:
		return to, absent
	case days == 0 && (!f.date || !b.from1904 && (f.clock || millis > 0)):
		return time.UnixMilli(millis).UTC().AppendFormat(to, timeLayout), stored
	case b.from1904:
		millis += daysTo1904 * dayInMillis
	case days == 0:
		return to, absent
	case days == leapDay:
		return append(to, "1900-02-29"...), textual
	case days < leapDay:
		millis += dayInMillis
	}
	if millis/dayInMillis > lastDay {
		return to, absent
	}
	return appendMoment(to, time.UnixMilli(dayZero.UnixMilli()+millis).UTC(), f), stored
}

// appendMoment keeps a time of day even if the format hides it.
func appendMoment(to []byte, moment time.Time, f *numberFormat) []byte {
	if to = moment.AppendFormat(to, time.DateOnly); f.clock || !moment.Equal(moment.Truncate(24*time.Hour)) {
		return moment.AppendFormat(append(to, ' '), timeLayout)
	}
	return to
}

func appendDuration(to []byte, millis int64) []byte {
	if millis < 0 {
		to, millis = append(to, '-'), -millis
	}
	const hour = 60 * 60 * 1000
	return time.UnixMilli(millis%hour).UTC().AppendFormat(fmt.Appendf(to, "%02d", millis/hour), ":04:05.999")
}

// appendISO spells a cell that holds its date in ISO 8601. Excel has no time zones, so Z means nothing.
func appendISO(to, value []byte, f *numberFormat) ([]byte, kind) {
	written := strings.TrimSuffix(string(value), "Z")
	if span, found := strings.CutPrefix(written, "PT"); found {
		if length, err := time.ParseDuration(strings.ToLower(span)); err == nil {
			return appendDuration(to, length.Round(time.Millisecond).Milliseconds()), duration
		}
	}
	for _, layout := range [...]string{"2006-01-02T15:04:05", time.DateOnly, "2006-01-02T15:04", time.TimeOnly, "T15:04:05"} {
		if moment, err := time.Parse(layout, written); err == nil {
			if moment = moment.Round(time.Microsecond); moment.Year() == 0 || moment.Year() == dayZero.Year() && f.clock && !f.date {
				return moment.AppendFormat(to, timeLayout), stored
			}
			return appendMoment(to, moment, f), stored
		}
	}
	return append(to, bytes.ToValidUTF8(value, []byte("\ufffd"))...), textual
}
