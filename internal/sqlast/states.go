package sqlast

import (
	"maps"
	"slices"
	"strings"
)

// StateFunction is a function such as sumState, sumMergeState or sumMerge.
type StateFunction struct {
	Name, Parameters, Doc string
	// State, MergeState and Merge name the three functions of its kind.
	State, MergeState, Merge string
}

var stateFunctions = listStateFunctions()

func listStateFunctions() map[string]StateFunction {
	functions := map[string]StateFunction{}
	for _, kind := range []struct{ name, parameters, gives string }{
		{"count", "[x]", "the number of rows, or of values that are not NULL"},
		{"sum", "x", "the sum"},
		{"avg", "x", "the average"},
		{"min", "x", "the least value"},
		{"max", "x", "the greatest value"},
		{"uniq", "x", "the number of distinct values, estimated from 4,096 on"},
		{"uniqExact", "x", "the exact number of distinct values"},
		{"quantile", "x, [level]", "an exact quantile, by default the median"},
		{"argMax", "x, by", "the x of the row where `by` is greatest"},
		{"argMin", "x, by", "the x of the row where `by` is least"},
	} {
		f := StateFunction{State: kind.name + "State", MergeState: kind.name + "MergeState", Merge: kind.name + "Merge"}
		add := func(name, parameters, doc string) {
			f.Name, f.Parameters, f.Doc = name, parameters, doc
			functions[strings.ToLower(name)] = f
		}
		merged := "state"
		if kind.name == "quantile" {
			merged += ", [level]"
		}
		add(f.State, kind.parameters, "A state that can be merged later, of "+kind.gives+".")
		add(f.MergeState, merged, "Merges states of "+f.State+" into one state.")
		add(f.Merge, merged, "Merges states of "+f.State+", and gives "+kind.gives+".")
	}
	return functions
}

// FindStateFunction takes a name in lower case.
func FindStateFunction(name string) (f StateFunction, found bool) {
	f, found = stateFunctions[name]
	return f, found
}

// StateFunctions lists them all, by name.
func StateFunctions() []StateFunction {
	return slices.SortedFunc(maps.Values(stateFunctions), func(a, b StateFunction) int { return strings.Compare(a.Name, b.Name) })
}

// checkStateCall refuses what would give a wrong state.
func (w *walker) checkStateCall(call tree, name string) {
	f, found := stateFunctions[name]
	switch {
	case !found:
	case call["distinct"] == true: // a value would count again in each state that holds it
		w.refuse(call, f.Name+" cannot take DISTINCT").Hintf("uniqExactState(x) counts distinct values")
	case call.child("order_bys")["orders"] != nil || call["arg_orders"] != nil:
		w.refuse(call, f.Name+" cannot take ORDER BY").Hintf("a state does not depend on the order of its rows")
	case anywhere(call, true, draws): // a macro may compute its argument twice
		w.refuse(call, "the arguments of "+f.Name+" cannot depend on chance").Hintf("draw the value in an earlier node")
	}
}

func draws(n tree) bool { return drawing[strings.ToLower(n.text("function_name"))] }
