import type { PreviewLook, PreviewRows } from "../api/schema";
import type { Cells, Row, Span } from "../grid/table";

export const pageSize = 100;
const mostPages = 40;
/** A page is fetched when it is this many rows from sight. */
const ahead = 20;

/** Rows on screen. Every function here is pure. */
export type Shown = {
  look: PreviewLook;
  /** The first answer, which tells what the rows are. */
  rows: PreviewRows;
  /** By number. All are of one edition. */
  pages: ReadonlyMap<number, PreviewRows>;
  /** The counts of the chosen rows and of all, once they are known. */
  total?: number;
  all?: number;
};

export function withPage(shown: Omit<Shown, "pages"> & Partial<Shown>, number: number, page: PreviewRows): Shown {
  // Rows that have been stored since may have taken another order.
  const kept = [...(shown.pages ?? [])].filter(([, other]) => other.edition === page.edition).slice(1 - mostPages);
  const ends = !page.more && (page.rows.length > 0 || number === 0);
  const total = page.total ?? (ends ? number * pageSize + page.rows.length : shown.total);
  return { ...shown, pages: new Map([...kept, [number, page]]), total, all: page.all ?? shown.all };
}

/** Until the rows are counted, there is room for a page more than has been seen. */
export const roomFor = ({ total, pages }: Shown): number => total ?? (Math.max(...pages.keys()) + 2) * pageSize;

export function rowAt({ pages }: Shown, index: number): Row | undefined {
  const page = pages.get(Math.floor(index / pageSize));
  const cells = page?.rows[index % pageSize];
  return cells && { cells, id: page?.ids?.[index % pageSize] };
}

/** The next page to fetch: one in sight before one that is near. */
export function missingPage(shown: Shown, { first, last }: Span): number | undefined {
  // Paging stores the whole result, which a tall screen alone is no reason for.
  const near = first > 0 ? [last + ahead, first - ahead] : [];
  return [first, Math.floor((first + last) / 2), last, ...near]
    .filter((index) => index >= 0 && index < roomFor(shown))
    .map((index) => Math.floor(index / pageSize))
    .find((number) => !shown.pages.has(number));
}

/** Reports whether uncut rows are those that are on screen from an index on. */
export function agree(shown: Shown, first: number, whole: Cells[]): boolean {
  const isCutFrom = (full: string | null | undefined, cell: string | null): boolean =>
    full === cell || (cell !== null && cell.length > shown.rows.clip && Boolean(full?.startsWith(cell)));
  return whole.every(
    (cells, i) => rowAt(shown, first + i)?.cells.every((cell, column) => isCutFrom(cells[column], cell)) ?? true,
  );
}
