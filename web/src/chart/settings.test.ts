import { expect, test } from "vitest";
import type { Chart } from "../api/schema";
import { isSameChart, type Kind, shapes } from "./kinds";
import { dropped, suits, withAggregate, withKind, withX } from "./settings";
import { starterSpec } from "./starter";

const columns = [
  { name: "order_id", type: "BIGINT" },
  { name: "day", type: "DATE" },
  { name: "region", type: "VARCHAR" },
  { name: "cost", type: "DOUBLE" },
  { name: "revenue", type: "DOUBLE" },
];
const sum = (column: string) => ({ function: "sum" as const, column });
const bars: Chart = { kind: "bars", x: "day", period: "week", series: "region", value: sum("revenue"), top: 7 };
const kinds = Object.keys(shapes) as Kind[];

test("every switch leaves what the kind needs, and nothing that it does not use", () => {
  for (const from of kinds) {
    for (const to of kinds) {
      const chart = withKind({ ...withKind(bars, from, columns), min: 1 }, to, columns);
      const { x, series, second, top, scale } = shapes[to];
      const uses = { kind: true, value: true, x, period: chart.x === "day", series, second, top: top && chart.x, min: scale };
      const needs = { value: true, x: x && !x.optional, series: series && !series.optional, second };
      const those = (flags: object): string[] => Object.entries(flags).flatMap(([name, flag]) => (flag ? name : []));
      expect(those(uses), `${from} to ${to}`).toEqual(expect.arrayContaining(Object.keys(chart)));
      expect(Object.keys(chart), `${from} to ${to}`).toEqual(expect.arrayContaining(those(needs)));
      expect(suits(chart, columns) && (!chart.x || chart.x !== chart.series), `${from} to ${to}`).toBe(true);
    }
  }
});

test("switching back brings along what was dropped", () => {
  const gauge = withKind(bars, "gauge", columns);
  expect(gauge).toStrictEqual({ kind: "gauge", value: sum("revenue") });
  expect(withKind({ ...dropped(bars, gauge), ...gauge }, "bars", columns)).toStrictEqual(bars);
});

test("a waterfall takes no average, and a second measure differs from the first", () => {
  expect(withKind({ ...bars, value: { function: "average", column: "cost" } }, "waterfall", columns).value).toEqual(
    sum("revenue"),
  );
  expect(withKind(bars, "bars_line", columns).second).toEqual(sum("cost"));
});

test("a trend runs over time, and a count of rows stays one", () => {
  const kpi = { kind: "kpi", x: "day", period: "auto", value: { function: "count" } };
  expect(withKind({ kind: "bars", x: "region" }, "kpi", columns)).toStrictEqual(kpi);
});

test("a column that is gone is replaced", () => {
  const stale: Chart = { kind: "bars", x: "area", value: sum("takings") };
  expect(suits(stale, columns)).toBe(false);
  expect(withKind(stale, "pie", columns)).toStrictEqual({ kind: "pie", x: "region", value: sum("revenue") });
});

test("only dates have a period, and taking the series as X swaps them", () => {
  const swapped = withX(bars, "region", columns);
  expect(swapped).toStrictEqual({ kind: "bars", x: "region", series: "day", value: sum("revenue"), top: 7 });
  expect(withX(swapped, "day", columns).period).toBe("auto");
});

test("a function gets a column that it can take", () => {
  expect(withAggregate({ function: "distinct", column: "region" }, "sum", columns)).toEqual(sum("revenue"));
  expect(withAggregate({}, "distinct", columns).column).toBe("order_id");
  expect(withAggregate(sum("cost"), "median", columns).column).toBe("cost");
});

test("the order of settings makes no difference", () => {
  expect(isSameChart({ x: "a", kind: "pie", top: undefined }, { kind: "pie", x: "a" })).toBe(true);
  expect(isSameChart({ spec: { layer: [1, 2] } }, { spec: { layer: [2, 1] } })).toBe(false);
});

test("a starter spec escapes what Vega-Lite would read as a path", () => {
  expect(starterSpec({}, [{ name: "a.b[0]", type: "VARCHAR" }])).toMatchObject({ encoding: { x: { field: "a\\.b\\[0\\]" } } });
});
