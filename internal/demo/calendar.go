package demo

import "time"

// The orders cover 2024 and 2025.
const days = 366 + 365

var (
	opening = time.Date(2024, time.January, 1, 0, 0, 0, 0, time.UTC)
	// weekdays is each day's trade as a percentage, from Sunday.
	weekdays = [7]int{62, 128, 120, 112, 108, 98, 72}
)

// day counts from the opening.
type day int

func (d day) date() time.Time { return opening.AddDate(0, 0, int(d)) }

// demand gives each category's weight. It slides from one month's middle to the next, so the seasons have no steps.
func (d day) demand() []int {
	date := d.date()
	position := (int(date.Month())+11)*30 + date.Day() - 15
	month, past := position/30, position%30
	weights := make([]int, len(categories))
	for i, c := range categories {
		season := c.demand[month%12]*(30-past) + c.demand[(month+1)%12]*past
		if date.Month() == time.January && date.Day() < 15 || date.Month() == time.December && date.Day() > 23 {
			season = c.demand[0] * 30 // Christmas ends at once
		}
		weights[i] = season * (100 + c.growth*int(d)/days) / 3000
	}
	return weights
}

// trade is the day's business as a percentage of what the season gives.
func (d day) trade() int {
	date := d.date()
	usual := weekdays[date.Weekday()]
	switch _, month, n := date.Date(); {
	case d.blackFriday():
		return 190
	case month == time.December && n >= 24 && n <= 26, month == time.January && n == 1:
		return usual / 4
	case month == time.December && n < 21:
		return usual * 5 / 4
	}
	return usual
}

// blackFriday covers that Friday and the three days after it.
func (d day) blackFriday() bool {
	date := d.date()
	since := (int(date.Weekday()) + 7 - int(time.Friday)) % 7
	friday := date.AddDate(0, 0, -since)
	return since <= 3 && friday.Month() == time.November && friday.Day() >= 23 && friday.Day() <= 29
}

// discounts lists the percentages on offer, of which a line gets any one.
func (d day) discounts(c category) []int {
	switch january := d.date().Month() == time.January; {
	case d.blackFriday():
		return []int{10, 20, 20, 25, 40}
	case january && c.demand[0] < 50: // what is out of season is cleared
		return []int{10, 25, 30, 30, 40}
	case january:
		return []int{0, 0, 10, 20, 25}
	}
	return []int{0, 0, 0, 0, 0, 0, 0, 0, 5, 10}
}
