package sqlast

import (
	"maps"
	"slices"
	"strings"
)

// These lists are fixed here because asking the engine takes as long as a small run. A test
// compares them with duckdb_functions().

// volatile functions may give another value each time.
var volatile = set(byChance + ` now today transaction_timestamp current_date
	get_current_time get_current_timestamp current_localtime current_localtimestamp ago`)

// byChance lists those of them that do so for each row, rather than for each query.
const byChance = `random uuid uuidv4 uuidv7 gen_random_uuid`

var drawing = set(byChance)

// clockWords parse as columns, and mean the time unless a column has that name.
var clockWords = set(`current_date current_time current_timestamp localtime localtimestamp`)

// orderDependent aggregates and window functions pick among ties, or approximate.
var orderDependent = set(`any_value arbitrary first last list array_agg string_agg listagg group_concat mode lttb
	arg_max arg_max_null arg_max_nulls_last arg_min arg_min_null arg_min_nulls_last argmax argmin max_by min_by
	approx_quantile approx_top_k reservoir_quantile json_group_array json_group_object json_group_structure
	variant_group_array variant_group_object row_number ntile lag lead first_value last_value nth_value fill`)

// aggregateFunctions make one value of many rows.
var aggregateFunctions = set(`any_value approx_count_distinct approx_quantile approx_top_k arbitrary arg_max arg_max_null
	arg_max_nulls_last arg_min arg_min_null arg_min_nulls_last argmax argmin array_agg avg bit_and bit_or bit_xor
	bitstring_agg bool_and bool_or combine_aggr corr count count_if count_star countif covar_pop covar_samp
	decimal_average entropy favg first fsum group_concat histogram histogram_exact kahan_sum kurtosis kurtosis_pop last
	list listagg lttb mad max max_by mean median min min_by mode product quantile quantile_cont quantile_disc regr_avgx
	regr_avgy regr_count regr_intercept regr_r2 regr_slope regr_sxx regr_sxy regr_syy reservoir_quantile sem skewness
	stddev stddev_pop stddev_samp string_agg sum sum_no_overflow sumkahan var_pop var_samp variance geomean
	geometric_mean weighted_avg wavg json_group_array json_group_object json_group_structure variant_group_array
	variant_group_object ` + strings.Join(slices.Collect(maps.Keys(stateFunctions)), " "))

// windowFunctions need OVER, and mean nothing without an order.
var windowFunctions = set(`cume_dist dense_rank fill first_value lag last_value lead nth_value ntile percent_rank rank
	rank_dense row_number`)

// unnesting functions make several rows of one.
var unnesting = set(`unnest unlist generate_subscripts regexp_split_to_table`)

// totalOnText functions are costly, never fail on a value, and give NULL for a NULL first argument.
var totalOnText = set(`split_part regexp_extract regexp_replace regexp_matches upper lower trim ltrim rtrim replace
	translate substring substr left right reverse strip_accents md5 sha256`)

// forbidden functions read or change the engine's state, or bind SQL that has not been checked.
var forbidden = set(`current_setting getvariable getenv setseed nextval currval setval write_log json_serialize_plan
	current_query current_query_id current_connection_id current_transaction_id txid_current stats vector_type
	format_type pg_get_viewdef pg_get_constraintdef get_block_size pg_postmaster_start_time pg_conf_load_time`)

// generators are the table functions that read nothing but their arguments.
var generators = set(`range generate_series unnest repeat repeat_row json_each json_tree pg_timezone_names test_all_types`)

func set(words string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		members[word] = true
	}
	return members
}
