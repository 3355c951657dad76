# yaml-language-server: $schema=../.schemas/pipe.json
description: Paid orders, each once and with its customer. The other pipes start from these.
nodes:
  - tidied:
      description: The order system sends some orders twice
      from: orders
      use: {template: tidy, params: {key: [order_id]}}
  - lowered:
      description: PAID, Paid and paid are one status
      clean: {columns: [channel, status], case: lower}
      tests:
        - accepted_values: {column: status, values: [paid, refunded, cancelled]}
  - known:
      description: Adds the customer, and turns away orders that have none
      lookup: {with: customers, match: customer_id, unmatched: reject}
  # The rows that a node turns away are not lost: they are its rejects.
  - strangers:
      description: Orders from unknown customers, for someone to look into
      from: known.rejects
      export: {file: "out/{{ var.stage }}/unknown_customers.csv"}
  - paid:
      description: Refunded and cancelled orders earn nothing
      from: known
      filter: status = 'paid'
      tests:
        - unique: order_id
# Any pipe can now read FROM paid_orders.
share: paid_orders
