import { expect, test } from "vitest";
import type { Chart, ChartFigure, ChartLabel } from "../api/schema";
import type { Sheet } from "./drawing";
import { framed } from "./image";
import { type Kind, kinds } from "./kinds";
import { render } from "./render";
import { themeOf } from "./theme";

const theme = themeOf("light", "sans-serif", () => "#808080");
const hostile = `</text><script>alert("&")</script>\0'}]`;

function figureOf(labels: (string | ChartLabel)[], values: (string | undefined)[], more?: Partial<ChartFigure>): ChartFigure {
  const categories = labels.map((label) => (typeof label === "string" ? { text: label } : label));
  const points = values.map((value, category) => ({ category, series: 0, value, second: String(category + 1) }));
  return { axis: "category", categories, series: [], points, total: "42", rows: 9, left_out: [], ...more };
}

function sheetOf(kind: Kind, figure: ChartFigure, more?: Chart): Sheet {
  const chart: Chart = { kind, x: hostile, value: { function: "sum", column: hostile }, ...more };
  return { chart, figure, theme, width: 1100, height: 230 };
}

const svgOf = async (sheet: Sheet): Promise<string> => (await render(sheet)).view.toSVG();

/** The elements of the layers with a name. */
const marks = (svg: string, name: string): string[] =>
  [...svg.matchAll(new RegExp(`<g class="mark-\\w+ role-${name}"[^>]*>(.*?)</g>`, "g"))].flatMap(
    ([, inner]) => inner?.match(/<(path|text|line)\b[^>]*>[^<]*/g) ?? [],
  );

/** The layer that shows each kind's data, and its size for some categories. */
const expected: Record<Kind, [string, (categories: number) => number]> = {
  bars: ["bars", (n) => n],
  lines: ["dots", (n) => n],
  area: ["areas", () => 1],
  pie: ["slices", (n) => n],
  treemap: ["tiles", (n) => n],
  scatter: ["dots", (n) => n],
  bars_line: ["dots", (n) => n],
  waterfall: ["bars", (n) => n + 1],
  funnel: ["bars", (n) => n],
  heatmap: ["cells", (n) => n],
  kpi: ["dots", (n) => n],
  gauge: ["reading", () => 1],
  bullet: ["targets", (n) => n],
};
const figures = {
  ordinary: figureOf(["a", "b", "c"], ["30", "20", "10"]),
  negative: figureOf(["a", "b", "c"], ["30", "-20", "0"], { total: "-42" }),
  "NULL labels": figureOf(["", "NULL", { other: true }, {}], ["4", "3", "2", "1"]),
  "one point": figureOf(["2025-03-01"], ["0.5"], { axis: "date", period: "month" }),
  "hostile text": figureOf([hostile, "__proto__", "datum.x"], ["3", "2", "1"]),
};
const positiveOnly = ["pie", "treemap", "funnel"];
const cases = (Object.keys(kinds) as Kind[]).flatMap((kind) =>
  Object.entries(figures).flatMap(([name, figure]) =>
    name === "negative" && positiveOnly.includes(kind) ? [] : [{ kind, name, figure }],
  ),
);

test.each(cases)("$kind draws $name", async ({ kind, figure }) => {
  const [name, count] = expected[kind];
  for (const size of [{}, { height: 750 }, { width: 240, height: 100 }]) {
    const svg = await svgOf({ ...sheetOf(kind, figure), ...size });
    expect(marks(svg, name)).toHaveLength(count(figure.categories.length));
    expect(svg).not.toMatch(/NaN|Infinity|undefined|<script|\0/);
  }
});

test.each(Object.keys(kinds) as Kind[])("%s tells every digit somewhere under the pointer", async (kind) => {
  const digits = "12345678901234567.891";
  const { probe } = await render(sheetOf(kind, figureOf(["a"], [digits], { total: digits })));
  const told = new Set<string | undefined>();
  for (let x = 0; x < 1100; x += 20) for (let y = 0; y < 230; y += 20) told.add(probe?.(x, y)?.rows[0]?.value.replace("+", ""));
  expect(told).toEqual(new Set([undefined, "12,345,678,901,234,567.891"]));
});

test("bars are as long as their values, on either side of zero", async () => {
  const { layers } = await kinds.bars(sheetOf("bars", figures.negative));
  const [up, down] = layers.find(({ name }) => name === "bars")?.items ?? [];
  expect(Number(up?.height) / Number(down?.height)).toBeCloseTo(1.5);
  expect(Number(up?.y) + Number(up?.height)).toBeCloseTo(Number(down?.y));
});

test("NULL is set apart from the text NULL", async () => {
  const labels = marks(await svgOf(sheetOf("bars", figures["NULL labels"])), "x-labels");
  expect(labels.map((label) => [label.split(">")[1], label.includes("italic")])).toEqual([
    ["empty", true],
    ["“NULL”", false],
    ["Other", true],
    ["NULL", true],
  ]);
});

test("a line breaks at a missing value and at a missing period", async () => {
  const months = ["01", "02", "03", "04", "05", "08", "09"].map((month) => `2025-${month}-01`);
  const svg = await svgOf(
    sheetOf("lines", figureOf(months, ["5", "6", undefined, "7", "8", "9", "5"], { axis: "date", period: "month" })),
  );
  expect(marks(svg, "lines")[0]?.match(/M/g)).toHaveLength(3);
  expect(marks(svg, "dots")).toHaveLength(6);
});

test("a heatmap marks the cells that have no value", async () => {
  const svg = await svgOf(sheetOf("heatmap", figureOf(["a", "b"], ["1", "0"], { series: [{ text: "r" }, { text: "s" }] })));
  expect(marks(svg, "cells")).toHaveLength(2);
  expect(marks(svg, "blanks")[0]?.match(/M/g)).toHaveLength(2);
});

test("a KPI names both periods, and a gauge says that its value is out of range", async () => {
  const change = { from: 0, to: 1, difference: "-1500", share: -0.25 };
  const kpi = await svgOf(
    sheetOf("kpi", figureOf(["2025-01-01", "2025-04-01"], ["6000", "4500"], { axis: "date", period: "quarter", change })),
  );
  expect(marks(kpi, "change").map((line) => line.split(">")[1])).toEqual(["▼ Down 1,500 (-25%)", "Q2 2025 against Q1 2025"]);
  expect(await svgOf(sheetOf("gauge", figureOf([], []), { max: 10 }))).toMatch(/>42<.*above the maximum of 10/);
});

test("a downloaded image has a solid page, its title and all of its caption, as text", async () => {
  const caption = "word ".repeat(100);
  const { svg, height } = framed(await svgOf(sheetOf("bars", figures.ordinary)), hostile, [caption], theme);
  expect(svg).toContain(`<rect width="1100" height="${height}" fill="${theme.page}"/>`);
  expect(svg).toContain("&#60;script&#62;");
  expect(svg).not.toMatch(/<script|\0/);
  expect(svg.match(/word/g)).toHaveLength(100);
  expect(svg.match(/>word/g)?.length).toBeGreaterThan(1);
});
