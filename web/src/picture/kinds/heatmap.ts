import { interpolateColors } from "vega";
import { describe as chartTitle } from "../describe";
import { type Drawing, type Layer, layer, type Sheet, within } from "../drawing";
import { corner, header, margin } from "../header";
import { columnLabels, rowGutter, rowHeight, rowLabels } from "../labels";
import { categoryNames } from "../names";
import { brief, exact, extent } from "../numbers";
import { seriesOf, titleOf } from "../series";
import { inkOn, texts, widest, widthOf } from "../text";
import type { Theme } from "../theme";

type Shade = (value: number) => string;

/** With both signs, each has its own hue and the same scale, so equal strength means equal size. */
function shadeOf(low: number, high: number, theme: Theme): Shade {
  const [above, below] = [interpolateColors(theme.above, "lab"), interpolateColors(theme.below, "lab")];
  if (low === high) return () => (low < 0 ? below : above)(0.5);
  if (low >= 0) return (value) => above((value - low) / (high - low));
  if (high <= 0) return (value) => below((high - value) / (high - low));
  const most = Math.max(-low, high);
  return (value) => (value === 0 ? theme.hover : value < 0 ? below(-value / most) : above(value / most));
}

const [swatches, swatchWidth] = [24, 4];
const slash = (x: number, y: number, size: number): string => `M${x - size},${y + size}l${2 * size},${-2 * size}`;

/** The scale at the top right, laid out from right to left. */
function legend(
  low: number,
  high: number,
  shade: Shade,
  missing: boolean,
  { width, theme }: Sheet,
): { layers: Layer[]; left: number } {
  const [least, most] = [brief(low), brief(high)];
  const end = width - corner - widthOf(most, theme) - 6;
  const start = end - swatches * swatchWidth;
  const left = start - widthOf(least, theme) - 6;
  const mark = left - widthOf("no value", theme) - 26;
  const steps = Array.from({ length: swatches }, (_, i) => ({
    x: start + i * swatchWidth,
    fill: shade(low + ((high - low) * i) / (swatches - 1)),
  }));
  const labels = [{ x: left, text: least }, { x: end + 6, text: most }, missing && { x: mark + 8, text: "no value" }];
  return {
    left: missing ? mark : left,
    layers: [
      layer("rect", "keys", steps, { y: 11, width: swatchWidth + 0.5, height: 10 }),
      layer("path", "keys", [missing && { path: slash(mark, 16, 3), stroke: theme.quiet }]),
      texts("key-names", labels, theme, { y: 16 }),
    ],
  };
}

export function heatmap(sheet: Sheet): Drawing {
  const { chart, figure, theme, width, height } = sheet;
  const [columns, rows] = [categoryNames(figure), seriesOf(sheet)];
  const values = rows.flatMap((row) => row.values);
  const [low, high] = extent(values);
  const shade = shadeOf(low, high, theme);
  const scale = legend(low, high, shade, values.includes(undefined), sheet);
  const top = header({ ...sheet, width: scale.left + corner - margin }, chartTitle(chart));

  // Column labels go on top, where they are seen before a long list of rows is scrolled.
  const rowNames = rows.map(({ name }) => name);
  const labels = columnLabels(columns, width - rowGutter(rowNames, sheet) - margin - 4, sheet);
  const [x, y] = [Math.max(rowGutter(rowNames, sheet), labels.overhang), top.bottom + labels.depth - 6];
  const tall = Math.max(rowHeight - 2, Math.min(112, (height - y - 8) / rows.length));
  const box = { x, y, width: width - x - margin - 4, height: tall * rows.length };
  const wide = box.width / columns.length;
  const cellAt = (i: number) => ({
    x: x + (i % columns.length) * wide,
    y: y + Math.floor(i / columns.length) * tall,
    width: wide,
    height: tall,
  });
  const middle = (i: number) => ({ x: cellAt(i).x + wide / 2, y: cellAt(i).y + tall / 2 });

  const gap = wide > 6 ? 1 : 0;
  const cells = values.map(
    (value, i) => value !== undefined && { ...cellAt(i), width: wide - gap, height: tall - 1, fill: shade(value) },
  );
  const blanks = values
    .map((value, i) => (value === undefined ? slash(middle(i).x, middle(i).y, Math.min(3, wide / 3)) : ""))
    .join("");
  const written = tall >= 16 && wide >= 24 ? values.map((value) => (value === undefined ? "" : brief(value))) : [];
  const notes = widest(written, theme) + 8 <= wide ? written : [];
  return {
    height: Math.max(height, Math.floor(y + box.height + 8)),
    layers: [
      ...top.layers,
      ...scale.layers,
      labels.draw(box, "top"),
      rowLabels(rowNames, box, sheet),
      layer("rect", "cells", cells),
      layer("path", "blanks", [blanks !== "" && { path: blanks, stroke: theme.quiet }]),
      texts(
        "notes",
        notes.map((text, i) => cells[i] && { ...middle(i), text, fill: inkOn(cells[i].fill) }),
        theme,
        { align: "center" },
      ),
    ],
    probe(pointX, pointY) {
      const [column, r] = [Math.floor((pointX - x) / wide), Math.floor((pointY - y) / tall)];
      const row = rows[r];
      if (!row || !within(box, pointX, pointY)) return undefined;
      const value = row.points[column] ? exact(row.points[column].value) : "no rows";
      return {
        title: titleOf(sheet, columns[column]),
        rows: [{ name: row.name, value }],
        ring: cellAt(r * columns.length + column),
      };
    },
  };
}
