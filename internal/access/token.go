package access

import (
	"regexp"
	"strconv"
	"time"

	"golang.org/x/time/rate"

	"penstock/internal/diag"
	"penstock/internal/value"
)

// Prefix begins every API token, so that people and scanners can tell one.
const Prefix = "pst_"

// The statuses of a token.
const (
	Active  = "active"
	Expired = "expired"
	Revoked = "revoked"
)

// Request asks for a token.
type Request struct {
	Name string `json:"name"`
	Scope
	Expires string `json:"expires,omitempty" doc:"A length of time such as 30d, or the date or time at which it stops working."`
	Rate    string `json:"rate,omitempty" doc:"The most requests, such as 100/s, 600/m or 1000/h."`
}

// Token is all that is kept of one, but its hash.
type Token struct {
	Name string `json:"name"`
	Scope
	Rate    string     `json:"rate,omitempty"`
	Hint    string     `json:"hint" doc:"The secret's first characters."`
	Created time.Time  `json:"created"`
	Expires *time.Time `json:"expires,omitempty"`
	Revoked *time.Time `json:"revoked,omitempty"`
	Status  string     `json:"status" enum:"active,expired,revoked"`
}

// Made is a new token, with the secret that nothing will show again.
type Made struct {
	Token
	Secret string `json:"secret"`
}

func (t *Token) statusAt(now time.Time) string {
	switch {
	case t.Revoked != nil:
		return Revoked
	case t.Expires != nil && !now.Before(*t.Expires):
		return Expired
	}
	return Active
}

var plainName = regexp.MustCompile(`^[A-Za-z0-9][\w.@-]{0,99}$`)

// token checks all that does not depend on the project. A date is read in zone.
func (r Request) token(now time.Time, zone *time.Location) (Token, error) {
	t := Token{Name: r.Name, Scope: r.Scope, Rate: r.Rate, Created: now.Truncate(time.Second).UTC(), Status: Active}
	switch {
	case !plainName.MatchString(r.Name):
		return t, diag.Usagef("%q cannot name a token", r.Name).Hintf("use up to 100 letters, digits and any of _ . @ -, starting with a letter or a digit")
	case len(r.Read)+len(r.Append) == 0 && !r.Metrics:
		return t, diag.Usagef("token %q would open nothing", r.Name).Hintf("let it read an endpoint, append to a table or see the metrics")
	case len(r.Read) == 0 && len(r.Fixed) > 0:
		return t, diag.Usagef("token %q fixes a param, but reads no endpoint", r.Name).Hintf("fixed params do not apply to events")
	}
	if _, err := newLimiter(r.Rate); err != nil || r.Expires == "" {
		return t, err
	}
	expires, err := parseExpiry(r.Expires, now, zone)
	t.Expires = &expires
	return t, err
}

func parseExpiry(text string, now time.Time, zone *time.Location) (time.Time, error) {
	if length, err := value.ParseDuration(text); err == nil {
		return now.Add(length + time.Second - 1).Truncate(time.Second).UTC(), nil
	}
	for _, layout := range []string{time.DateOnly, time.DateTime, time.RFC3339} {
		if moment, err := time.ParseInLocation(layout, text, zone); err == nil && moment.After(now) {
			return moment.Truncate(time.Second).UTC(), nil
		} else if err == nil {
			return time.Time{}, diag.Usagef("the expiry %s has passed", text).Hintf("give a later one; a date means the start of that day")
		}
	}
	return time.Time{}, diag.Usagef("%q is not an expiry", text).Hintf("give a length of time such as 12h or 30d, or a date such as 2030-01-31")
}

var (
	ratePattern = regexp.MustCompile(`^([1-9]\d{0,8})/(s|second|m|min|minute|h|hour|d|day)$`)
	ratePeriods = map[byte]time.Duration{'s': time.Second, 'm': time.Minute, 'h': time.Hour, 'd': value.Day}
)

// newLimiter allows a period's requests at once, and gives them back evenly. It is nil for no rate.
func newLimiter(text string) (*rate.Limiter, error) {
	if text == "" {
		return nil, nil
	}
	match := ratePattern.FindStringSubmatch(text)
	if match == nil {
		return nil, diag.Usagef("%q is not a rate", text).Hintf("give requests for each second, minute, hour or day, such as 100/s, 600/m, 1000/h or 5000/d")
	}
	count, _ := strconv.Atoi(match[1]) // nine digits fit
	return rate.NewLimiter(rate.Limit(float64(count)/ratePeriods[match[2][0]].Seconds()), count), nil
}
