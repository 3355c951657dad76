import type { Chart, ChartMeasure } from "../api/schema";

const functions = {
  count: "Count of",
  sum: "Sum of",
  average: "Average of",
  minimum: "Minimum of",
  maximum: "Maximum of",
  median: "Median of",
  distinct: "Distinct count of",
};

export const measureName = (measure?: ChartMeasure): string =>
  `${functions[measure?.function ?? "count"]} ${measure?.column || "rows"}`;

/** A short title, such as "Sum of margin by month and category". */
export function describe({ kind, x, period, series, value, second }: Chart): string {
  if (!kind) return "Vega-Lite chart";
  const joint = kind === "bars_line" ? "and" : "against";
  const other = second?.function ? ` ${joint} ${measureName(second).replace(/^./, (letter) => letter.toLowerCase())}` : "";
  const groups = [x && period && period !== "auto" && period !== x ? `${period} of ${x}` : x, series].filter(Boolean);
  return measureName(value) + other + (groups.length > 0 ? ` by ${groups.join(" and ")}` : "");
}
