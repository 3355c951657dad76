import {
  type Axis,
  across,
  bottomAxis,
  counts,
  foot,
  footLine,
  gutter,
  labelLine,
  leftAxis,
  upward,
  valueAxis,
  xTitle,
} from "./axes";
import { measureName } from "./describe";
import { type Box, type Drawing, type Item, type Layer, type Sheet, type Tip, within } from "./drawing";
import { header, type Key, margin } from "./header";
import { columnLabels, rowGutter, rowHeight, rowLabels, widestName } from "./labels";
import type { Name } from "./names";
import { extent } from "./numbers";
import { texts, widest } from "./text";

type Options = {
  names: Name[];
  /** What the axis must reach, beside zero. */
  values: (number | undefined)[];
  keys?: Key[];
  /** How many bars lie side by side in a band. */
  lanes?: number;
  /** Unset, rows are used for text that is too long to stand under columns. */
  prefer?: "rows" | "columns";
  /** The text at the end of each bar, which is shown if all of it fits. */
  notes?: (string | undefined)[];
  /** Stand in for the notes over columns that are too narrow for them. */
  shortNotes?: string[];
  /** Replaces the measure's name above the plot. */
  title?: string;
  /** Whether the axis has only whole numbers. Unset, it follows from the measure. */
  whole?: boolean;
  /** Lengths are then compared with each other, and not read from an axis. */
  bare?: boolean;
  /** Room for a second axis. */
  right?: number;
};

/** A plot with a band for each category, as columns or as rows. */
export type Bands = {
  box: Box;
  axis: Axis;
  lying: boolean;
  layers: Layer[];
  thickness: number;
  /** A point at a value, some pixels from the middle of a band. */
  point(category: number, value: number, aside?: number): { x: number; y: number };
  bar(category: number, from: number, to: number, thickness?: number, aside?: number): Item;
  /** Writes each note beyond the given value. */
  notes(ends: (number | undefined)[]): Layer;
  probe(tip: (category: number) => Tip): Drawing["probe"];
};

export function bands(sheet: Sheet, options: Options): Bands {
  const { names, values, keys, lanes = 1, prefer, notes = [], shortNotes = [], title, bare, right = margin + 4 } = options;
  const { chart, figure, theme, width, height } = sheet;
  const n = Math.max(1, names.length);
  const whole = options.whole ?? counts(chart.value);
  const [low, high] = extent([0, ...values]);
  const noteWidth = widest(
    notes.map((note) => note ?? ""),
    theme,
  );
  const under = bare ? margin : labelLine + footLine;

  const crowded = (figure.axis ?? "category") === "category" && widestName(names, sheet) + 6 > (width - 70) / n;
  const roomy = (height - 34 - under) / n >= Math.max(rowHeight, lanes * 5);
  const lying = roomy && (prefer ? prefer === "rows" : crowded);
  const measure = measureName(chart.value);
  const top = header(sheet, title ?? (bare ? `${measure} by ${chart.x}` : lying ? xTitle(sheet) : measure), keys);
  const y = top.bottom;

  /** Stretches the values, so that the notes at their ends stay inside. */
  const axisOf = (count: number, room: number): Axis => {
    const extra = (high - low) * Math.min(room, 0.4);
    const ends = [low < 0 && !bare ? low - extra : low, high > 0 ? high + extra : high] as const;
    return bare ? { low: ends[0], high: ends[1], ticks: [] } : valueAxis([...ends], count, whole, true);
  };
  let box: Box;
  let axis: Axis;
  let layers: Layer[];
  if (lying) {
    const x = rowGutter(names, sheet);
    box = { x, y, width: width - x - right - 8, height: Math.min(height - y - under, n * (96 + 8 * lanes)) };
    axis = axisOf(box.width / 110, noteWidth && (noteWidth + 10) / (box.width - 2 * noteWidth));
    layers = [...bottomAxis(axis, box, sheet, true), rowLabels(names, box, sheet)];
    if (!bare) layers.push(foot(measure, box, { ...sheet, height: y + box.height + under }));
  } else {
    const labels = columnLabels(names, width - 60 - right, sheet);
    const tall = Math.max(20, height - y - labels.depth - (bare ? 4 : footLine));
    axis = axisOf(tall / 40, noteWidth && low < 0 ? 14 / tall : 0);
    const x = Math.max(gutter(axis, theme), labels.overhang);
    box = { x, y: y + (noteWidth && 6), width: width - x - right, height: tall - (noteWidth && 6) };
    layers = [...leftAxis(axis, box, theme), labels.draw(box)];
    if (!bare) layers.push(foot(xTitle(sheet), box, sheet));
  }

  const step = (lying ? box.height : box.width) / n;
  const at = lying ? across(axis, box) : upward(axis, box);
  const thickness = Math.min(step * 0.76, lying ? 48 + 8 * lanes : 56 + 24 * lanes);
  const point: Bands["point"] = (category, value, aside = 0) => {
    const middle = (lying ? box.y : box.x) + (category + 0.5) * step + aside;
    return lying ? { x: at(value), y: middle } : { x: middle, y: at(value) };
  };
  return {
    box,
    axis,
    lying,
    thickness,
    point,
    layers: [...top.layers, ...layers],
    bar(category, from, to, wide = thickness, aside = 0) {
      const [a, b] = [point(category, from, aside - wide / 2), point(category, to, aside + wide / 2)];
      // A value too small for a pixel still differs from none.
      const size = (from: number, to: number): number => Math.max(Math.abs(to - from), Math.min(1, wide));
      return { x: Math.min(a.x, b.x), y: Math.min(a.y, b.y), width: size(a.x, b.x), height: size(a.y, b.y) };
    },
    notes(ends) {
      const fitting = lying || noteWidth + 4 <= step ? notes : widest(shortNotes, theme) + 2 <= step ? shortNotes : [];
      const items = fitting.map((text, i) => {
        const end = ends[i] ?? 0;
        const [{ x, y }, way] = [point(i, end), end < 0 ? -1 : 1];
        return lying
          ? { x: x + 5 * way, y, text, align: way < 0 ? "right" : "left" }
          : { x, y: y - 8 * way, text, align: "center" };
      });
      return texts(
        "notes",
        items.filter(({ text }) => text),
        theme,
        { fill: theme.quiet },
      );
    },
    probe: (tip) => (x, y) => {
      // Over a label too, since it may have been cut.
      const reach = lying ? { ...box, x: 0, width } : { ...box, height };
      if (!within(reach, x, y)) return undefined;
      const i = Math.floor((lying ? y - box.y : x - box.x) / step);
      return {
        ...tip(i),
        band: lying ? { ...box, y: box.y + i * step, height: step } : { ...box, x: box.x + i * step, width: step },
      };
    },
  };
}
