package chart

import (
	"fmt"
	"regexp"
	"slices"
)

// longLabel is the most characters of a label that are kept.
const longLabel = 200

// dimension is a column that makes categories or series.
type dimension struct {
	column
	period period // the zero period leaves each value alone
}

// key is what rows are grouped by. Labels are made afterwards, so they can never merge two groups.
func (d dimension) key() string {
	switch d.period.name {
	case "":
		return d.cell
	case "day":
		return d.moment(d.cell) + "::DATE" // a third of the cost of date_trunc
	}
	return fmt.Sprintf("date_trunc('%s', %s)", d.period, d.moment(d.cell))
}

// axis tells what the labels are, provided that they are ordinary ones.
func (d dimension) axis() string {
	switch {
	case d.IsNumber():
		return "number"
	case d.Is("DATE") || slices.Contains(calendar, d.period):
		return "date"
	case d.dated():
		return "timestamp"
	}
	return "category"
}

// ordered reports whether the values' own order means more to a reader than their sizes do.
func (d dimension) ordered() bool {
	return d.IsNumber() || d.dated() || d.Is("TIME") || d.Is("INTERVAL")
}

// placed is the condition that a key has a place on the axis.
func (d dimension) placed(key string) string {
	switch {
	case d.axis() == "category":
		return "true"
	case d.period.name != "":
		return "isfinite(" + key + ")"
	case d.IsFloat() || d.dated():
		return d.finite(key)
	}
	return key + " IS NOT NULL"
}

// label keeps one character more than a Label does, to tell that there were more.
func (d dimension) label(key string) string {
	switch {
	case d.axis() == "date":
		return key + "::DATE::VARCHAR"
	case d.period.name != "":
		return key + "::VARCHAR"
	}
	return fmt.Sprintf("left(%s, %d)", d.text(key), longLabel+1)
}

func newLabel(text *string) Label {
	if text != nil && len(*text) > longLabel {
		if letters := []rune(*text); len(letters) > longLabel {
			text = new(string(letters[:longLabel]) + "…")
		}
	}
	return Label{Text: text}
}

var ordinaryLabels = map[string]*regexp.Regexp{
	"number":    regexp.MustCompile(`^-?[\d.]+(e[+-]\d+)?$`),
	"date":      regexp.MustCompile(`^\d{4}-\d\d-\d\d$`),
	"timestamp": regexp.MustCompile(`^\d{4}-\d\d-\d\d [\d:.]+$`),
}

// axisOf falls back on categories if a label is such as "infinity" or "0044-03-15 (BC)".
func (d dimension) axisOf(labels []Label) string {
	ordinary := ordinaryLabels[d.axis()]
	odd := func(l Label) bool { return l.Text != nil && !ordinary.MatchString(*l.Text) }
	if ordinary == nil || slices.ContainsFunc(labels, odd) {
		return "category"
	}
	return d.axis()
}
