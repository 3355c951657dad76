import type { PreviewRows } from "../api/schema";
import { isNumeric } from "../ui/format";

export const isClipped = (cell: string | null, clip: number): boolean =>
  cell !== null && cell.length > clip && [...cell].length > clip;

/** A spreadsheet takes text that starts with one of these for a formula, unless an apostrophe comes first. */
const formula = /^[=+\-@\t\r]/;

function field(cell: string | null, numeric: boolean): string {
  if (cell === null) return "";
  const guarded = !numeric && formula.test(cell) ? `'${cell}` : cell;
  return guarded === "" || /[",;\t\r\n]/.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
}

/** NULL is an empty field, and empty text is two quotes. The byte order mark tells Excel that it is UTF-8. */
export function toCsv({ columns, rows, clip }: Pick<PreviewRows, "columns" | "rows" | "clip">): string {
  if (rows.some((row) => row.some((cell) => isClipped(cell, clip)))) {
    throw new Error(`A cell is longer than the ${clip} characters that a preview holds. Add an export node to get it whole.`);
  }
  const numeric = columns.map(({ type }) => isNumeric(type));
  const lines = [
    columns.map(({ name }) => field(name, false)),
    ...rows.map((row) => row.map((cell, i) => field(cell, numeric[i] ?? false))),
  ];
  return `\ufeff${lines.map((line) => `${line.join(",")}\r\n`).join("")}`;
}
