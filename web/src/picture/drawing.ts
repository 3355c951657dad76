import type { Mark, Spec } from "vega";
import type { Chart, ChartFigure } from "../api/schema";
import type { Name } from "./names";
import type { Theme } from "./theme";

export type Size = { width: number; height: number };
export type Box = Size & { x: number; y: number };

/** What a kind is drawn from. */
export type Sheet = Size & { chart: Chart; figure: ChartFigure; theme: Theme };

/** The properties of one Vega mark, in pixels. */
export type Item = Record<string, string | number | boolean | number[] | undefined>;
export type Layer = { type: "rect" | "rule" | "text" | "symbol" | "path" | "arc"; name: string; items: Item[] };

export type TipRow = { name: Name; value: string; colour?: string };
export type Tip = { title?: Name; rows: TipRow[] };
/** A tooltip, with the band or the points that it is about. */
export type Hover = Tip & { band?: Box; ring?: Box; dots?: { x: number; y: number; colour: string }[] };

export type Drawing = {
  layers: Layer[];
  probe(x: number, y: number): Hover | undefined;
  /** More than the sheet's, where rows need room to be read. */
  height?: number;
};

/** Leaves out the items that are false, and gives the others the shared properties. */
export const layer = (type: Layer["type"], name: string, items: (Item | false | undefined)[], shared?: Item): Layer => ({
  type,
  name,
  items: items.filter((item) => !!item).map((item) => ({ ...shared, ...item })),
});

export const within = (box: Box, x: number, y: number): boolean =>
  x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;

/** A layer's name becomes its class in the SVG. Users' text is only ever a value in the data. */
export function specOf(layers: Layer[], { width, height }: Size): Spec {
  const drawn = layers.filter(({ items }) => items.length > 0);
  const marks = drawn.map(({ type, name, items }, i) => {
    const fields = new Set<string>();
    for (const item of items) for (const field in item) fields.add(field);
    const enter = Object.fromEntries([...fields].map((field) => [field, { field }]));
    return { type, role: name, from: { data: `layer${i}` }, interactive: false, aria: false, encode: { enter } } as Mark;
  });
  return { width, height, autosize: "none", data: drawn.map(({ items }, i) => ({ name: `layer${i}`, values: items })), marks };
}
