// Words such as month and name are left out: they are far more often columns.
export const keywords =
  `select from where group by having qualify order limit offset as on using join left right full inner outer cross
  semi anti asof lateral union intersect except all distinct with recursive case when then else end and or not in is like ilike
  between exists over partition rows range unbounded preceding following current filter window asc desc nulls exclude replace
  pivot unpivot cast try_cast interval true false null`.split(/\s+/);

// The rest of the words that the engine takes for no column or table unless they are quoted.
const reserved = new Set([
  ...keywords,
  ...`analyse analyze any array asymmetric at authorization binary both check collate collation column concurrently constraint create
  default deferrable describe do fetch foreign freeze glob initially into isnull lambda leading natural notnull only overlaps
  pivot_longer pivot_wider placing positional primary references returning show similar some summarize symmetric table tablesample
  to trailing unique unpack variadic verbose`.split(/\s+/),
]);

export const quoted = (name: string): string =>
  /^[\p{L}_][\p{L}\d_]*$/u.test(name) && !reserved.has(name.toLowerCase()) ? name : `"${name.replaceAll('"', '""')}"`;
