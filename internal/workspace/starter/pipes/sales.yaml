# yaml-language-server: $schema=../.schemas/pipe.json
description: Revenue from paid orders, by region
nodes:
  - paid:
      description: Each file in data/ is a table, and so is each node above
      sql: SELECT * FROM orders WHERE status = 'paid' AND amount >= {{ var.floor }}
      tests:
        - unique: order_id
        - references: {column: store_id, to: stores}
  - located:
      sql: SELECT paid.*, region FROM paid JOIN stores USING (store_id)
  - by_region:
      sql: |
        SELECT region, count(*) AS orders, sum(amount) AS revenue
        FROM located
        GROUP BY region
        ORDER BY revenue DESC
  - report:
      export: {file: out/revenue.csv}
share: revenue
