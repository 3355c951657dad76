import { type Layer, layer, type Sheet } from "./drawing";
import type { Name } from "./names";
import { sum } from "./numbers";
import { fitted, named, texts, widthOf } from "./text";

export type Key = { name: Name; colour: string; shape?: string; hollow?: boolean };

export const margin = 12;
/** The menu's button lies over this much of the top right corner. */
export const corner = 40;
export const dash = "M-1.4,-0.3H1.4V0.3H-1.4Z";
const [lineHeight, swatch, gap] = [17, 14, 14];

export const titleStyle = { fontWeight: 500 };

/** The line above a plot: a title at the left, and a legend that wraps where it must. */
export function header({ width, theme }: Sheet, title: string, keys: Key[] = []): { layers: Layer[]; bottom: number } {
  const right = width - corner;
  const text = fitted(title, right - margin, theme, titleStyle);
  const longest = Math.min(keys.length > 2 ? 180 : 300, right - margin - swatch);
  const entries = keys.map((key) => {
    const label = named(key.name, longest, theme);
    return { ...key, label, width: swatch + widthOf(String(label.text), theme) + gap };
  });
  const needed = sum(entries.map((entry) => entry.width)) - gap;
  const beside = !text || margin + widthOf(text, theme, titleStyle) + 2 * gap + needed <= right;
  let [x, y] = beside ? [Math.max(margin, right - needed), 16] : [margin, 16 + lineHeight];
  const placed = entries.map((entry) => {
    if (x > margin && x + entry.width - gap > right + 1) [x, y] = [margin, y + lineHeight];
    x += entry.width;
    return { ...entry, x: x - entry.width, y };
  });
  return {
    bottom: (placed.at(-1)?.y ?? 16) + 18,
    layers: [
      texts("heading", [{ x: margin, y: 16, text }], theme, { ...titleStyle, fill: theme.quiet }),
      layer(
        "symbol",
        "keys",
        placed.map(({ x, y, colour, shape = "square", hollow }) => ({
          x: x + 5,
          y,
          fill: colour,
          shape,
          size: 80,
          ...(hollow && { stroke: colour, strokeWidth: 1, fillOpacity: 0.2 }),
        })),
      ),
      texts(
        "key-names",
        placed.map(({ x, y, label }) => ({ x: x + swatch, y, ...label })),
        theme,
      ),
    ],
  };
}
