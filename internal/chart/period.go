package chart

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"penstock/internal/duck"
	"penstock/internal/sample"
)

const (
	auto = "auto"
	// readable is the most periods that auto makes.
	readable = 120
)

// period is a stretch of time, with the name that date_trunc knows it by.
type period struct {
	name   string
	months int
	length time.Duration
}

// Both lists have the finest first. Only auto chooses from the clock's.
var (
	clock    = []period{{name: "minute", length: time.Minute}, {name: "hour", length: time.Hour}}
	calendar = []period{
		{name: "day", length: 24 * time.Hour}, {name: "week", length: 7 * 24 * time.Hour},
		{name: "month", months: 1}, {name: "quarter", months: 3}, {name: "year", months: 12},
	}
)

func (p period) String() string { return p.name }

// number counts the periods up to a time on the clock, so neighbours differ by one.
func (p period) number(t time.Time) int64 {
	if p.months > 0 {
		return (int64(t.Year())*12 + int64(t.Month()) - 1) / int64(p.months)
	}
	// Go's first day is a Monday, as is that of a week.
	return (t.Unix() - time.Time{}.Unix()) / int64(p.length.Seconds())
}

// finest is the shortest period of which at most so many reach from first to last, or else the year.
func finest(first, last time.Time, most int) period {
	choices := calendar
	midnight := func(t time.Time) bool { return t.Equal(t.Truncate(24 * time.Hour)) }
	// Dates are often kept as timestamps, and one instant needs no fine scale.
	if (!midnight(first) || !midnight(last)) && !first.Equal(last) {
		choices = slices.Concat(clock, calendar)
	}
	for _, p := range choices {
		if p.number(last)-p.number(first) < int64(most) {
			return p
		}
	}
	return choices[len(choices)-1]
}

// ownGrain widens a period to that of the dates themselves, so that monthly figures are not drawn by the week.
// It stops when two dates are in neighbouring periods, or would come to share one.
func ownGrain(p period, dates []time.Time) period {
	closest := func(p period) int64 {
		gap := int64(math.MaxInt64)
		for i, date := range dates[1:] {
			gap = min(gap, p.number(date)-p.number(dates[i]))
		}
		return gap
	}
	for _, wider := range calendar[slices.Index(calendar, p)+1:] {
		if closest(p) <= 1 || closest(wider) == 0 {
			break
		}
		p = wider
	}
	return p
}

// choosePeriod reads the first and last time of each day: of enough days to tell their spacing, and of the last.
func choosePeriod(ctx context.Context, table sample.Table, dates column, most int) (period, error) {
	day := dates.cell
	if !dates.Is("DATE") {
		day = fmt.Sprintf("epoch_us(%s) // %d", dates.usable(dates.cell), (24 * time.Hour).Microseconds())
	}
	sql := fmt.Sprintf(`SELECT %s, %s FROM (SELECT min(%s) AS early, max(%[3]s) AS late FROM %s WHERE %s GROUP BY %s)
QUALIFY row_number() OVER (ORDER BY early) <= %d OR late = max(late) OVER () ORDER BY early`,
		dates.moment("early"), dates.moment("late"), dates.cell, table.Positional(), dates.finite(dates.cell), day, most)
	var times []time.Time
	err := table.Query(ctx, duck.Statement{SQL: sql}, func(row []any) error {
		early, _ := row[0].(time.Time)
		late, _ := row[1].(time.Time)
		times = append(times, early, late)
		return nil
	})
	if err != nil || len(times) == 0 {
		return calendar[0], err
	}
	p, days := finest(times[0], times[len(times)-1], most), len(times)/2
	// Two dates show no rhythm, and several times in a day are not a calendar's.
	if times = slices.CompactFunc(times, time.Time.Equal); len(times) == days && days > 2 && days <= most {
		p = ownGrain(p, times)
	}
	return p, nil
}

// parseLabel reads the label of a period.
func parseLabel(l Label) (time.Time, error) {
	if len(*l.Text) == len(time.DateOnly) {
		return time.Parse(time.DateOnly, *l.Text)
	}
	return time.Parse(time.DateTime, *l.Text)
}
