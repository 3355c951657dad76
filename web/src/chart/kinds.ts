import type { Chart, ChartMeasure } from "../api/schema";

export type Kind = NonNullable<Chart["kind"]>;
export type Aggregate = NonNullable<ChartMeasure["function"]>;

/** The settings that a kind uses, each under its label. The server refuses any other. */
export type Shape = {
  name: string;
  x?: { label: string; optional?: true };
  series?: { label: string; optional?: true };
  value: string;
  second?: string;
  /** How many categories it keeps, unless it is told. */
  top?: number;
  /** Its parts must add up to its total. */
  additive?: true;
  /** It has a minimum, a maximum and a target. */
  scale?: true;
};

const x = { label: "X" };
const series = { label: "Series", optional: true } as const;

export const shapes: Record<Kind, Shape> = {
  bars: { name: "Bars", x, series, value: "Value", top: 20 },
  lines: { name: "Lines", x, series, value: "Value" },
  area: { name: "Area", x, series, value: "Value" },
  pie: { name: "Pie", x: { label: "Slices" }, value: "Value" },
  treemap: { name: "Treemap", x: { label: "Tiles" }, series, value: "Value", top: 20 },
  scatter: { name: "Scatter", x: { label: "Points" }, series, value: "Vertical", second: "Horizontal" },
  bars_line: { name: "Bars and line", x, value: "Bars", second: "Line", top: 20 },
  waterfall: { name: "Waterfall", x, value: "Value", top: 20, additive: true },
  funnel: { name: "Funnel", x: { label: "Stages" }, value: "Value", top: 20 },
  heatmap: { name: "Heatmap", x, series: { label: "Y" }, value: "Colour", top: 50 },
  kpi: { name: "KPI", x: { label: "Trend", optional: true }, value: "Value" },
  gauge: { name: "Gauge", value: "Value", scale: true },
  bullet: { name: "Bullet", x: { label: "X", optional: true }, value: "Value", second: "Target", top: 20 },
};

export const aggregates: Record<Aggregate, string> = {
  count: "Count",
  sum: "Sum",
  average: "Average",
  minimum: "Minimum",
  maximum: "Maximum",
  median: "Median",
  distinct: "Distinct count",
};

export const isAdditive = (aggregate: Aggregate = "count"): boolean => aggregate === "count" || aggregate === "sum";
export const takesAnyType = (aggregate: Aggregate = "count"): boolean => aggregate === "count" || aggregate === "distinct";

const sorted = (_key: string, value: unknown): unknown =>
  value && typeof value === "object" && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

export const isSameChart = (a?: Chart, b?: Chart): boolean => JSON.stringify(a, sorted) === JSON.stringify(b, sorted);
