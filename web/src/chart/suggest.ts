import type { Chart, TabularColumn } from "../api/schema";
import { measuresOf, withRoles } from "./columns";
import { withKind } from "./settings";

/** A first chart, from the names and types of the columns alone. */
export function suggest(columns: TabularColumn[]): Chart {
  if (withRoles(columns, "date", "period").length > 0) return withKind({}, "lines", columns);
  if (withRoles(columns, "category", "text").length > 0) return withKind({}, "bars", columns);
  const [first, second] = measuresOf(columns).flatMap(({ column }) => column ?? []);
  const [identifier] = withRoles(columns, "identifier");
  if (first && second) {
    // With nothing to group by, each value of the horizontal axis is a group, and its average is that value.
    const average = (column: string): Chart["value"] => ({ function: "average", column });
    return withKind(identifier ? {} : { x: second, value: average(first), second: average(second) }, "scatter", columns);
  }
  return withKind({}, first && identifier ? "bars" : "kpi", columns);
}
