package jinja

import "penstock/internal/sqltext"

// Preceding is the two tokens before a value. DuckDB refuses a parameter in a few places where
// people expect one to work, and these tell them.
type Preceding struct{ Second, Last sqltext.Token }

// AfterIn is true for IN {{ x }}.
func (p Preceding) AfterIn() bool { return p.Last.Is("IN") }

// InsideIn is true for IN ({{ x }}).
func (p Preceding) InsideIn() bool { return p.Last.Is("(") && p.Second.Is("IN") }

// AfterType is true for DATE {{ x }} and its like.
func (p Preceding) AfterType() bool { return p.Last.Is("DATE", "TIME", "TIMESTAMP", "TIMESTAMPTZ") }

// InSample is true for the size or the seed of a sample.
func (p Preceding) InSample() bool {
	return p.Last.Is("SAMPLE", "TABLESAMPLE") || (p.Last.Is("(") && p.Second.Is("RESERVOIR", "BERNOULLI", "SYSTEM", "REPEATABLE"))
}

// ListHere fits the SQL of a list, which is in parentheses, to its place. After IN it has to be a subquery.
func (p Preceding) ListHere(list string) string {
	switch {
	case p.AfterIn():
		return "(SELECT unnest" + list + ")"
	case p.InsideIn():
		return "SELECT unnest" + list
	}
	return list
}
