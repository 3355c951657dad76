description: The retail pipe, with no sql node
nodes:
  - lines:
      from: lineitem
      filter: l_shipdate >= DATE '1993-01-01'
  - priced:
      compute: {columns: {revenue: l_extendedprice * (1 - l_discount)}}
  - with_orders:
      join: {with: orders, match: {l_orderkey: o_orderkey}, fields: [o_custkey, o_orderdate]}
  - with_parts:
      join: {with: part, match: {l_partkey: p_partkey}, fields: [p_type, p_retailprice]}
  - categories:
      compute: {columns: {category: "split_part(p_type, ' ', 1)"}}
  - with_customers:
      join: {with: customer, match: {o_custkey: c_custkey}, fields: c_nationkey}
  - with_nations:
      join: {with: nation, match: {c_nationkey: n_nationkey}, fields: {nation_name: n_name}}
  - margins:
      compute: {columns: {margin: revenue - l_quantity * p_retailprice * 0.6}}
      tests:
        - not_null: margin
        - not_null: nation_name
        - {name: revenue_is_positive, fail_when: revenue <= 0}

  - months:
      compute: {columns: {month: year(o_orderdate) * 100 + month(o_orderdate)}}
  - monthly:
      aggregate:
        by: [nation_name, category, month]
        measures: {line_count: count(*), revenue: sum(revenue), margin: sum(margin)}
  - ranked:
      window: {by: [nation_name, month], order_by: [margin desc, category], columns: {place: row_number()}}
  - podium:
      filter: place <= 3
  - best:
      sort: [nation_name, month, place]
  - best_file:
      export: out/best.csv

  - modes:
      from: margins
      aggregate: {by: l_shipmode, measures: {line_count: count(*), margin: sum(margin)}}
  - by_mode:
      sort: l_shipmode
  - by_mode_file:
      export: out/by_mode.csv

  - customers:
      from: margins
      aggregate: {by: o_custkey, measures: {margin: sum(margin)}}
  - by_margin:
      sort: [margin desc, o_custkey]
  - top_customers:
      limit: 100
  - top_customers_file:
      export: out/top_customers.csv

  - returned:
      from: margins
      filter: l_returnflag = 'R'
  - return_totals:
      aggregate: {by: category, measures: {line_count: count(*), revenue: sum(revenue)}}
  - returns:
      sort: category
  - returns_file:
      export: out/returns.csv
