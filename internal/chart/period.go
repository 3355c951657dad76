package chart

import (
	"context"
	"fmt"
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

// choosePeriod reads the span of a column of dates.
func choosePeriod(ctx context.Context, table sample.Table, dates column, most int) (period, error) {
	sql := fmt.Sprintf("SELECT %s, %s FROM %s WHERE %s",
		dates.moment("min("+dates.cell+")"), dates.moment("max("+dates.cell+")"), table.Positional(), dates.finite(dates.cell))
	var first, last time.Time
	err := table.Query(ctx, duck.Statement{SQL: sql}, func(row []any) error {
		first, _ = row[0].(time.Time)
		last, _ = row[1].(time.Time)
		return nil
	})
	return finest(first, last, most), err
}

// parseLabel reads the label of a period.
func parseLabel(l Label) (time.Time, error) {
	if len(*l.Text) == len(time.DateOnly) {
		return time.Parse(time.DateOnly, *l.Text)
	}
	return time.Parse(time.DateTime, *l.Text)
}
