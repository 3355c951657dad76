description: What each order and each customer is worth, with twenty tests
nodes:
  - people:
      sql: SELECT id AS person, first_name || ' ' || last_name AS name FROM raw_customers
      tests: [unique: person, not_null: person]
  - purchases:
      sql: SELECT id AS purchase, user_id AS person, order_date AS day, status FROM raw_orders
      tests:
        - unique: purchase
        - not_null: purchase
        - accepted_values: {column: status, values: [placed, shipped, completed, return_pending, returned]}
  - receipts:
      sql: SELECT id AS receipt, order_id AS purchase, payment_method AS method, amount / 100 AS paid FROM raw_payments
      tests:
        - unique: receipt
        - not_null: receipt
        - accepted_values: {column: method, values: [credit_card, coupon, bank_transfer, gift_card]}
  - valued:
      sql: |
        SELECT purchase, person, day, status, sum(paid) AS paid,
               sum(if(method = 'credit_card', paid, 0)) AS by_card,
               sum(if(method = 'bank_transfer', paid, 0)) AS by_transfer,
               sum(if(method = 'coupon', paid, 0)) AS by_coupon,
               sum(if(method = 'gift_card', paid, 0)) AS by_gift
        FROM purchases LEFT JOIN receipts USING (purchase)
        GROUP BY ALL
      tests:
        - unique: purchase
        - not_null: purchase
        - not_null: person
        - references: {column: person, to: people}
        - accepted_values: {column: status, values: [placed, shipped, completed, return_pending, returned]}
        - not_null: paid
        - not_null: by_card
        - not_null: by_transfer
        - not_null: by_coupon
        - not_null: by_gift
  - valued_file:
      export: {file: out/orders.csv}
  - lifetimes:
      sql: |
        SELECT person, name, min(day) AS first_day, max(day) AS last_day, count(purchase) AS purchases, sum(paid) AS paid
        FROM people LEFT JOIN valued USING (person)
        GROUP BY ALL
      tests: [unique: person, not_null: person]
  - lifetimes_file:
      export: {file: out/customers.csv}
