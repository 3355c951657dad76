package sqlast

import (
	"slices"
	"strings"
)

// combinable aggregates have a state in the engine, of which two combine to that of all their rows. A test tries each.
var combinable = set(`count count_star count_if countif sum fsum kahan_sum sumkahan avg mean favg min max product bool_and bool_or bit_and bit_or bit_xor
	stddev stddev_pop stddev_samp variance var_pop var_samp covar_pop covar_samp corr median quantile quantile_cont quantile_disc
	approx_count_distinct any_value arg_max arg_min argmax argmin max_by min_by`)

// total puts a call of an aggregate in the totals.
func (s *splitter) total(call tree) tree {
	name, call := strings.ToLower(call.text("function_name")), aliased(call, "")
	distinct, _ := call["distinct"].(bool)
	state, isState := FindStateFunction(name)
	switch {
	case call.child("order_bys")["orders"] != nil || call["export_state"] != nil || call["schema"] != nil:
		s.refuse("this form of " + name + " cannot be added to")
	case isState && state.Name == state.Merge:
		return s.add(renamed(call, state.MergeState), state.MergeState+"(%s)", state.Merge+"(%s)")
	case isState:
		return s.add(call, state.MergeState+"(%s)", "%s")
	case distinct && name == "count":
		// The engine's state would add the counts up, so the values themselves are kept.
		return s.add(renamed(call, "list"), "list_distinct(flatten(list(%s)))", "coalesce(list_count(%s), 0)")
	case distinct && !slices.Contains([]string{"min", "max"}, name):
		s.refuse(name + "(DISTINCT …) cannot be added to")
	case combinable[name]:
		call["export_state"], call["distinct"] = true, false
		return s.add(call, "combine_aggr(%s)", "finalize(%s)")
	default:
		s.refuse(name + " cannot be added to")
	}
	return call
}

func renamed(call tree, name string) tree {
	call["function_name"], call["qualified_name"] = name, tree{"path": []any{name}}
	return call
}
