# yaml-language-server: $schema=../.schemas/template.json
description: Trims the text, and keeps one row for each key
inputs: [raw]
params:
  - {name: key, type: list, items: column}
nodes:
  - trimmed:
      description: No stray spaces, and NULL for empty text
      clean: {trim: true, squeeze: true, blanks_to_null: true}
  - keyed:
      description: Rows that have a key
      drop_nulls: {columns: "{{ key }}"}
  - once:
      description: The first row for each key
      dedupe: {by: "{{ key }}"}
outputs: {rows: once, repeats: once.rejects}
