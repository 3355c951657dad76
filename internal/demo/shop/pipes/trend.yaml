# yaml-language-server: $schema=../.schemas/pipe.json
description: Paid orders for each day, with the weekly rhythm smoothed out
nodes:
  - daily:
      from: paid_orders
      aggregate:
        by: [ordered_on]
        measures: {orders: count(*), by_app: count(*) FILTER (channel = 'app')}
  - smoothed:
      description: The average of the last seven days
      window:
        order_by: [ordered_on]
        moving: 7
        columns:
          week_average: round(avg(orders), 1)
  - in_order:
      sort: [ordered_on]
  - history:
      export: {file: "out/{{ var.stage }}/daily_orders.parquet"}
