package infer

import (
	"cmp"
	"slices"
	"strings"

	"penstock/internal/quote"
)

const setDateFormat = "set `date_format`, such as %d/%m/%Y or %m/%d/%Y"

var orderNames = [...]string{dayFirst: "day", monthFirst: "month"}

// settle types a column of dates or times in the usual spellings.
func (e *momentEvidence) settle(c *Column, kind Kind, usual order, whole *Evidence) *obstacle {
	first, stop := e.chooseOrder(c, usual)
	if stop = cmp.Or(stop, e.with(whole.stored).chooseType(c, &whole.declared)); stop != nil {
		return stop
	}
	if kind == Time {
		c.Type, c.cause = "TIME", cause{whole.kinds[Time], "every value is a time of day"}
	}
	c.dateFormats = e.dateFormats(first)
	if !e.respelled.seen() {
		if whole.declared.dateOnly && e.clocked.seen() {
			c.needCast()
		}
		return nil
	}
	formats := e.formats(first)
	if e.parseWith(c, formats); kind == Time {
		c.call("strftime", "'%H:%M:%S.%n'") // a timestamp has no cast to TIME_NS
	}
	c.note(e.respelled, "read values such as %q by the format %s", e.respelled.text, strings.Join(formats, " or "))
	if strings.Contains(formats[0], "%y") {
		c.warn(e.respelled, "read years of two digits as 1969 to 2068, and as the last part of the date; set `date_format` to settle it")
	}
	return nil
}

// settleFormatted types a column whose values all match the date_format.
func (e *momentEvidence) settleFormatted(c *Column, whole *Evidence) *obstacle {
	e.parseWith(c, e.formats(dayFirst))
	return e.with(whole.stored).chooseType(c, &whole.declared)
}

func (e *momentEvidence) chooseOrder(c *Column, usual order) (order, *obstacle) {
	notDay, notMonth := e.impossible[dayFirst], e.impossible[monthFirst]
	switch first := e.provenOrder(); {
	case first != unknownOrder || !e.twoWays.seen():
		return first, nil
	case notDay.seen():
		if notDay.before(notMonth) {
			notDay, notMonth = notMonth, notDay
		}
		return first, &obstacle{notDay, "has day and month in another order than " + notMonth.text, "correct the value, or " + setDateFormat}
	case usual != unknownOrder:
		c.note(e.twoWays, "took the order of day and month in %q from other columns", e.twoWays.text)
		return usual, nil
	case !e.has(func(s spelling) bool { return !strings.Contains(s.date, ".") }):
		c.warn(e.twoWays, "read the day first in %q, as is usual with dots; set `date_format` to settle it", e.twoWays.text)
		return dayFirst, nil
	default:
		return first, &obstacle{e.twoWays, "may have the day or the month first", setDateFormat}
	}
}

func (e *momentEvidence) chooseType(c *Column, declared *declaration) *obstacle {
	switch {
	case e.misfit.seen():
		return &obstacle{e.misfit, "does not fit that type exactly", widerType}
	case e.tooPrecise.seen() && declared.name == "":
		return &obstacle{e.tooPrecise, "is finer than a microsecond", "declare TIMESTAMP_NS or TIME_NS under `columns`"}
	case e.zoned.seen() && e.local.seen():
		if e.respelled.seen() {
			return &obstacle{e.local, "has no time zone, unlike " + e.zoned.text, "convert the column in SQL"}
		}
		c.warn(e.local, "%q has no time zone, unlike %q, and was read in the project's", e.local.text, e.zoned.text)
		fallthrough
	case e.zoned.seen():
		c.Type, c.cause = "TIMESTAMPTZ", cause{e.zoned, "has a time zone"}
	case e.clocked.seen():
		c.Type, c.cause = "TIMESTAMP", cause{e.clocked, "has a time of day"}
	default:
		c.Type, c.cause = "DATE", cause{e.local, "every value is a date"}
		if first := e.provenOrder(); first != unknownOrder {
			c.cause = cause{e.impossible[1-first], "every value is a date, and this one has the " + orderNames[first] + " first"}
		}
	}
	return nil
}

// formats puts those with short years first, because the %Y of DuckDB would take 24 for the year 24.
func (e *momentEvidence) formats(first order) []string {
	var formats []string
	for _, s := range e.spellings {
		format := s.format(first)
		if !e.longFractions {
			format = strings.Replace(format, "%n", "%f", 1)
		}
		formats = append(formats, format)
	}
	slices.SortFunc(formats, func(a, b string) int {
		return cmp.Or(strings.Count(b, "%y")-strings.Count(a, "%y"), strings.Compare(a, b))
	})
	return slices.Compact(formats)
}

// dateFormats are the formats without their times.
func (e *momentEvidence) dateFormats(first order) []string {
	var formats []string
	for _, s := range e.spellings {
		formats = append(formats, spelling{date: s.date}.format(first))
	}
	slices.Sort(formats)
	return slices.Compact(formats)
}

func (e *momentEvidence) parseWith(c *Column, formats []string) {
	if e.has(func(s spelling) bool { return s.zone != "" && !strings.Contains(s.zone, "%z") }) {
		c.call("regexp_replace", "'(Z|UTC|GMT)$'", "'+00'")
	}
	c.call("strptime", "["+quote.List(formats, quote.Text)+"]")
}

func (e *momentEvidence) has(test func(spelling) bool) bool {
	return slices.ContainsFunc(e.spellings, test)
}

func hasClock(s spelling) bool {
	return s.clock != "" || strings.Contains(s.date, "H") || strings.Contains(s.date, "I")
}
