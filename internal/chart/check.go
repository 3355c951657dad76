package chart

import (
	"fmt"
	"math"
	"slices"

	"penstock/internal/diag"
)

// Check reports what is wrong with a chart, whatever table it is drawn from. The error is a *Misfit.
func (c Chart) Check() error {
	if len(c.Spec) > 0 {
		return misfit(c.checkWritten())
	}
	if c.Kind == "" {
		return misfit(diag.Usagef("a chart needs a kind, or else a spec").Suggest("", names(kinds)))
	}
	k, known := named(kinds, c.Kind)
	if !known {
		return misfit(diag.Usagef("a chart's kind cannot be %q", c.Kind).Suggest(c.Kind, names(kinds)))
	}
	for _, check := range []func(kind) *diag.Diagnostic{c.checkSettings, c.checkMeasures, c.checkCategories, c.checkScale} {
		if problem := check(k); problem != nil {
			return misfit(problem)
		}
	}
	return nil
}

// setting is one of a chart's, as a kind sees it.
type setting struct {
	name  string
	given bool
	use   use
	hint  string // for when it is needed and not given
}

func (c Chart) settings(k kind) []setting {
	takes := map[bool]use{true: optional}
	return []setting{
		{"x", c.X != "", k.x, "choose the column that makes the categories"},
		{"period", c.Period != "", min(k.x, optional), ""},
		{"series", c.Series != "", k.series, "choose the column that makes the rows"},
		{"second", c.Second.Function != "" || k.second == unused && c.Second.Column != "", k.second, "choose a function for the second measure"},
		{"top", c.Top != 0, takes[k.top], ""},
		{"min", c.Min != nil, takes[k.scale], ""},
		{"max", c.Max != nil, takes[k.scale], ""},
		{"target", c.Target != nil, takes[k.scale], ""},
	}
}

func (c Chart) checkSettings(k kind) *diag.Diagnostic {
	for _, s := range c.settings(k) {
		switch {
		case s.given && s.use == unused:
			return diag.Usagef("a chart of kind %s does not use %q", k, s.name).Hintf("remove it, or choose another kind")
		case !s.given && s.use == needed:
			return diag.Usagef("a chart of kind %s needs %q", k, s.name).Hintf("%s", s.hint)
		}
	}
	return nil
}

func (c Chart) checkWritten() *diag.Diagnostic {
	for _, s := range append([]setting{{name: "kind", given: c.Kind != ""}, {name: "value", given: c.Value != Measure{}}}, c.settings(kind{})...) {
		if s.given {
			return diag.Usagef("a chart with a spec does not use %q", s.name).Hintf("remove it, or remove the spec")
		}
	}
	return checkSpec(c.Spec)
}

func (c Chart) checkMeasures(k kind) *diag.Diagnostic {
	for _, m := range []Measure{c.Value, c.Second} {
		f, known := m.function()
		switch {
		case !known:
			return diag.Usagef("a chart's function cannot be %q", m.Function).Suggest(m.Function, names(functions))
		case m.Column == "" && f.name != "count":
			return diag.Usagef("the function %s needs a column", f).Hintf("choose one, or count the rows instead")
		case k.additive && !f.additive:
			return diag.Usagef("a chart of kind %s cannot use %s, since its parts must add up to the total", k, f).Hintf("use count or sum")
		}
	}
	return nil
}

func (c Chart) checkCategories(kind) *diag.Diagnostic {
	choices := append([]string{auto}, names(calendar)...)
	switch {
	case c.Period != "" && !slices.Contains(choices, c.Period):
		return diag.Usagef("a chart's period cannot be %q", c.Period).Suggest(c.Period, choices)
	case c.Period != "" && c.X == "":
		return diag.Usagef(`a chart's period needs "x"`).Hintf("choose a column of dates, or remove the period")
	case c.Top < 0 || c.Top > MaxTop:
		return diag.Usagef("a chart's top cannot be %d", c.Top).Hintf("choose from 1 to %d", MaxTop)
	case c.Top != 0 && c.X == "":
		return diag.Usagef(`a chart's top needs "x"`).Hintf("choose the column that makes the categories, or remove the top")
	}
	return nil
}

func (c Chart) checkScale(kind) *diag.Diagnostic {
	for _, mark := range []*float64{c.Min, c.Max, c.Target} {
		if mark != nil && (math.IsNaN(*mark) || math.IsInf(*mark, 0)) {
			return diag.Usagef("a gauge cannot have %v on its scale", *mark).Hintf("give finite numbers for min, max and target")
		}
	}
	if c.Min != nil && c.Max != nil && *c.Min >= *c.Max {
		return diag.Usagef("a gauge's min, %v, is not below its max, %v", *c.Min, *c.Max).Hintf("lower the min, or raise the max")
	}
	return nil
}

func named[T fmt.Stringer](items []T, name string) (found T, known bool) {
	if at := slices.Index(names(items), name); at >= 0 {
		return items[at], true
	}
	return found, false
}

func names[T fmt.Stringer](items []T) []string {
	all := make([]string, len(items))
	for i, item := range items {
		all[i] = item.String()
	}
	return all
}
