package endpoint

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"penstock/internal/access"
	"penstock/internal/diag"
)

// Reason is why a request got no rows.
type Reason int

// The reasons.
const (
	Invalid     Reason = iota // the request is wrong
	Forbidden                 // the caller may not ask this
	Unknown                   // there is no such endpoint or format
	Busy                      // too many requests at once
	Unavailable               // the project or its data is not fit to be served
	Late                      // the query passed its time limit
	Failed                    // the query failed
)

// Refusal is the error of a request. It holds nothing that its caller may not see.
type Refusal struct {
	Reason Reason
	*diag.Diagnostic
}

func (r *Refusal) Unwrap() error { return r.Diagnostic }

func refuse(reason Reason, format string, args ...any) *Refusal {
	return &Refusal{reason, diag.Usagef(format, args...)}
}

func (r *Refusal) hint(format string, args ...any) *Refusal {
	r.Hintf(format, args...)
	return r
}

func (r *Refusal) suggest(name string, candidates []string) *Refusal {
	r.Suggest(name, candidates)
	return r
}

func busy(why string) *Refusal {
	return refuse(Busy, "the server is busy: %s", why).hint("try again in a moment")
}

// reportEvery keeps callers from filling the console with one endpoint's failures.
const reportEvery = 10 * time.Second

// refusal words an error for the caller. The engine's messages quote SQL and other callers' rows, so only the owner gets those.
func (s *Service) refusal(c *call, grant *access.Grant, err error) *Refusal {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal
	} else if errors.Is(err, context.DeadlineExceeded) {
		return refuse(Late, "the query took longer than the limit of %v", c.project.EndpointTimeout).
			hint("ask for less, or raise `settings: {endpoint_timeout: …}` in penstock.yaml")
	}
	refusal := refuse(Failed, "%v", err)
	if problems := diag.In(err); len(problems) > 0 {
		refusal.Diagnostic = problems[0]
		switch code := problems[0].Code; {
		case c.broken || code == diag.Data || code == diag.File:
			refusal.Reason = Unavailable
		case (code == diag.Usage || code == diag.Template || code == diag.YAML) && len(c.givenNames()) > 0:
			// The version compiles with other values, so a setting or a pipe that it reads refuses one of these.
			return refuse(Invalid, "the pipe cannot take these values of %s: %.300s", strings.Join(c.givenNames(), ", "), problems[0].Message)
		}
	}
	if grant.IsOwner() {
		return refusal
	}
	if last, now := c.reported.Load(), time.Now().UnixNano(); now-last > int64(reportEvery) && c.reported.CompareAndSwap(last, now) {
		s.warn(fmt.Errorf("endpoint %s failed for token %s: %q", c.name, grant.Name, refusal.Error()))
	}
	return refuse(refusal.Reason, "endpoint %q could not be computed", c.name).hint("the server's console says why")
}
