import { expect, test } from "vitest";
import type { Chart } from "../api/schema";
import { roleOf } from "./columns";
import { suggest } from "./suggest";

const columns = (types: Record<string, string>) => Object.entries(types).map(([name, type]) => ({ name, type }));
const count = { function: "count" } as const;
const of = (aggregate: "sum" | "average", column: string) => ({ function: aggregate, column });

test.each<[string, Record<string, string>, Chart]>([
  [
    "a date gives lines of the headline amount",
    { order_id: "BIGINT", region: "VARCHAR", day: "DATE", quantity: "INTEGER", revenue: "DECIMAL(18,2)" },
    { kind: "lines", x: "day", period: "auto", value: of("sum", "revenue") },
  ],
  ["a year is an axis", { year: "BIGINT", cost: "DOUBLE" }, { kind: "lines", x: "year", value: of("sum", "cost") }],
  [
    "a category goes before other text, and a percentage is averaged",
    { name: "VARCHAR", country: "VARCHAR", margin_pct: "DOUBLE" },
    { kind: "bars", x: "country", value: of("average", "margin_pct") },
  ],
  [
    "identifiers are not measured",
    { id: "BIGINT", zipCode: "BIGINT", name: "VARCHAR" },
    { kind: "bars", x: "name", value: count },
  ],
  ["an identifier with a number", { id: "BIGINT", kilos: "DOUBLE" }, { kind: "bars", x: "id", value: of("sum", "kilos") }],
  [
    "two numbers are set against each other",
    { height: "DOUBLE", width: "DOUBLE" },
    { kind: "scatter", x: "width", value: of("average", "height"), second: of("average", "width") },
  ],
  ["one number", { total: "HUGEINT" }, { kind: "kpi", value: of("sum", "total") }],
  ["one time", { at: "TIMESTAMP WITH TIME ZONE" }, { kind: "lines", x: "at", period: "auto", value: count }],
  ["only lists", { days: "DATE[]", sizes: "INTEGER[]" }, { kind: "kpi", value: count }],
  ["no columns", {}, { kind: "kpi", value: count }],
])("%s", (_, types, chart) => expect(suggest(columns(types))).toStrictEqual(chart));

test.each([
  ["l_orderkey", "identifier"],
  ["CustomerID", "identifier"],
  ["paid", "amount"],
  ["days", "amount"],
  ["Growth %", "level"],
  ["sales_per_day", "level"],
  ["year_month", "period"],
])("a number named %s is taken for: %s", (name, role) => expect(roleOf({ name, type: "BIGINT" })).toBe(role));
