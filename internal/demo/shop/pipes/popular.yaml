# yaml-language-server: $schema=../.schemas/pipe.json
description: The products that are visited most
params:
  - {name: category, type: string, optional: true}
  - {name: since, type: date, default: 2025-12-01}
  - {name: top, type: int, default: 10}
nodes:
  - ranked:
      sql: |
        SELECT sku, product, category, sum(visits) AS visits, sum(purchases) AS purchases
        FROM daily_visits JOIN products USING (sku)
        WHERE day >= {{ since }}
        {% if category is defined %} AND category = {{ category }} {% endif %}
        GROUP BY ALL
        ORDER BY visits DESC, sku
        LIMIT {{ top }}
# GET /v1/pipes/popular_products.json?category=Toys&top=3
publish: popular_products
output: ranked
