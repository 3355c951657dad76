import { afterEach, expect, test, vi } from "vitest";
import type { ChartFigure } from "../api/schema";
import { valueAxis } from "./axes";
import { periodName, timeOf, timeTicks } from "./dates";
import { describe as titleOf } from "./describe";
import { readable } from "./headline";
import { gaugeRange } from "./kinds/gauge";
import { categoryNames, namesOf } from "./names";
import { brief, exact, tickLabels } from "./numbers";
import { stack } from "./series";

afterEach(() => vi.unstubAllEnvs());

test("an exact number keeps every digit", () => {
  expect(["-1234567.123456789012", "170141183460469231731", "999", "1e+21", "nan", undefined].map(exact)).toEqual([
    "-1,234,567.123456789012",
    "170,141,183,460,469,231,731",
    "999",
    "1e+21",
    "nan",
    "NULL",
  ]);
});

test("a rounded number is short, and a headline says that it is rounded", () => {
  expect([12_000, -1_234_567, 999_999, 0.012345, 2025, 3e-7, 2e18].map(brief)).toEqual([
    "12k",
    "-1.23M",
    "1M",
    "0.0123",
    "2025",
    "3e-7",
    "2e18",
  ]);
  expect(["1234567.89", "1234567.8900000001", "0.3333333333333333"].map(readable)).toEqual([
    "1,234,567.89",
    "≈1,234,567.89",
    "≈0.33333",
  ]);
});

test("ticks are compact, and never rounded", () => {
  expect(tickLabels([0, 500_000, 1_250_000])).toEqual(["0", "500k", "1.25M"]);
  expect(tickLabels([2020, 2025])).toEqual(["2020", "2025"]);
  expect(tickLabels([1_000_000, 1_000_001])).toEqual(["1,000,000", "1,000,001"]);
  expect(valueAxis([0.3, 0.1 + 0.2], 4, false, false).low).toBe(0);
  expect(valueAxis([1, 2], 8, true, true).ticks.map(({ text }) => text)).toEqual(["0", "1", "2"]);
});

test.each(["UTC", "America/Los_Angeles", "Pacific/Kiritimati"])("dates read the same in %s", (zone) => {
  vi.stubEnv("TZ", zone);
  const name = (period?: string): string => periodName(timeOf("2025-01-01") ?? 0, period);
  expect(["day", "month", "quarter", "year"].map(name)).toEqual(["1 Jan 2025", "Jan 2025", "Q1 2025", "2025"]);
  const ticks = (from: string, to: string, period?: string): string[] =>
    timeTicks(timeOf(from) ?? 0, timeOf(to) ?? 0, 10, period).map(({ text }) => text);
  expect(ticks("2024-10-01", "2025-04-01", "quarter")).toEqual(["Q4 2024", "Q1 2025", "Q2 2025"]);
  expect(ticks("2025-03-03", "2025-03-17", "week")).toEqual(["3 Mar 2025", "10 Mar 2025", "17 Mar 2025"]);
  expect(ticks("2025-03-08 22:30:00+01", "2025-03-09 02:00:00")).toContain("02:00");
  const figure = { axis: "date", period: "month", categories: [{ text: "2025-03-01" }, { text: "infinity" }] } as ChartFigure;
  expect(categoryNames(figure)).toEqual([{ text: "Mar 2025" }, { text: "infinity" }]);
});

test("labels that would read alike stay apart", () => {
  const names = namesOf([
    {},
    { text: "NULL" },
    { text: "" },
    { other: true },
    { text: "Other" },
    { text: "a" },
    { text: "a " },
    { text: "a\n" },
  ]);
  expect(names.map(({ text }) => text)).toEqual(["NULL", "“NULL”", "empty", "Other", "“Other”", "a", "“a·”", "a↵"]);
  expect(names.filter(({ standIn }) => standIn)).toHaveLength(3);
});

test("negatives stack below zero", () => {
  expect(stack([[2], [-1], [undefined], [3], [-4]]).flat()).toEqual([
    [0, 2],
    [0, -1],
    [2, 2],
    [2, 5],
    [-1, -5],
  ]);
});

test("a gauge keeps the ends that are set, and finds the others", () => {
  expect(gaugeRange({}, 83)).toEqual([0, 100]);
  expect(gaugeRange({ target: 170 }, 83)).toEqual([0, 200]);
  expect(gaugeRange({}, -420)).toEqual([-500, 0]);
  expect(gaugeRange({ min: 5, max: 10 }, 83)).toEqual([5, 10]);
  for (const ends of [{}, { min: 0 }, { max: 0 }, { min: 50 }, { max: -50 }])
    for (const value of [undefined, -3, 0, 3]) {
      const [low, high] = gaugeRange(ends, value);
      expect(low).toBeLessThan(high);
    }
});

test("a chart is titled by its measures and groups", () => {
  const value = { function: "sum", column: "margin" } as const;
  expect(titleOf({ kind: "lines", x: "month", series: "category", value })).toBe("Sum of margin by month and category");
  expect(titleOf({ kind: "bullet", x: "sold", period: "year", second: value })).toBe(
    "Count of rows against sum of margin by year of sold",
  );
});
