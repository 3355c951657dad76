package stats

import (
	"fmt"
	"regexp"
	"strconv"
	"time"

	"penstock/internal/tabular"
)

const (
	minute = 60
	hour   = 60 * minute
	day    = 24 * hour
)

// width is the width of a bin, in one of two units.
type width struct{ seconds, months int64 }

// widths go from a second to more than a twentieth of all dates.
var widths = func() (all []width) {
	for _, seconds := range []int64{1, 2, 5, 10, 15, 30, minute, 2 * minute, 5 * minute, 10 * minute, 15 * minute, 30 * minute,
		hour, 2 * hour, 3 * hour, 6 * hour, 12 * hour, day, 2 * day, 4 * day, 7 * day, 14 * day} {
		all = append(all, width{seconds: seconds})
	}
	all = append(all, width{months: 1}, width{months: 2}, width{months: 3}, width{months: 6})
	for years := int64(1); years <= 1_000_000; years *= 10 {
		all = append(all, width{months: 12 * years}, width{months: 24 * years}, width{months: 60 * years})
	}
	return all
}()

// monday is when weeks are counted from, in Unix time.
const monday = 4 * day

// number tells which bin a moment is in, and start where a bin begins.
func (w width) number(moment time.Time) int64 {
	count, size := moment.Unix()-monday, w.seconds
	if w.months > 0 {
		count, size = int64(moment.Year())*12+int64(moment.Month())-1, w.months
	}
	if count < 0 {
		count -= size - 1
	}
	return count / size
}

func (w width) start(number int64) time.Time {
	if w.months > 0 {
		return time.Date(0, time.Month(number*w.months+1), 1, 0, 0, 0, 0, time.UTC)
	}
	return time.Unix(number*w.seconds+monday, 0).UTC()
}

// momentEdges gives round dates or times, from one that is at most low to one that is above high.
// Where there is a time zone, dates begin at its midnights. Times all keep the offset of low, since
// without one they are ambiguous when the clocks change.
func momentEdges(column tabular.Column, lowText, highText string) []string {
	low, lowOK := parseMoment(lowText)
	high, highOK := parseMoment(highText)
	if !lowOK || !highOK {
		return nil
	}
	for _, w := range widths {
		timed, end := w.months == 0 && w.seconds < day, high.clock
		if timed {
			end = end.Add(low.offset - high.offset)
		}
		first, last := w.number(low.clock), w.number(end)
		if last-first >= maxBins || timed && column.Type == "DATE" {
			continue
		}
		var edges []string
		for number := first; number <= last+1; number++ {
			start := w.start(number)
			edge := spellDate(start)
			if timed {
				edge += start.Format(" 15:04:05") + low.zone
			}
			edges = append(edges, edge)
		}
		return edges
	}
	return nil
}

// moment is a date or a timestamp, less any fraction of a second.
type moment struct {
	clock  time.Time // as if it were in UTC
	zone   string
	offset time.Duration
}

// momentText is how DuckDB writes one. Package time parses neither long years nor eras.
var momentText = regexp.MustCompile(`^(\d+)-(\d+)-(\d+)( \(BC\))?(?: (\d+):(\d+):(\d+)[.\d]*(([+-])(\d+):?(\d*):?(\d*))?)?$`)

func parseMoment(text string) (moment, bool) {
	match := momentText.FindStringSubmatch(text)
	if match == nil {
		return moment{}, false
	}
	field := func(i int) int {
		number, _ := strconv.Atoi(match[i]) // 0 if it is absent
		return number
	}
	year, offset := field(1), time.Duration(field(10)*hour+field(11)*minute+field(12))*time.Second
	if match[4] != "" {
		year = 1 - year
	}
	if match[9] == "-" {
		offset = -offset
	}
	return moment{time.Date(year, time.Month(field(2)), field(3), field(5), field(6), field(7), 0, time.UTC), match[8], offset}, true
}

func spellDate(date time.Time) string {
	year, era := date.Year(), ""
	if year < 1 {
		year, era = 1-year, " (BC)"
	}
	return fmt.Sprintf("%04d-%02d-%02d%s", year, date.Month(), date.Day(), era)
}
