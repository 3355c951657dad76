import { type Sheet, specOf } from "./drawing";
import { kinds } from "./kinds";
import type { Pointed } from "./Tooltip";
import { type Rendered, rendererFor, run } from "./view";

/** Draws into a container, or into nothing. Only a hand-written spec fetches Vega-Lite. */
export async function render(sheet: Sheet, container?: HTMLElement, point?: (at?: Pointed) => void): Promise<Rendered> {
  if (!sheet.chart.kind) return (await import("./written/written")).renderWritten(sheet, container, point);
  const { layers, probe, height = sheet.height } = await kinds[sheet.chart.kind](sheet);
  const renderer = rendererFor(layers.reduce((marks, { items }) => marks + items.length, 0));
  return { view: await run(specOf(layers, { ...sheet, height }), container && { container, renderer }), probe, warnings: [] };
}
