import type { View } from "vega";
import { type Drawing, type Sheet, specOf } from "./drawing";
import { kinds } from "./kinds";
import { run } from "./view";

export type Rendered = { view: View; probe?: Drawing["probe"]; warnings: string[] };

/** Past this many marks, a canvas is painted sooner than SVG. */
export const mostInSvg = 1000;

/** Draws into a container, or into nothing. */
export async function render(sheet: Sheet, container?: HTMLElement): Promise<Rendered> {
  const kind = sheet.chart.kind && kinds[sheet.chart.kind];
  if (!kind) throw new Error("This kind of chart cannot be drawn.");
  const { layers, probe, height = sheet.height } = await kind(sheet);
  const renderer = layers.reduce((marks, { items }) => marks + items.length, 0) > mostInSvg ? "canvas" : "svg";
  return { view: await run(specOf(layers, { ...sheet, height }), container && { container, renderer }), probe, warnings: [] };
}
