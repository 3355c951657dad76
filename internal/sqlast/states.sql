-- The State and Merge functions. A state is a STRUCT of its finished value and one field that names its kind.
-- Users store states for good, so neither their layout nor uniq's hash may ever change.
--
-- A macro comes after those that it calls. It can take OVER only if its own body has exactly one aggregate,
-- and `list_transform([x], lambda it: …)[1]` is how a body uses x several times and computes it once.

-- Looking a message up as a key is the one way to fail while binding, before any row is read.
-- The idle cast puts that off until x has a type, which it has not while a macro is being made.
CREATE MACRO penstock_require(x, fits, message) AS
  struct_extract({fit: cast_to_type(x, x)}, CASE WHEN fits THEN 'fit' ELSE 'penstock: ' || message || ', not ' || typeof(x) END);

CREATE MACRO penstock_state(s, field, kind) AS
  penstock_require(s, contains(typeof(s), ', ' || field || ' ') AND suffix(typeof(s), ')'),
    kind || 'Merge and ' || kind || 'MergeState need a state made by ' || kind || 'State');

CREATE MACRO penstock_value(s, field, kind) AS struct_extract(penstock_state(s, field, kind), 'value');
CREATE MACRO penstock_part(s, field, kind) AS struct_extract(penstock_state(s, field, kind), field);

CREATE MACRO countState() AS {value: count(*), count_state: true}, (x) AS {value: count(x), count_state: true};
CREATE MACRO countMerge(s) AS coalesce(sum(penstock_value(s, 'count_state', 'count')), 0)::BIGINT;
CREATE MACRO countMergeState(s) AS {value: coalesce(sum(penstock_value(s, 'count_state', 'count')), 0)::BIGINT, count_state: true};

CREATE MACRO sumState(x) AS {value: sum(x), sum_state: true};
CREATE MACRO sumMerge(s) AS sum(penstock_value(s, 'sum_state', 'sum'));
CREATE MACRO sumMergeState(s) AS {value: sum(penstock_value(s, 'sum_state', 'sum')), sum_state: true};

CREATE MACRO minState(x) AS {value: min(x), min_state: true};
CREATE MACRO minMerge(s) AS min(penstock_value(s, 'min_state', 'min'));
CREATE MACRO minMergeState(s) AS {value: min(penstock_value(s, 'min_state', 'min')), min_state: true};

CREATE MACRO maxState(x) AS {value: max(x), max_state: true};
CREATE MACRO maxMerge(s) AS max(penstock_value(s, 'max_state', 'max'));
CREATE MACRO maxMergeState(s) AS {value: max(penstock_value(s, 'max_state', 'max')), max_state: true};

-- A DECIMAL is its digits, over ten to the power of its scale.
CREATE MACRO penstock_digits(x) AS replace(x::VARCHAR, '.', '')::HUGEINT;
CREATE MACRO penstock_scale(x) AS regexp_extract(typeof(x), ',(\d+)\)$', 1);
CREATE MACRO penstock_decimal(digits, model) AS
  cast_to_type(regexp_replace(if(digits < 0, '-', '') || lpad(abs(digits)::VARCHAR, 39, '0'), '\d{' || penstock_scale(model) || '}$', '.\0'), model);

CREATE MACRO penstock_number(x) AS
  penstock_require(x, regexp_full_match(typeof(x), '\w*INT|U?INTEGER|BIGNUM|FLOAT|DOUBLE|DECIMAL\(\d+,\d+\)'), 'avgState needs a number, such as epoch(x) for a time');

-- Dividing a DECIMAL's digits rounds once, as avg does: the average of 0.1, 0.2 and 0.3 is 0.2.
CREATE MACRO penstock_avg(total, n) AS {
  value: CASE WHEN prefix(typeof(total), 'DECIMAL') THEN penstock_digits(total)::DOUBLE / (n::DOUBLE * ('1e' || penstock_scale(total))::DOUBLE)
    ELSE total::DOUBLE / n::DOUBLE END,
  avg_state: {sum: total, count: coalesce(n, 0)::BIGINT}};
CREATE MACRO penstock_avg_part(s, part) AS struct_extract(penstock_part(s, 'avg_state', 'avg'), part);

CREATE MACRO avgState(x) AS penstock_avg(sum(penstock_number(x)), count(x));
CREATE MACRO avgMergeState(s) AS penstock_avg(sum(penstock_avg_part(s, 'sum')), sum(penstock_avg_part(s, 'count')));
CREATE MACRO avgMerge(s) AS avgMergeState(s).value;

-- Values that SQL takes for equal get one spelling.
CREATE MACRO penstock_canonical(x) AS CASE
  WHEN typeof(x) = 'INTERVAL' THEN cast_to_type(normalized_interval(TRY_CAST(x AS INTERVAL)), x)
  WHEN typeof(x) IN ('FLOAT', 'DOUBLE') THEN cast_to_type(if(isnan(TRY_CAST(x AS DOUBLE)), 'nan'::DOUBLE, TRY_CAST(x AS DOUBLE) + 0.0), x)
  ELSE x END;

CREATE MACRO penstock_uniq_exact(members) AS
  list_transform([list_sort(coalesce(members, []))], lambda it: {value: len(it), uniq_exact_state: it})[1];

CREATE MACRO uniqExactState(x) AS penstock_uniq_exact(list(DISTINCT penstock_canonical(x)) FILTER (x IS NOT NULL));
CREATE MACRO uniqExactMergeState(s) AS penstock_uniq_exact(list_distinct(flatten(list(penstock_part(s, 'uniq_exact_state', 'uniqExact')))));
CREATE MACRO uniqExactMerge(s) AS list_unique(coalesce(flatten(list(penstock_part(s, 'uniq_exact_state', 'uniqExact'))), []))::BIGINT;

-- The engine's own hash may change with its version, and the text of an instant does with the time zone.
CREATE MACRO penstock_hash(x) AS md5_number_lower(CASE
  WHEN typeof(x) = 'TIMESTAMP WITH TIME ZONE' THEN timezone('UTC', TRY_CAST(x AS TIMESTAMPTZ))::VARCHAR
  ELSE penstock_canonical(x)::VARCHAR END);

-- The sketch is the 4096 least hashes. The more values there are, the smaller the last of those.
CREATE MACRO penstock_uniq(hashes) AS
  list_transform([list_sort(coalesce(hashes, []))[:4096]], lambda it: {
    value: CASE WHEN len(it) < 4096 THEN len(it) ELSE greatest(4096, 4095 * pow(2, 64) / it[4096])::BIGINT END,
    uniq_state: it})[1];

CREATE MACRO uniqState(x) AS penstock_uniq(list(DISTINCT penstock_hash(x)) FILTER (x IS NOT NULL));
CREATE MACRO uniqMergeState(s) AS penstock_uniq(list_distinct(flatten(list(penstock_part(s, 'uniq_state', 'uniq')))));
CREATE MACRO uniqMerge(s) AS penstock_uniq(list_distinct(flatten(list(penstock_part(s, 'uniq_state', 'uniq'))))).value;

-- quantile_cont takes only a constant level, and a state brings its own. So its arithmetic is here, type by type.
CREATE MACRO penstock_mix(low, high, share) AS low::DOUBLE * (1 - share) + high::DOUBLE * share;
CREATE MACRO penstock_mix_times(low, high, share) AS round(penstock_mix(epoch_us(low), epoch_us(high), share))::BIGINT;
CREATE MACRO penstock_mix_digits(low, high, share, width) AS CASE
  WHEN width > 18 OR abs(low) > pow(2, 53) THEN low + trunc((high - low)::DOUBLE * share)::HUGEINT
  ELSE trunc(low::DOUBLE + (high - low)::DOUBLE * share)::HUGEINT END;
CREATE MACRO penstock_between(low, high, share) AS CASE
  WHEN low IS NOT DISTINCT FROM high THEN low
  WHEN typeof(low) IN ('FLOAT', 'DOUBLE') THEN cast_to_type(penstock_mix(TRY_CAST(low AS DOUBLE), TRY_CAST(high AS DOUBLE), share), low)
  WHEN prefix(typeof(low), 'DECIMAL') THEN penstock_decimal(
    penstock_mix_digits(penstock_digits(low), penstock_digits(high), share, regexp_extract(typeof(low), '\d+')::INTEGER), low)
  WHEN low::VARCHAR = '-infinity' THEN low
  WHEN high::VARCHAR = 'infinity' THEN high
  WHEN typeof(low) = 'TIMESTAMP' THEN cast_to_type(make_timestamp(penstock_mix_times(TRY_CAST(low AS TIMESTAMP), TRY_CAST(high AS TIMESTAMP), share)), low)
  WHEN typeof(low) = 'TIME' THEN cast_to_type(TIME '00:00' + to_microseconds(penstock_mix_times(TRY_CAST(low AS TIME), TRY_CAST(high AS TIME), share)), low)
  ELSE cast_to_type(make_timestamptz(penstock_mix_times(TRY_CAST(low AS TIMESTAMPTZ), TRY_CAST(high AS TIMESTAMPTZ), share)), low) END;

CREATE MACRO penstock_ranked(x) AS penstock_require(x,
  regexp_full_match(typeof(x), '\w*INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL\(\d+,\d+\)|DATE|TIME|TIMESTAMP(_\w+| WITH TIME ZONE)?'),
  'quantileState needs a number, a date or a time');
CREATE MACRO penstock_level(q) AS CASE WHEN q::DOUBLE BETWEEN 0 AND 1 THEN q::DOUBLE ELSE error('the level of a quantile must be from 0 to 1') END;

-- The median of one value is that value, in the type that quantile_cont gives.
CREATE MACRO penstock_quantile(members, q) AS list_transform(list_transform(
  list_transform([{q: q, sorted: list_sort(coalesce(members, []))}], lambda given: struct_insert(given, place := (len(given.sorted) - 1) * given.q)),
  lambda placed: struct_insert(placed, share := placed.place - floor(placed.place),
    low := list_aggregate([placed.sorted[floor(placed.place)::BIGINT + 1]], 'quantile_cont', 0.5),
    high := list_aggregate([placed.sorted[ceil(placed.place)::BIGINT + 1]], 'quantile_cont', 0.5))),
  lambda it: {value: penstock_between(it.low, it.high, it.share), quantile_state: {level: it.q, values: it.sorted}})[1];

CREATE MACRO penstock_quantiles(parts, q) AS list_transform([{parts: parts, q: q}], lambda merged: penstock_quantile(
  flatten(list_transform(merged.parts, lambda part: part.values)),
  coalesce(merged.q, list_transform([list_distinct(list_transform(merged.parts, lambda part: part.level))], lambda levels:
    CASE WHEN len(levels) > 1 THEN error('these states have different levels, so give one, as in quantileMerge(s, 0.9)') ELSE levels[1] END)[1])))[1];

CREATE MACRO quantileState(x) AS penstock_quantile(list(penstock_ranked(x)) FILTER (x IS NOT NULL), 0.5::DOUBLE),
  (x, q) AS penstock_quantile(list(penstock_ranked(x)) FILTER (x IS NOT NULL), penstock_level(q));
CREATE MACRO quantileMergeState(s) AS penstock_quantiles(list(penstock_part(s, 'quantile_state', 'quantile')), NULL::DOUBLE),
  (s, q) AS penstock_quantiles(list(penstock_part(s, 'quantile_state', 'quantile')), penstock_level(q));
CREATE MACRO quantileMerge(s) AS penstock_quantiles(list(penstock_part(s, 'quantile_state', 'quantile')), NULL::DOUBLE).value,
  (s, q) AS penstock_quantiles(list(penstock_part(s, 'quantile_state', 'quantile')), penstock_level(q)).value;

-- A tie goes to the greatest value for argMax and to the least for argMin, whichever row came first.
CREATE MACRO penstock_pair(x, rank) AS CASE WHEN x IS NOT NULL AND rank IS NOT NULL THEN {rank: rank, x: x} END;
CREATE MACRO penstock_pair_of(s, field, kind) AS penstock_pair(penstock_value(s, field, kind), penstock_part(s, field, kind));

CREATE MACRO penstock_arg_max(best) AS list_transform([best], lambda it: {value: it.x, arg_max_state: it.rank})[1];
CREATE MACRO argMaxState(x, rank) AS penstock_arg_max(max(penstock_pair(x, rank)));
CREATE MACRO argMaxMergeState(s) AS penstock_arg_max(max(penstock_pair_of(s, 'arg_max_state', 'argMax')));
CREATE MACRO argMaxMerge(s) AS struct_extract(max(penstock_pair_of(s, 'arg_max_state', 'argMax')), 'x');

CREATE MACRO penstock_arg_min(best) AS list_transform([best], lambda it: {value: it.x, arg_min_state: it.rank})[1];
CREATE MACRO argMinState(x, rank) AS penstock_arg_min(min(penstock_pair(x, rank)));
CREATE MACRO argMinMergeState(s) AS penstock_arg_min(min(penstock_pair_of(s, 'arg_min_state', 'argMin')));
CREATE MACRO argMinMerge(s) AS struct_extract(min(penstock_pair_of(s, 'arg_min_state', 'argMin')), 'x');
