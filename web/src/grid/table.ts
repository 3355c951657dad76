/** Values are text with every digit, and never become numbers. */
export type Cells = (string | null)[];
export type Order = { column: string; descending?: boolean };
/** The id is the row's place in the whole result, from 0. */
export type Row = { cells: Cells; id?: number };
/** The first and the last of some rows or columns. It is empty when the last comes before the first. */
export type Span = { first: number; last: number };

export const clamp = (n: number, least: number, most: number): number => Math.max(least, Math.min(most, n));
export const indexesOf = ({ first, last }: Span): number[] => Array.from({ length: last - first + 1 }, (_, i) => first + i);
export const rowNumber = (row: Row | undefined, index: number): number => (row?.id ?? index) + 1;

/** Counts code points, as the server does. */
export function lengthOf(text: string): number {
  let length = 0;
  for (let i = 0; i < text.length; i += (text.codePointAt(i) ?? 0) > 0xffff ? 2 : 1) length++;
  return length;
}

export const isClipped = (cell: string | null, clip: number): boolean =>
  cell !== null && cell.length > clip && lengthOf(cell) > clip;

/** Takes a column from ascending to descending to unsorted. The other columns stay only when `adding`. */
export function cycled(sort: Order[], column: string, adding: boolean): Order[] {
  const kept = sort.filter((order) => adding || order.column === column);
  if (!kept.some((order) => order.column === column)) return [...kept, { column }];
  return kept.flatMap((order) => (order.column !== column ? order : order.descending ? [] : { column, descending: true }));
}
