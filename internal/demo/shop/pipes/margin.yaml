# yaml-language-server: $schema=../.schemas/pipe.json
description: What each category earns, month by month
nodes:
  - lines:
      description: Each order line once, without stray spaces
      from: order_lines
      use: {template: tidy, params: {key: [order_id, line]}}
  - counted:
      description: Quantities as numbers. "two" and "3x" are turned away.
      cast: {columns: {quantity: INTEGER}, on_error: reject}
  - unreadable:
      description: The lines to correct, each with its reason
      from: counted.rejects
      export: {file: "out/{{ var.stage }}/unreadable_lines.csv"}
  - sold:
      description: Lines of paid orders
      from: counted
      join: {with: paid_orders, match: order_id, fields: [ordered_on]}
      tests:
        - references: {column: sku, to: products}
  - priced:
      description: Adds the category, the cost and the price
      join: {with: products, match: sku}
  - earned:
      description: Revenue after the discount, and what is left after the cost
      compute:
        columns:
          month: date_trunc('month', ordered_on)::DATE
          revenue: (quantity * price * (100 - discount_pct) / 100)::DECIMAL(12, 2)
          margin: (revenue - quantity * cost)::DECIMAL(12, 2)
      tests:
        # The deepest discounts of Black Friday and January set this off. A warning is reported, and stops nothing.
        - {name: sold_at_a_loss, fail_when: margin < 0, severity: warning}
  - monthly:
      description: One row for each category and month
      aggregate:
        by: [month, category]
        measures: {orders: count(DISTINCT order_id), units: sum(quantity), revenue: sum(revenue), margin: sum(margin)}
  - scored:
      description: Compares each month with the target
      sql: |
        SELECT
          *,
          round(100 * margin / revenue, 1) AS margin_pct,
          margin_pct >= {{ var.target_pct }} AS on_target
        FROM monthly
        ORDER BY month, category
      tests:
        - unique: [month, category]
  - report:
      description: Replaced all at once, and only after the tests above have passed
      export: {file: "out/{{ var.stage }}/margin.csv"}
# Other pipes and the Viewer read this as monthly_margin.
publish: monthly_margin
# `penstock test` runs the nodes on these rows instead of the files.
unit_tests:
  - name: discounts_come_out_of_the_margin
    given:
      order_lines:
        - {order_id: 1, line: 1, sku: KIT-101, quantity: "2", discount_pct: 25}
        - {order_id: 1, line: 1, sku: KIT-101, quantity: "2", discount_pct: 25} # sent twice
        - {order_id: 1, line: 2, sku: KIT-101, quantity: two, discount_pct: 0} # unreadable
        - {order_id: 2, line: 1, sku: KIT-101, quantity: "5", discount_pct: 0} # not paid
      paid_orders:
        - {order_id: 1, ordered_on: 2025-03-14}
      products:
        - {sku: KIT-101, category: Kitchen, cost: 6.00, price: 10.00}
    expect:
      - {month: 2025-03-01, category: Kitchen, orders: 1, units: 2, revenue: 15, margin: 3, margin_pct: 20, on_target: false}
