description: Rain by place, from made-up readings saved the way a European spreadsheet saves them
nodes:
  - measured:
      sql: SELECT * FROM readings WHERE rain_mm IS NOT NULL
      tests:
        - unique: [station, day]
        - references: {column: station, to: stations}
        - {name: plausible, fail_when: rain_mm NOT BETWEEN 0 AND 500}
  - by_place:
      sql: |
        SELECT place, round(sum(rain_mm), 1) AS rain_mm, count_if(rain_mm >= {{ var.wet }}) AS wet_days
        FROM measured JOIN stations USING (station)
        GROUP BY place
        ORDER BY rain_mm DESC
  - report:
      export: {file: out/rainfall.csv}
