# yaml-language-server: $schema=../.schemas/pipe.json
description: When each category sells, as a share of its year
nodes:
  - by_month:
      description: Both years together
      sql: |
        SELECT month(month) AS number, monthname(month) AS month, category, sum(revenue) AS revenue
        FROM monthly_margin
        GROUP BY ALL
  - shares:
      description: Each month's percentage of the category's revenue
      window:
        by: [category]
        columns:
          share: round(100 * revenue / sum(revenue), 1)
  - calendar:
      description: A column for each category
      pivot:
        by: [number, month]
        column: category
        values: [Garden, Home, Kitchen, Outdoor, Stationery, Toys]
        measures: {share: max(share)}
  - workbook:
      export: {file: "out/{{ var.stage }}/seasons.xlsx", sheet: Seasons}
