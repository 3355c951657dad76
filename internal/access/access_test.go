package access

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"penstock/internal/diag"
)

func create(t testing.TB, s *Store, request Request) string {
	t.Helper()
	request.Read = append(request.Read, "Sales")
	made, err := s.Create(t.Context(), request, time.UTC)
	if err != nil {
		t.Fatal(err)
	}
	return made.Secret
}

// verdict is the token's name, or else why it is refused.
func verdict(t *testing.T, s *Store, secret string, now time.Time) string {
	t.Helper()
	grant, err := s.Admit(t.Context(), secret, now)
	if refusal, ok := errors.AsType[*Refusal](err); ok && grant == nil {
		return fmt.Sprint(refusal.Message, " ", refusal.RetryAfter.Round(time.Second))
	} else if err != nil {
		return err.Error()
	}
	return grant.Name
}

func want(t *testing.T, got, part string) {
	t.Helper()
	if !strings.Contains(got, part) {
		t.Errorf("got %q, want %q", got, part)
	}
}

func TestAGrantAllowsOnlyWhatItNames(t *testing.T) {
	g, nobody := &Grant{Scope: Scope{Read: []string{"Sales"}, Append: []string{"logs"}}}, From(t.Context())
	if !g.MayRead("SALES") || !g.MayAppend("Logs") || g.MayRead("logs") || g.MayAppend("sales") || g.MayRead("") || g.MayWatch() || g.IsOwner() {
		t.Error("a token's grant is wrong")
	}
	if nobody.MayRead("sales") || nobody.MayAppend("logs") || nobody.MayWatch() || nobody.IsOwner() {
		t.Error("a request without a grant may do something")
	}
	if o := From(With(t.Context(), Owner())); !o.MayRead("x") || !o.MayAppend("x") || !o.MayWatch() {
		t.Error("the owner may not do everything")
	}
}

func TestEachChangeHoldsAtOnceInEveryStore(t *testing.T) {
	state, now := t.TempDir(), time.Now()
	server := At(state, "Dev")
	want(t, verdict(t, server, Prefix+"none", now), "not known")
	if entries, _ := os.ReadDir(state); len(entries) > 0 {
		t.Error("asking wrote something")
	}
	var commands sync.WaitGroup
	for i := range 6 {
		commands.Go(func() {
			command, name := At(state, "dev"), fmt.Sprint("token", i)
			for range 3 {
				secret := create(t, command, Request{Name: name})
				want(t, verdict(t, server, secret, now), name)
				want(t, verdict(t, At(state, "../dev"), secret, now), "not known")
				want(t, fmt.Sprint(command.Revoke(t.Context(), strings.ToUpper(name))), "<nil>")
				want(t, verdict(t, server, secret, now), "revoked")
			}
		})
	}
	commands.Wait()
}

func TestATokenFailsClosed(t *testing.T) {
	s, now := At(t.TempDir(), "dev"), time.Now()
	secret := create(t, s, Request{Name: "mine"})
	want(t, verdict(t, s, secret, now), "mine")
	files, _ := filepath.Glob(filepath.Join(s.dir, "*"))
	for _, file := range files {
		content, _ := os.ReadFile(file)
		if strings.Contains(string(content), secret[len(Prefix)+4:]) {
			t.Errorf("%s holds the secret", file)
		}
		if err := os.WriteFile(file, []byte(strings.Repeat("damaged", 100)), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	want(t, verdict(t, s, secret, now), "not a database")
	want(t, fmt.Sprint(os.RemoveAll(s.dir)), "<nil>")
	want(t, verdict(t, s, secret, now), "not known")
}

func TestExpiryAndRate(t *testing.T) {
	s := At(t.TempDir(), "dev")
	secret, other := create(t, s, Request{Name: "slow", Expires: "1h", Rate: "2/m"}), create(t, s, Request{Name: "other", Rate: "2/m"})
	now := time.Now()
	want(t, verdict(t, s, secret, now)+verdict(t, s, secret, now), "slowslow")
	create(t, s, Request{Name: "news"}) // reading the tokens again gives no request back
	want(t, verdict(t, s, secret, now), "over its rate of 2/m 30s")
	want(t, verdict(t, s, other, now), "other")
	want(t, verdict(t, s, secret, now.Add(20*time.Second)), "over its rate of 2/m 10s")
	want(t, verdict(t, s, secret, now.Add(31*time.Second)), "slow")
	want(t, verdict(t, s, secret, now.Add(59*time.Minute)), "slow")
	want(t, verdict(t, s, secret, now.Add(time.Hour+time.Second)), "expired at")
}

func FuzzRequest(f *testing.F) {
	f.Add("a", "30d", "100/s")
	f.Add("a.b", "2999-01-01T00:00:00+02:00", "999999999/day")
	f.Fuzz(func(t *testing.T, name, expires, rate string) {
		now := time.Now()
		token, err := Request{Name: name, Expires: expires, Rate: rate, Scope: Scope{Metrics: true}}.token(now, time.UTC)
		if err != nil {
			if diag.In(err) == nil {
				t.Fatal(err)
			}
		} else if limiter, _ := newLimiter(rate); (token.Expires == nil) != (expires == "") || (rate != "" && !limiter.AllowN(now, 1)) {
			t.Fatalf("%+v", token)
		}
	})
}

func TestAMeterKeepsTotalsAndTheLastHour(t *testing.T) {
	var m Meter
	start := time.Date(2030, 1, 1, 12, 0, 30, 0, time.UTC)
	m.Record(start, 500, 24*time.Hour)
	m.Record(start.Add(time.Minute), 200, 0)
	later := start.Add(time.Hour)
	for i := range 100 {
		m.Record(later, 200, time.Duration(i+1)*time.Millisecond)
		m.Record(later, 429, time.Microsecond)
	}
	f := m.Figures(start, later)
	want(t, fmt.Sprint(f.Total.Requests, f.Total.Refused, f.Total.Failed, len(f.Minutes), f.Minutes[0].Requests, f.Minutes[1].Tally, f.Last), "202 100 1 60 1 {0 0 0 0 0 0} 2030-01-01 13:00:30")
	last := f.Minutes[59]
	want(t, fmt.Sprint(last.At, last.Requests, last.Failed), "2030-01-01 13:00:00 +0000 UTC 200 0")
	for exact, got := range map[float64]float64{.050: last.P50, .095: last.P95, .099: last.P99} {
		if math.Abs(got/exact-1) > .05 {
			t.Errorf("%v, want %v", got, exact)
		}
	}
	want(t, fmt.Sprint(m.Figures(start, later.Add(time.Hour)).Minutes[59].Tally), "{0 0 0 0 0 0}")
}

func BenchmarkAdmit(b *testing.B) {
	s := At(b.TempDir(), "dev")
	secret := create(b, s, Request{Name: "fast", Rate: "999999999/s"})
	for b.Loop() {
		if _, err := s.Admit(b.Context(), secret, time.Now()); err != nil {
			b.Fatal(err)
		}
	}
}
