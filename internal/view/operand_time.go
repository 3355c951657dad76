package view

import (
	"cmp"
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"

	"penstock/internal/quote"
	"penstock/internal/tabular"
)

const (
	aMoment    = "a date such as 2025-03-01, or a time such as 2025-03-01 14:30"
	anInterval = "a length of time such as 2 days 04:30:00"
	day        = 24 * time.Hour
	// lastOddOffset is the last year in which a zone's offset had seconds. The engine leaves them out of a time's text.
	lastOddOffset = 1972
)

var (
	// moment is ISO, with the engine's own way to write a year before 1.
	moment = regexp.MustCompile(`^(\d{4,7})-(\d\d)-(\d\d)( \(BC\))?(?:[T ]([\d:.]+)(Z|[-+]\d\d(?::?[0-5]\d)?)?)?$`)
	clock  = regexp.MustCompile(`^(\d{1,9}):([0-5]\d)(?::([0-5]\d)(?:\.(\d{1,9}))?)?$`)

	// The engine compares intervals as if a month had 30 days.
	intervalUnits = map[string]time.Duration{
		"year": 360 * day, "month": 30 * day, "week": 7 * day, "day": day, "hour": time.Hour, "minute": time.Minute, "second": time.Second,
	}
)

// tick is the finest step of a type of dates or times.
func tick(c tabular.Column) time.Duration {
	_, unit, _ := strings.Cut(c.Type, "_")
	if c.Type == "DATE" {
		return day
	}
	return cmp.Or(map[string]time.Duration{"S": time.Second, "MS": time.Millisecond, "NS": time.Nanosecond}[unit], time.Microsecond)
}

func atoi(digits string) int {
	n, _ := strconv.Atoi(digits) // a pattern has checked them, and none at all are 0
	return n
}

func seconds(d time.Duration) *big.Rat { return big.NewRat(int64(d), int64(time.Second)) }

func sum(a, b *big.Rat) *big.Rat { return new(big.Rat).Add(a, b) }

// readClock gives the hours apart from the rest, since those of an interval may not fit a Duration.
func readClock(text string) (hours int, rest time.Duration, ok bool) {
	m := clock.FindStringSubmatch(text)
	if m == nil {
		return 0, 0, false
	}
	return atoi(m[1]), time.Duration(atoi(m[2]))*time.Minute + time.Duration(atoi(m[3]))*time.Second + time.Duration(atoi((m[4] + "000000000")[:9])), true
}

// timeOfDay allows 24:00, as the engine does.
func timeOfDay(text string) (time.Duration, bool) {
	hours, rest, ok := readClock(text)
	return time.Duration(hours)*time.Hour + rest, ok && (hours < 24 || (hours == 24 && rest == 0))
}

func clockText(since time.Duration) string {
	return fmt.Sprintf("%02d", int(since.Hours())) + time.Time{}.Add(since).Format(":04:05.999999999")
}

// onTick notes that a time was cut to one that the column can hold.
func (o operand) onTick(c tabular.Column, since time.Duration) operand {
	if since%tick(c) != 0 {
		o.lies = justAbove
	}
	return o
}

func readTime(c tabular.Column, text string) (operand, string) {
	since, ok := timeOfDay(text)
	if !ok {
		return operand{}, "a time of day such as 14:30"
	}
	return typed(c, quote.Text(clockText(since.Truncate(tick(c)))), seconds(since)).onTick(c, since), ""
}

func readMoment(c tabular.Column, text string) (operand, string) {
	if level, endless := map[string]int64{"infinity": 1, "-infinity": -1}[text]; endless {
		return typed(c, quote.Text(text), beyond(level)), ""
	}
	m := moment.FindStringSubmatch(text)
	if m == nil {
		return operand{}, aMoment
	}
	year, date, offset := atoi(m[1]), fmt.Sprintf("%s-%s-%s%s", m[1], m[2], m[3], m[4]), m[6]
	if m[4] != "" {
		year = 1 - year
	}
	midnight := time.Date(year, time.Month(atoi(m[2])), atoi(m[3]), 0, 0, 0, 0, time.UTC)
	start := big.NewRat(midnight.Unix(), 1)
	since, isTime := timeOfDay(m[5])
	switch {
	case midnight.Format("01-02") != m[2]+"-"+m[3], m[5] != "" && (!isTime || since == day):
		return operand{}, aMoment
	case offset != "" && !c.Is("TIMESTAMP WITH") && !c.Is("TIMESTAMPTZ"):
		return operand{}, "the time with no zone, since the column has none"
	case m[5] == "":
		return wholeDay(c, date, start), ""
	case tick(c) == time.Nanosecond && (year < 1677 || year > 2262):
		return operand{}, "a time from 1677 to 2262, or only a date"
	case c.Type != "DATE":
		date += " " + clockText(since.Truncate(tick(c))) + offset
	}
	o := typed(c, quote.Text(date), sum(start, seconds(since-ahead(offset)))).onTick(c, since)
	if o.zoned = offset != ""; o.zoned && year <= lastOddOffset {
		o.also = []operand{asText(c, text)}
	}
	return o, ""
}

func wholeDay(c tabular.Column, date string, start *big.Rat) operand {
	o := typed(c, quote.Text(date), start)
	if o.last = sum(start, seconds(day-time.Nanosecond)); c.Type != "DATE" {
		o.subject, o.cast = o.subject+"::DATE", "DATE"
	}
	return o
}

// ahead reads an offset from UTC, such as +05:30.
func ahead(offset string) time.Duration {
	if len(offset) <= len("Z") {
		return 0
	}
	hhmm := atoi((strings.ReplaceAll(offset, ":", "") + "00")[:len("+0530")])
	return time.Duration(hhmm/100)*time.Hour + time.Duration(hhmm%100)*time.Minute
}

// readInterval takes counts with their units, and then perhaps a clock's time.
func readInterval(c tabular.Column, text string) (operand, string) {
	words, length := strings.Fields(strings.ToLower(text)), new(big.Rat)
	sql := quote.Text(strings.Join(words, " "))
	for ; len(words) >= 2; words = words[2:] {
		count, err := strconv.ParseInt(words[0], 10, 32)
		unit, known := intervalUnits[strings.TrimSuffix(words[1], "s")]
		if err != nil || !known {
			return operand{}, anInterval
		}
		length = sum(length, new(big.Rat).Mul(big.NewRat(count, 1), seconds(unit)))
	}
	if len(words) == 0 && text != "" {
		return typed(c, sql, length), ""
	}
	unsigned, negative := strings.CutPrefix(strings.Join(words, ""), "-")
	hours, rest, ok := readClock(unsigned)
	if !ok || rest%time.Microsecond != 0 {
		return operand{}, anInterval
	}
	last := sum(big.NewRat(int64(hours)*3600, 1), seconds(rest))
	if negative {
		last.Neg(last)
	}
	return typed(c, sql, sum(length, last)), ""
}
