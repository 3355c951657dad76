package value

import (
	"fmt"
	"regexp"
	"strconv"
	"time"
)

// Day is 24 hours, whatever the clocks do.
const Day = 24 * time.Hour

var (
	duration = regexp.MustCompile(`^(\d{1,9}) ?([a-z]+?)(?:s?)$`)
	units    = map[string]time.Duration{
		"s": time.Second, "second": time.Second, "m": time.Minute, "minute": time.Minute, "h": time.Hour, "hour": time.Hour,
		"d": Day, "day": Day, "w": 7 * Day, "week": 7 * Day, "y": 365 * Day, "year": 365 * Day,
	}
)

// ParseDuration reads a whole number with a unit, such as 30d or 30 days.
func ParseDuration(text string) (time.Duration, error) {
	const longest = 200 * 365 * Day
	if match := duration.FindStringSubmatch(text); match != nil {
		count, _ := strconv.ParseInt(match[1], 10, 64) // nine digits fit
		unit := units[match[2]]
		if text == match[1]+"ms" {
			unit = time.Millisecond
		}
		if unit > 0 && count > 0 && count <= int64(longest/unit) {
			return time.Duration(count) * unit, nil
		}
	}
	return 0, fmt.Errorf("%q is not a length of time such as 45s, 90m, 12h, 30d, 8w or 2y", text)
}
