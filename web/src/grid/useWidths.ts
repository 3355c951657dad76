import { useMemo, useRef } from "react";
import type { TabularColumn } from "../api/schema";
import { isNumeric, typeName } from "../ui/format";
import { edgesOf } from "./scroll";
import { clamp, indexesOf, type Row, type Span } from "./table";
import { useStateFor } from "./useStateFor";

/** A cell shows no more characters than this. */
export const mostShown = 200;
const padding = 18;
const [narrowest, widestAtFirst, widest] = [40, 360, 1600];
/** How many rows are measured on each side of those in sight. */
const around = 100;

let ruler: CanvasRenderingContext2D | undefined;

/** Every digit is as wide as a zero in the grid. */
function measure(text: string): number {
  if (!ruler) {
    ruler = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
    ruler.font = `500 13px ${getComputedStyle(document.body).fontFamily}`;
  }
  return ruler.measureText(text.replace(/[\d:-]/g, "0")).width;
}

function widthOf({ name, type }: TabularColumn, cells: string[]): number {
  const header = Math.max(measure(name) + 22, measure(typeName(type).slice(0, 14)) * 0.9);
  return Math.round(Math.max(header, ...cells.map((cell) => measure(cell) * 1.08))) + padding;
}

/** Measures only the longest cell. Numbers get room to count the rows, since the first ones are often the smallest. */
function firstWidthOf(column: TabularColumn, index: number, rows: Row[], count: number): number {
  let longest = isNumeric(column.type) ? String(count).padEnd(4, "0") : "NULL";
  for (const { cells } of rows) if ((cells[index]?.length ?? 0) > longest.length) longest = cells[index] ?? "";
  return Math.min(widestAtFirst + padding, widthOf(column, [longest.slice(0, 60)]));
}

export type Widths = {
  widths: number[];
  edges: number[];
  /** The widths come from rows, and will change only by the user's hand. */
  settled: boolean;
  resize(column: number, width: number): void;
  fit(column: number): void;
};

type Table = { columns: TabularColumn[]; count: number; dataset: string; rowAt(index: number): Row | undefined };

/** Measures the columns once, by the first rows that arrive. */
export function useWidths({ columns, count, dataset, rowAt }: Table, sight: Span): Widths {
  const subject = useMemo(() => JSON.stringify([dataset, columns]), [dataset, columns]);
  const [resized, setResized] = useStateFor<Map<string, number>>(dataset);
  const loaded = (): Row[] =>
    indexesOf({ first: Math.max(0, sight.first - around), last: Math.min(count - 1, sight.last + around) }).flatMap(
      (index) => rowAt(index) ?? [],
    );

  const measured = useRef({ subject: "", settled: false, widths: [] as number[] });
  if (measured.current.subject !== subject || (!measured.current.settled && count > 0 && rowAt(sight.first))) {
    const rows = loaded();
    const widths = columns.map((column, i) => firstWidthOf(column, i, rows, count));
    measured.current = { subject, settled: rows.length > 0, widths };
  }
  const { settled, widths: natural } = measured.current;
  const widths = columns.map(({ name }, i) => resized?.get(name) ?? natural[i] ?? 0);

  const resize = (index: number, width: number): void =>
    setResized(new Map(resized).set(columns[index]?.name ?? "", clamp(Math.round(width), narrowest, widest)));
  const fit = (index: number): void => {
    const cells = loaded().map((row) => row.cells[index]?.slice(0, mostShown) ?? "NULL");
    if (columns[index]) resize(index, widthOf(columns[index], cells));
  };
  return { widths, edges: edgesOf(widths), settled, resize, fit };
}

/** The width of the row numbers. It never shrinks within a dataset, so that scrolling does not shake the columns. */
export function useGutter(dataset: string, highest: number): number {
  const seen = useRef({ dataset, highest });
  seen.current = { dataset, highest: Math.max(highest, seen.current.dataset === dataset ? seen.current.highest : 0) };
  return Math.max(narrowest, Math.ceil(measure(String(seen.current.highest)) * 0.92) + padding);
}
