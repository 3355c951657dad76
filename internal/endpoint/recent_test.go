package endpoint

import (
	"strings"
	"testing"
)

func TestRecentDropsTheLeastUsedPastItsBudget(t *testing.T) {
	var dropped []string
	r := newRecent(10, func(value string) { dropped = append(dropped, value) })
	r.put("a", "first a", 4)
	r.put("b", "b", 4)
	r.put("a", "second a", 3)
	r.put("c", "c", 3)
	r.get("b")
	r.put("d", "d", 2)
	r.dropAll(func(value string) bool { return value == "c" })
	if got := strings.Join(dropped, ", "); got != "first a, second a, c" || r.total() != 6 {
		t.Errorf("dropped %s, and holds %d", got, r.total())
	}
	r.put("e", "too large", 11)
	if _, kept := r.get("e"); kept || r.total() != 0 {
		t.Errorf("an item over the budget leaves %d", r.total())
	}
}
