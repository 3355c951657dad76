import { scale } from "vega";
import type { ChartMeasure } from "../api/schema";
import { type Box, type Layer, layer, type Sheet } from "./drawing";
import { margin, titleStyle } from "./header";
import { extent, tickLabels } from "./numbers";
import { fitted, texts, widest, widthOf } from "./text";
import type { Theme } from "./theme";

export type Tick = { value: number; text: string };
export type Axis = { low: number; high: number; ticks: Tick[] };

export const counts = (measure?: ChartMeasure): boolean => ["count", "distinct"].includes(measure?.function ?? "count");

export function ticksOf(low: number, high: number, count: number, whole: boolean): Tick[] {
  const all: number[] = scale("linear")().domain([low, high]).ticks(count);
  const values = all.filter((value) => !whole || Number.isInteger(value));
  const labels = tickLabels(values);
  return values.map((value, i) => ({ value, text: labels[i] ?? "" }));
}

/** An axis with round ends. It reaches zero if lengths are compared, or if zero is near anyway. */
export function valueAxis(values: (number | undefined)[], count: number, whole: boolean, fromZero: boolean): Axis {
  let [low, high] = extent(values);
  const near = Math.min(Math.abs(low), Math.abs(high)) < (high - low) / 2;
  // Values that differ only by rounding would be stretched into a zigzag.
  const flat = high - low <= Math.abs(high) * 1e-12;
  if (fromZero || near || flat) [low, high] = [Math.min(low, 0), Math.max(high, 0)];
  if (low === high) high = 1;
  const most = Math.max(4, Math.min(8, Math.round(count)));
  [low, high] = scale("linear")().domain([low, high]).nice(most).domain();
  return { low, high, ticks: ticksOf(low, high, most, whole) };
}

export const across =
  ({ low, high }: Axis, { x, width }: Box) =>
  (value: number): number =>
    x + (high === low ? 0.5 : (value - low) / (high - low)) * width;

export const upward =
  ({ low, high }: Axis, { y, height }: Box) =>
  (value: number): number =>
    y + height - ((value - low) / (high - low)) * height;

/** The room that an upright axis takes beside a plot. */
export const gutter = ({ ticks }: Axis, theme: Theme): number =>
  margin +
  8 +
  Math.ceil(
    widest(
      ticks.map(({ text }) => text),
      theme,
    ),
  );

const crisp = (pixel: number): number => Math.round(pixel) - 0.5;

export function leftAxis(axis: Axis, box: Box, theme: Theme): Layer[] {
  const at = upward(axis, box);
  const rules = axis.ticks.map(({ value }) => ({ y: crisp(at(value)), stroke: value === 0 ? theme.edge : theme.line }));
  const labels = axis.ticks.map(({ value, text }) => ({ y: at(value), text }));
  return [
    layer("rule", "grid", rules, { x: box.x, x2: box.x + box.width }),
    texts("y-labels", labels, theme, { x: box.x - 8, align: "right", fill: theme.quiet }),
  ];
}

/** Labels stay on the sheet, and one that would touch its neighbour is dropped. */
export function bottomAxis(axis: Axis, box: Box, { theme, width }: Sheet, grid: boolean): Layer[] {
  const [at, bottom] = [across(axis, box), box.y + box.height];
  const rules = axis.ticks.map(({ value }) => ({ x: crisp(at(value)), stroke: grid && value !== 0 ? theme.line : theme.edge }));
  let taken = -Infinity;
  const labels = axis.ticks.map(({ value, text }) => {
    const half = widthOf(text, theme) / 2;
    const x = Math.max(half + 2, Math.min(width - half - 2, at(value)));
    if (x - half < taken + 6) return false;
    taken = x + half;
    return { x, text };
  });
  return [
    layer("rule", "grid", rules, grid ? { y: box.y, y2: bottom } : { y: bottom, y2: bottom + 4 }),
    texts("x-labels", labels, theme, { y: bottom + 13, align: "center", fill: theme.quiet }),
  ];
}

/** The room that a line of labels takes under a plot, and the title under that. */
export const [labelLine, footLine] = [20, 20];

export const foot = (title: string, box: Box, { theme, height }: Sheet): Layer =>
  texts("foot", [{ x: box.x + box.width / 2, y: height - 11, text: fitted(title, box.width, theme, titleStyle) }], theme, {
    ...titleStyle,
    align: "center",
    fill: theme.quiet,
  });

export const xTitle = ({ chart, figure }: Sheet): string =>
  figure.period && figure.period !== chart.x ? `${chart.x} by ${figure.period}` : (chart.x ?? "");
