package access

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/time/rate"
)

// Refusal is why a secret opens nothing now. Only whoever holds a token can learn that it has ended.
type Refusal struct {
	Message, Hint string
	// RetryAfter is set if the token is good, and over its rate.
	RetryAfter time.Duration
}

func (r *Refusal) Error() string { return r.Message }

// roll is every token, as of one edition.
type roll struct {
	edition edition
	holders map[hash]*holder
}

type holder struct {
	token   Token
	grant   Grant
	limiter *rate.Limiter
}

// Admit counts one request against a token, and says what it may do. It sees every change that came
// before the call, in any process, at the cost of one stat. The error is a *Refusal unless the store failed.
func (s *Store) Admit(ctx context.Context, secret string, now time.Time) (*Grant, error) {
	current, err := s.current(ctx)
	if err != nil {
		return nil, err
	}
	h := current.holders[hashOf(secret)]
	if h == nil {
		return nil, &Refusal{Message: "this token is not known", Hint: "a token works only in the environment in which it was made"}
	}
	const another = "make another with `penstock token create`"
	switch h.token.statusAt(now) {
	case Revoked:
		return nil, &Refusal{Message: "this token has been revoked", Hint: another}
	case Expired:
		return nil, &Refusal{Message: "this token expired at " + h.token.Expires.Format(time.RFC3339), Hint: another}
	}
	if h.limiter != nil && !h.limiter.AllowN(now, 1) {
		wait := time.Duration((1 - h.limiter.TokensAt(now)) / float64(h.limiter.Limit()) * float64(time.Second))
		return nil, &Refusal{Message: fmt.Sprintf("this token is over its rate of %s", h.token.Rate), Hint: "wait as long as Retry-After says", RetryAfter: max(wait, 1)}
	}
	return &h.grant, nil
}

func (s *Store) current(ctx context.Context) (*roll, error) {
	latest, err := s.edition()
	if err != nil {
		return nil, err
	}
	if loaded := s.loaded.Load(); loaded != nil && loaded.edition == latest {
		return loaded, nil
	}
	s.loading.Lock()
	defer s.loading.Unlock()
	old := s.loaded.Load()
	if old == nil {
		old = &roll{}
	} else if latest, err := s.edition(); err == nil && old.edition == latest {
		return old, nil
	}
	fresh := &roll{holders: map[hash]*holder{}}
	// Other requests wait for this, so it outlives the one that began it.
	fresh.edition, err = s.read(context.WithoutCancel(ctx), func(key hash, token Token) (err error) {
		h := &holder{token: token, grant: Grant{Name: token.Name, Scope: token.Scope}}
		if fresh.holders[key] = h; old.holders[key] != nil {
			h.limiter = old.holders[key].limiter
			return nil
		}
		h.limiter, err = newLimiter(token.Rate)
		return err
	})
	if err != nil {
		return nil, err
	}
	s.loaded.Store(fresh)
	return fresh, nil
}
