# yaml-language-server: $schema=../.schemas/pipe.json
description: Visits for each day and product, kept up to date as events arrive
nodes:
  - counted:
      description: Only new visits are read, and added to these counts
      sql: |
        SELECT visited_at::DATE AS day, sku, count(*) AS visits, count(*) FILTER (bought) AS purchases
        FROM visits
        GROUP BY day, sku
to: daily_visits
output: counted
