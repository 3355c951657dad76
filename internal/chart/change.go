package chart

import (
	"math"
	"math/big"
)

// compare gives a KPI its change. It has a point for each category.
func (d drawing) compare(f *Figure) {
	to := len(f.Categories) - 1
	if to >= 0 && f.Categories[to].Text == nil {
		to--
	}
	from := to - 1
	if from < 0 {
		return
	}
	if p := d.x.period; p.name != "" && !p.follows(f.Categories[from], f.Categories[to]) {
		f.tell("There is no change to show, since the %s before %s has no rows.", p, *f.Categories[to].Text)
		return
	}
	if f.Points[from].Value == nil || f.Points[to].Value == nil {
		f.tell("There is no change to show, since one of the last two categories has no value.")
		return
	}
	before := rational(*f.Points[from].Value)
	difference := new(big.Rat).Sub(rational(*f.Points[to].Value), before)
	f.Change = &Change{From: from, To: to, Difference: spell(difference, true)}
	if before.Sign() != 0 {
		if share, _ := difference.Quo(difference, before.Abs(before)).Float64(); !math.IsInf(share, 0) {
			f.Change.Share = &share
		}
	}
}

// follows reports whether two labels are known to be those of neighbouring periods.
func (p period) follows(earlier, later Label) bool {
	from, fromErr := parseLabel(earlier)
	to, toErr := parseLabel(later)
	return fromErr == nil && toErr == nil && p.number(to) == p.number(from)+1
}
