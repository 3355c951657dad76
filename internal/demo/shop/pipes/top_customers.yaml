# yaml-language-server: $schema=../.schemas/pipe.json
description: The customers in one region who order most often
# Try: penstock show top_customers --param region=West --param top=3
params:
  - {name: region, type: string, default: North}
  - {name: top, type: int, default: 20}
nodes:
  - local:
      description: A param is bound as a value, so it needs no quotes
      from: paid_orders
      filter: region = {{ region }}
  - per_customer:
      aggregate:
        by: [customer_id, customer, segment, region]
        measures: {orders: count(*), last_order: max(ordered_on)}
  - ranked:
      description: The customer's number settles a tie
      sort: [orders desc, customer_id]
  - best:
      limit: "{{ top }}"
  - list:
      export: {file: "out/{{ var.stage }}/top_customers.json"}
