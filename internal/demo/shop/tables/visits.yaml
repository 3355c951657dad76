# yaml-language-server: $schema=../.schemas/table.json
description: Visits to the shop's product pages, which the site posts as events
# While the server runs, POST rows to /v1/events/visits. The table's page has a curl line to try.
columns:
  visited_at: TIMESTAMP
  sku: VARCHAR
  came_from: VARCHAR
  bought: BOOLEAN
