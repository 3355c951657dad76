package chart

import (
	"fmt"

	"github.com/dustin/go-humanize"

	"penstock/internal/diag"
)

// reasons qualify a category or a value.
var reasons = [verdicts]string{
	hidden:   "with nothing in the drawn series",
	low:      "at or below zero",
	infinite: "with a NaN or infinite value",
	null:     "with a NULL value",
}

func (f *Figure) tell(format string, args ...any) {
	f.LeftOut = append(f.LeftOut, fmt.Sprintf(format, args...))
}

func notDrawn(count int64) string {
	if count == 1 {
		return "is not drawn"
	}
	return "are not drawn"
}

func (d drawing) tellOfCategories(f *Figure, a answer, kept int64, gathered bool) {
	rest := a.categories[drawable] - kept
	var nulls, infinites int64
	if !d.traced() {
		// Those with NULL go first, and then those that are not finite. Neither are smaller.
		unsized := min(rest, a.categories[drawable]-a.sized)
		nulls = min(unsized, a.categories[drawable]-a.valued)
		infinites, rest = unsized-nulls, rest-unsized
	}
	smaller, all := diag.Count(rest, "smaller category"), humanize.Comma(sum(a.categories))
	switch {
	case rest == 0:
	case gathered:
		f.tell("Other gathers %s.", smaller)
	case d.choose == latest:
		f.tell("The trend has only the last %s of %s categories.%s", humanize.Comma(kept), all, d.remedy())
	case d.choose == earliest:
		f.tell("Only the first %s of %s categories are drawn.%s", humanize.Comma(kept), all, d.remedy())
	case d.dots:
		f.tell("%s of %s %s, since the limit is %s.%s", smaller, all, notDrawn(rest), diag.Count(d.keep, "point"), d.remedy())
	default:
		f.tell("%s of %s %s.", smaller, all, notDrawn(rest))
	}
	a.categories[null] += nulls
	a.categories[infinite] += infinites
	for v, reason := range reasons {
		if count := a.categories[v]; count > 0 && reason != "" {
			f.tell("%s %s %s.", diag.Count(count, "category"), reason, notDrawn(count))
		}
	}
	if rows := a.rows[unplaced]; rows > 0 {
		odd, where := "NULL", ""
		if d.x.IsFloat() {
			odd = "NULL, NaN or infinite"
		} else if d.x.dated() {
			odd = "NULL or infinite"
		}
		if d.headline() {
			where = " in the trend"
		}
		f.tell("%s whose %s is %s %s%s.", diag.Count(rows, "row"), d.x.Name, odd, notDrawn(rows), where)
	}
}

// remedy is a sentence on how to come within a limit that the user cannot raise.
func (d drawing) remedy() string {
	switch {
	case !d.x.dated() || d.x.period.name == "year":
		return " Filter the rows, or choose a column with fewer values."
	case d.x.period.name == "":
		return " Choose a period, or filter the rows."
	}
	return " Choose a longer period, or filter the rows."
}

func tellOfSeries(f *Figure, all int64) {
	if rest := all - int64(len(f.Series)); rest > 0 {
		f.tell("%s of %s series %s.", humanize.Comma(rest), humanize.Comma(all), notDrawn(rest))
	}
}

// tellOfValues is for the gaps within what is drawn.
func tellOfValues(f *Figure, blanks [verdicts]int64) {
	for v, noun := range [verdicts]string{low: "value", infinite: "NaN or infinite value", null: "NULL value"} {
		if count := blanks[v]; count > 0 && noun != "" {
			subject := diag.Count(count, noun)
			if verdict(v) == low {
				subject += " " + reasons[low]
			}
			f.tell("%s %s.", subject, notDrawn(count))
		}
	}
}

// whyEmpty is for rows that gave nothing to draw.
func whyEmpty(categories, values [verdicts]int64) string {
	has := func(v verdict) bool { return categories[v]+values[v] > 0 }
	switch {
	case has(low) && !has(hidden) && !has(infinite):
		return "Nothing is above zero."
	case categories[unplaced] == sum(categories):
		return "No row has a place on the axis."
	case has(null) && !has(hidden) && !has(infinite) && !has(unplaced):
		return "The values are all NULL."
	}
	return "None of the values can be drawn."
}
