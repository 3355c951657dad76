import type { TabularColumn } from "../api/schema";
import { count, isNumeric } from "../ui/format";
import { type Selection, spansOf } from "./selection";
import type { Cells } from "./table";

const mostCopied = 10_000;

/** A spreadsheet takes text that starts with one of these for a formula, unless an apostrophe comes first. */
const formula = /^[=+\-@\t\r]/;

function field(cell: string | null, numeric: boolean): string {
  if (cell === null) return "";
  const guarded = !numeric && formula.test(cell) ? `'${cell}` : cell;
  return /["\t\r\n]/.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
}

export type Source = { columns: TabularColumn[]; inFull(first: number, last: number): Promise<Cells[]> };

/** One cell is its exact text. Several are lines with tabs, for a spreadsheet. */
export async function textOf(selection: Selection, source: Source, withNames: boolean): Promise<string> {
  const { rows, columns } = spansOf(selection);
  const selected = rows.last - rows.first + 1;
  if (selected > mostCopied) {
    throw new Error(`A copy holds up to ${count(mostCopied, "row")}. Use Download to get these ${count(selected, "row")}.`);
  }
  const cut = <T>(all: T[]): T[] => all.slice(columns.first, columns.last + 1);
  const cells = (await source.inFull(rows.first, rows.last)).map(cut);
  if (cells.length !== selected) throw new Error("Some of the selected rows are no longer there. Select them again.");
  const heads = cut(source.columns);
  if (!withNames && selected === 1 && heads.length === 1) return cells[0]?.[0] ?? "";
  const numeric = heads.map(({ type }) => isNumeric(type));
  const lines = cells.map((row) => row.map((cell, i) => field(cell, numeric[i] ?? false)));
  if (withNames) lines.unshift(heads.map(({ name }) => field(name, false)));
  return lines.map((line) => line.join("\t")).join("\n");
}
