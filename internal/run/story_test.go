package run

import (
	"strconv"
	"strings"
	"testing"

	"penstock/internal/store"
)

func TestALongLogKeepsItsStartAndItsEnd(t *testing.T) {
	report := NewReport(store.Run{ID: 7, Status: Running})
	const lines = firstLines + lastLines + 25
	for i := range lines {
		report.Apply(Event{Log: &Log{Level: "info", Message: strconv.Itoa(i + 1)}})
	}
	log := LogOf(report)
	if len(log) != firstLines+1+lastLines || log[0].Message != "1" || log[len(log)-1].Message != strconv.Itoa(lines) {
		t.Fatalf("%d lines, from %v to %v", len(log), log[0], log[len(log)-1])
	}
	if gap := log[firstLines].Message; !strings.HasPrefix(gap, "25 lines left out") {
		t.Errorf("the gap says %q", gap)
	}
}
