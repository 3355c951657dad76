import { clamp, type Span } from "./table";

export type Place = { row: number; column: number };
/** The anchor is the current cell. The head is the opposite corner, which Shift moves. */
export type Selection = { anchor: Place; head: Place };
export type Bounds = { rows: number; columns: number; page: number };
export type Stroke = { key: string; control?: boolean; shift?: boolean };

/** The keys can go to the header, but it is never part of a range. */
export const headerRow = -1;

export const only = (place: Place): Selection => ({ anchor: place, head: place });
export const holds = ({ first, last }: Span, index: number): boolean => first <= index && index <= last;

export const wholeRows = (from: number, to: number, columns: number): Selection => ({
  anchor: { row: from, column: 0 },
  head: { row: to, column: columns - 1 },
});

export function spansOf({ anchor, head }: Selection): { rows: Span; columns: Span } {
  const span = (a: number, b: number): Span => ({ first: Math.min(a, b), last: Math.max(a, b) });
  return { rows: span(anchor.row, head.row), columns: span(anchor.column, head.column) };
}

/** The selection after a key, or nothing if that key does not move it. */
export function moved({ anchor, head }: Selection, { key, control, shift }: Stroke, bounds: Bounds): Selection | undefined {
  const extending = shift && anchor.row !== headerRow;
  const from = extending ? head : anchor;
  const step = control ? Infinity : 1;
  const steps: Record<string, [down: number, right: number]> = {
    ArrowUp: [-step, 0],
    ArrowDown: [step, 0],
    ArrowLeft: [0, -step],
    ArrowRight: [0, step],
    PageUp: [-bounds.page, 0],
    PageDown: [bounds.page, 0],
    Home: [control ? -Infinity : 0, -Infinity],
    End: [control ? Infinity : 0, Infinity],
  };
  if (!steps[key]) return undefined;
  const [down, right] = steps[key];
  const toHeader = bounds.rows === 0 || (!extending && (key === "ArrowUp" ? from.row <= 0 : down === 0));
  const to = {
    row: clamp(from.row + down, toHeader ? headerRow : 0, bounds.rows - 1),
    column: clamp(from.column + right, 0, bounds.columns - 1),
  };
  return extending ? { anchor, head: to } : only(to);
}
