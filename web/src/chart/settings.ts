import type { Chart, ChartMeasure, TabularColumn } from "../api/schema";
import { isNumeric } from "../ui/format";
import { columnNamed, isDate, measuresOf, type Role, withRoles } from "./columns";
import { type Aggregate, isAdditive, type Kind, shapes, takesAnyType } from "./kinds";

const inTime: Role[] = ["date", "period"];
const inGroups: Role[] = ["category", "text"];
const lastResort: Role[] = ["identifier", "level", "amount", "other"];

/** What makes a good X for a kind, best first. */
function rolesOfX(kind: Kind): Role[] {
  if (kind === "kpi") return inTime;
  if (kind === "bullet") return inGroups;
  if (kind === "scatter") return ["text", "category", "identifier", ...inTime, ...lastResort];
  const flows = ["lines", "area", "bars_line", "heatmap"].includes(kind);
  return [...(flows ? [...inTime, ...inGroups] : [...inGroups, ...inTime]), ...lastResort];
}

function fits({ function: aggregate = "count", column }: ChartMeasure, columns: TabularColumn[]): boolean {
  const found = columnNamed(columns, column);
  return found ? takesAnyType(aggregate) || isNumeric(found.type) : !column && aggregate === "count";
}

/** Reports whether the columns have all that a chart's settings name. */
export const suits = ({ x, series, value = {}, second = {} }: Chart, columns: TabularColumn[]): boolean =>
  [x, series].every((name) => !name || columnNamed(columns, name)) && fits(value, columns) && fits(second, columns);

const present = (chart: Chart): Chart => Object.fromEntries(Object.entries(chart).filter(([, value]) => value !== undefined));

/** Gives a chart another X. Dates are grouped by a period, and nothing else is. */
export function withX(chart: Chart, x: string | undefined, columns: TabularColumn[]): Chart {
  const period = isDate(columnNamed(columns, x)?.type) ? (x === chart.x ? chart.period : (chart.period ?? "auto")) : undefined;
  // Choosing the series as X swaps the two.
  const series = x !== undefined && x === chart.series ? chart.x : chart.series;
  return present({ ...chart, x, period, series, top: x === undefined ? undefined : chart.top });
}

/** Gives a chart another kind. It keeps the settings that fit, drops the others, and fills those that the kind needs. */
export function withKind(chart: Chart, kind: Kind, columns: TabularColumn[]): Chart {
  const shape = shapes[kind];
  const known = (name?: string): string | undefined => columnNamed(columns, name) && name;
  const best = (roles: Role[], taken?: string): string | undefined =>
    withRoles(columns, ...roles).find(({ name }) => name !== taken)?.name;
  // The change from one region to the next is no trend.
  const suits = kind !== "kpi" || columnNamed(withRoles(columns, ...inTime), chart.x);
  const x = shape.x && ((suits ? known(chart.x) : undefined) ?? best(rolesOfX(kind)));
  const kept = chart.series === x ? undefined : known(chart.series);
  const series = shape.series && (kept ?? (shape.series.optional ? undefined : best([...inGroups, ...inTime, ...lastResort], x)));

  const usable = (measure?: ChartMeasure): boolean =>
    Boolean(measure && fits(measure, columns) && (!shape.additive || isAdditive(measure.function)));
  const offers = measuresOf(columns);
  // A chart that has a kind and no value counts rows.
  const value = [chart.value ?? (chart.kind && { function: "count" as const }), ...offers].find(usable);
  const others = offers.filter(({ column }) => column !== value?.column);
  const second = shape.second ? [chart.second?.function && chart.second, ...others, ...offers].find(usable) : undefined;

  const { min, max, target } = chart;
  const period = x === chart.x ? chart.period : "auto";
  const top = shape.top && chart.top;
  return withX({ kind, x, period, series, value, second, top, ...(shape.scale && { min, max, target }) }, x, columns);
}

/** The settings that a switch dropped. Switching back brings them along. */
export function dropped(before: Chart, after: Chart): Chart {
  const { kind: _, ...lost } = Object.fromEntries(Object.entries(before).filter(([setting]) => !(setting in after)));
  return lost;
}

/** Gives a measure another function, and a column that suits it. */
export function withAggregate({ column }: ChartMeasure, aggregate: Aggregate, columns: TabularColumn[]): ChartMeasure {
  if (aggregate === "count") return { function: aggregate };
  const offers = aggregate === "distinct" ? withRoles(columns, "identifier").map(({ name }) => name) : [];
  const names = [column, ...offers, ...measuresOf(columns).map((offer) => offer.column), ...columns.map(({ name }) => name)];
  return { function: aggregate, column: names.find((name) => name && fits({ function: aggregate, column: name }, columns)) };
}
