import type { Chart, ChartFigure } from "../api/schema";
import { grouped } from "../ui/format";
import { describe as titleOf } from "./describe";
import { categoryNames, inFull, namesOf } from "./names";
import { exact, signed } from "./numbers";

const kindNames = {
  bars: "Bar chart",
  lines: "Line chart",
  area: "Area chart",
  pie: "Pie chart",
  treemap: "Treemap",
  scatter: "Scatter plot",
  bars_line: "Bar and line chart",
  waterfall: "Waterfall chart",
  funnel: "Funnel chart",
  heatmap: "Heatmap",
  kpi: "KPI",
  gauge: "Gauge",
  bullet: "Bullet chart",
};
const mostRead = 20;

/** What a screen reader says in place of the picture. */
export function summary(chart: Chart, figure: ChartFigure): string {
  if (!chart.kind) {
    const { description } = (chart.spec ?? {}) as { description?: unknown };
    return typeof description === "string" ? description : titleOf(chart);
  }
  const [categories, series] = [categoryNames(figure), namesOf(figure.series)];
  const values = figure.points.slice(0, mostRead).map((point) => {
    const category = categories[point.category];
    const where = [category && inFull(category, figure).text, series[point.series]?.text].filter(Boolean).join(", ");
    return `${where && `${where}: `}${exact(point.value)}${chart.second?.function ? ` and ${exact(point.second)}` : ""}`;
  });
  if (figure.points.length > mostRead) values.push(`and ${grouped(figure.points.length - mostRead)} more`);
  const total = figure.total !== undefined && `Over all rows: ${exact(figure.total)}`;
  const target = chart.target !== undefined && `Target: ${exact(String(chart.target))}`;
  const { change } = figure;
  const moved =
    change && `From ${categories[change.from]?.text} to ${categories[change.to]?.text}: ${signed(exact(change.difference))}`;
  return `${[`${kindNames[chart.kind]}: ${titleOf(chart)}`, total, target, moved, values.join("; ")].filter(Boolean).join(". ")}.`;
}
