package view

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"penstock/internal/diag"
)

// Limits on a view. Lengths are in bytes.
const (
	MaxItems      = 50   // params, fields, filters or sort keys, and a pivot's rows, columns or values
	MaxValues     = 1000 // of one filter or param
	MaxName       = 1000
	MaxText       = 10_000  // of one expression or value
	MaxValuesText = 200_000 // of all values together
)

// Check reports what is wrong with a view, whatever its source holds. The error is a *Fault.
func (v View) Check() error {
	if v.Source == "" {
		return blame("source", diag.Usagef("the view has no source").Hintf("choose a source or a shared pipe"))
	}
	room := budget(MaxValuesText)
	return cmp.Or(
		blame("source", checkName(v.Source, "the source")),
		blame("params", v.checkParams(&room)),
		checkEach("fields", v.Fields, func(i int, f Field) *diag.Diagnostic { return f.check(v.Fields[:i]) }),
		checkEach("filters", v.Filters, func(_ int, f Filter) *diag.Diagnostic { return cmp.Or(f.check(), room.spend(f.Values)) }),
		blame("pivot", v.Pivot.check()),
		blame("sort", checkColumns(v.sortedBy(), "the sort")),
		blame("chart", v.checkChart()),
	)
}

func checkEach[T any](list string, items []T, check func(int, T) *diag.Diagnostic) error {
	if len(items) > MaxItems {
		return blame(nth(list, MaxItems), diag.Usagef("a view has at most %d %s", MaxItems, list).Hintf("remove some, or turn the view into a pipe"))
	}
	for i, item := range items {
		if problem := check(i, item); problem != nil {
			return blame(nth(list, i), problem)
		}
	}
	return nil
}

func checkName(name, of string) *diag.Diagnostic {
	switch {
	case name == "":
		return diag.Usagef("%s has no name", of).Hintf("give it one")
	case strings.ContainsRune(name, 0):
		return diag.Usagef("the name of %s cannot hold a NUL character", of)
	}
	return checkText(name, "the name of "+of, MaxName)
}

func checkText(text, what string, limit int) *diag.Diagnostic {
	switch {
	case len(text) > limit:
		return diag.Usagef("%s is longer than the limit of %s", what, diag.Count(limit, "byte"))
	case !utf8.ValidString(text):
		return diag.Usagef("%s is not UTF-8", what)
	}
	return nil
}

func checkColumns(names []string, of string) *diag.Diagnostic {
	if len(names) > MaxItems {
		return diag.Usagef("%s can have at most %d columns", of, MaxItems)
	}
	for i, name := range names {
		if problem := checkName(name, "a column in "+of); problem != nil {
			return problem
		} else if holds(names[:i], name) {
			return diag.Usagef("column %q is in %s twice", name, of).Hintf("remove one of them")
		}
	}
	return nil
}

// holds compares names as a pipe does, in any letter case.
func holds(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

// budget is the bytes that are left for values. It keeps the pipe below the limit on a definition's size.
type budget int

func (b *budget) spend(values []string) *diag.Diagnostic {
	if len(values) > MaxValues {
		return diag.Usagef("a list has at most %s", diag.Count(MaxValues, "value")).Hintf("for more, put them in a file and join it in a pipe")
	}
	for _, value := range values {
		if problem := checkText(value, "a value", MaxText); problem != nil {
			return problem
		} else if *b -= budget(len(value)); *b < 0 {
			return diag.Usagef("the view's values pass the limit of %s together", diag.Count(MaxValuesText, "byte"))
		}
	}
	return nil
}

func (v View) checkParams(room *budget) *diag.Diagnostic {
	if len(v.Params) > MaxItems {
		return diag.Usagef("a view has at most %d params", MaxItems)
	}
	for _, name := range slices.Sorted(maps.Keys(v.Params)) {
		if problem := cmp.Or(checkName(name, "a param"), room.spend(v.Params[name])); problem != nil {
			return problem
		} else if strings.ContainsRune(strings.Join(v.Params[name], ""), 0) {
			return diag.Usagef("the param %q cannot hold a NUL character", name)
		}
	}
	return nil
}

func (f Field) check(before []Field) *diag.Diagnostic {
	switch {
	case strings.TrimSpace(f.Name) == "":
		return checkName("", "the field")
	case slices.ContainsFunc(before, func(other Field) bool { return strings.EqualFold(other.Name, f.Name) }):
		return diag.Usagef("two fields are named %q", f.Name).Hintf("rename one; names match in any letter case")
	case strings.TrimSpace(f.Expression) == "":
		return diag.Usagef("the field %q has no expression", f.Name).Hintf("write one, such as price * quantity")
	case strings.ContainsRune(f.Expression, 0):
		return diag.Usagef("an expression cannot hold a NUL character").Hintf("write chr(0)")
	}
	return cmp.Or(checkName(f.Name, "the field"), checkText(f.Expression, "the expression", MaxText))
}

func (v View) checkChart() *diag.Diagnostic {
	if tabs := []string{"table", "chart"}; v.Tab != "" && !slices.Contains(tabs, v.Tab) {
		return diag.Usagef("a view has no tab %q", v.Tab).Suggest(v.Tab, tabs)
	} else if v.Chart == nil {
		return nil
	}
	err := v.Chart.Check()
	if problems := diag.In(err); problems != nil {
		return problems[0]
	} else if err != nil {
		return diag.Usagef("%v", err)
	}
	return nil
}
