package infer

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

var (
	errNotDate  = errors.New("is not a date, such as 2026-12-31 or 2026-12-31T23:59:59Z")
	errNotTime  = errors.New("is not a time of day, such as 23:59:59")
	errHasClock = errors.New("has a time of day, which DATE does not keep")
	errSkipped  = errors.New("is a time that the project's zone skips; give it an offset")
	errRepeated = errors.New("is a time that comes twice in the project's zone; give it an offset")

	errDayOrMonth = &Unsure{"may have the day or the month first", setDateFormat}
	errShortYear  = &Unsure{"has a year of two digits", "set `date_format`, such as %d/%m/%y"}
)

// AppendMoment writes a date or a time as SQL spells it, if the type holds all of it. An instant that
// the type has no zone for becomes the time in the given zone, and the other way round.
func (s *Speller) AppendMoment(to, text []byte, t *Type, zone *time.Location) ([]byte, error) {
	text = Trim(text)
	var f fields
	if t.kind != Date || s.rules.dateFormat != "" || !f.matchISO(text) {
		if t.kind == Date && (string(text) == "infinity" || string(text) == "-infinity") {
			return append(to, text...), nil
		}
		var err error
		if f, err = s.readMoment(text, t.kind); err != nil {
			return to, err
		}
	}
	switch {
	case t.dateOnly && f.pastMidnight():
		return to, errHasClock
	case t.dateOnly:
		return f.appendDate(to), nil
	case f.precision > t.scale:
		return to, fmt.Errorf("has finer parts of a second than %s keeps", t.name)
	case t.kind == Time:
		return f.appendClock(to), nil
	}
	if err := f.move(t.zoned, zone); err != nil {
		return to, err
	}
	if f.year < 1 || f.year > 9999 || !t.holdsMoment(moment{fields: f}) {
		return to, fmt.Errorf("is out of range for %s", t.name)
	}
	if to = f.appendClock(append(f.appendDate(to), ' ')); t.zoned {
		to = append(to, "+00"...)
	}
	return to, nil
}

func (s *Speller) readMoment(text []byte, kind Kind) (fields, error) {
	m, formatted := moment{}, false
	if kind == Date && s.rules.dateFormat != "" {
		m, formatted = parseFormatted(text, s.rules.dateFormat)
	}
	if !formatted {
		var ok bool
		if m, ok = parseMoment(text, ""); kind == Time && (!ok || m.date != "") {
			return m.fields, errNotTime
		} else if kind == Date && (!ok || m.date == "") {
			return m.fields, errNotDate
		}
		if err := s.putInOrder(&m, text); err != nil {
			return m.fields, err
		}
	} else if strings.Contains(m.date, "%y") && m.year >= 2069 {
		m.year -= 100 // as strptime does
	}
	if m.twelveHour {
		if m.hour %= 12; m.afternoon {
			m.hour += 12
		}
	}
	m.month, m.day, m.twelveHour, m.afternoon = max(m.month, 1), max(m.day, 1), false, false
	return m.fields, nil
}

// putInOrder settles a date that parseMoment has read with the day first wherever it could.
func (s *Speller) putInOrder(m *moment, text []byte) error {
	twoWays, first := monthFirstFormats[m.date] != "", s.first
	if first == unknownOrder && strings.Contains(m.date, ".") {
		first = dayFirst
	}
	switch shortYear := strings.Contains(m.date, "%y"); {
	case !twoWays && !shortYear:
		return nil
	case s.rules.dateFormat != "":
		return fmt.Errorf("does not match %s", s.rules.dateFormat)
	case shortYear:
		return errShortYear
	case first == unknownOrder:
		return errDayOrMonth
	case m.impossible[first]:
		return fmt.Errorf("is not a date with the %s first", orderNames[first])
	case first == monthFirst && !m.impossible[dayFirst]:
		m.day, m.month = m.month, m.day
	}
	s.twoWays.add(text, s.Line)
	return nil
}

// move turns the fields into the time in UTC, or else into that in the zone.
func (f *fields) move(toUTC bool, zone *time.Location) error {
	zoned := f.zoned
	if f.zoned = false; !zoned && !toUTC || f.offset == 0 && (zone == time.UTC || zoned && toUTC) {
		return nil
	}
	t := time.Date(f.year, time.Month(f.month), f.day, f.hour, f.minute, f.second-f.offset, 0, time.UTC)
	if !zoned {
		var err error
		if t, err = onlyInstant(t, zone); err != nil {
			return err
		}
	} else if !toUTC {
		t = t.In(zone)
	}
	year, month, day := t.Date()
	f.year, f.month, f.day = year, int(month), day
	f.hour, f.minute, f.second = t.Clock()
	return nil
}

// onlyInstant finds when the zone's clocks show a time, by trying its offsets of the days around.
func onlyInstant(clock time.Time, zone *time.Location) (time.Time, error) {
	var instant time.Time
	err := errSkipped
	for _, around := range [...]time.Duration{-24 * time.Hour, 24 * time.Hour} {
		_, offset := clock.Add(around).In(zone).Zone()
		candidate := clock.Add(-time.Duration(offset) * time.Second)
		if _, then := candidate.In(zone).Zone(); then != offset {
			continue
		}
		if err == nil && !candidate.Equal(instant) {
			return instant, errRepeated
		}
		instant, err = candidate, nil
	}
	return instant, err
}
