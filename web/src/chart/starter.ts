import type { Chart, TabularColumn } from "../api/schema";
import { columnNamed, isDate } from "./columns";
import type { Aggregate } from "./kinds";
import { withKind } from "./settings";

const operations: Record<Aggregate, string> = {
  count: "valid",
  sum: "sum",
  average: "mean",
  minimum: "min",
  maximum: "max",
  median: "median",
  distinct: "distinct",
};

/** Vega-Lite reads dots, brackets and quotes in a field's name as a path. */
const field = (name: string): string => name.replace(/[.[\]\\'"]/g, "\\$&");

/** A small spec to write on from, with the columns of a chart. */
export function starterSpec(chart: Chart, columns: TabularColumn[]): unknown {
  const { x, series, value: { function: aggregate = "count", column } = {} } = withKind(chart, "bars", columns);
  const dated = isDate(columnNamed(columns, x)?.type);
  return {
    mark: { type: dated ? "line" : "bar", tooltip: true },
    encoding: {
      ...(x && { x: { field: field(x), type: dated ? "temporal" : "nominal" } }),
      y: { ...(column ? { field: field(column), aggregate: operations[aggregate] } : { aggregate }), type: "quantitative" },
      ...(series && { color: { field: field(series), type: "nominal" } }),
    },
  };
}
