import type { ChartTable } from "../../api/schema";
import { isNested } from "../../grid/text";
import { isNumeric } from "../../ui/format";
import { timeOf } from "../dates";
import { visible } from "../names";

type Reader = (text: string, warn: (problem: string) => void) => unknown;

/** Vega shows a time in the browser's zone, so it gets the instant at which that zone's clock shows the same. */
const localTime: Reader = (text, warn) => {
  const time = timeOf(text);
  if (time === undefined) return utcTime(text, warn);
  const wall = new Date(time);
  const local = new Date(wall.toISOString().slice(0, -1));
  if (text.length > 10 && local.getHours() !== wall.getUTCHours())
    warn("times that this browser's zone skips, which are drawn later");
  return local;
};

const utcTime: Reader = (text, warn) => {
  const time = timeOf(text);
  if (time === undefined) warn("dates outside the years 1 to 9999, which are left out");
  return time === undefined ? null : new Date(time);
};

const number: Reader = (text, warn) => {
  const value = Number(text.replace(/inf$/, "Infinity"));
  if (!Number.isSafeInteger(value) && /^-?\d+$/.test(text) && String(value) !== text)
    warn("integers that are too long for a chart, which are rounded");
  return value;
};

const nested: Reader = (text) => {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
};

function readerOf(type: string, utc: boolean): Reader {
  if (isNested(type)) return nested;
  if (isNumeric(type)) return number;
  if (type === "BOOLEAN") return (text) => text === "true";
  if (/^(DATE|TIMESTAMP)/.test(type)) return utc ? utcTime : localTime;
  return (text) => text;
}

const twins: Record<string, string> = { ".": "\u2024", "[": "\uff3b", "]": "\uff3d", "\\": "\uff3c", "'": "’", '"': "”" };

/** Vega-Lite reads dots and brackets as a path, and trips over quotes and __proto__. Such a column gets a name that looks the same. */
export const fieldOf = (column: string): string =>
  column in Object.prototype ? `${column}\u2060` : column.replace(/[.[\]\\'"]/g, (mark) => twins[mark] ?? mark);

/** Turns a table's text into values. With `utc`, its times are for a spec that shows them in UTC. */
export function rowsOf({ columns, rows }: ChartTable, utc: boolean, warn: (message: string) => void): Record<string, unknown>[] {
  const fields = columns.map(({ name, type }) => {
    const read = readerOf(type, utc);
    // Expressions know the column by its own name.
    const keys = [...new Set([name, fieldOf(name)])];
    const report = (problem: string): void => warn(`Column "${visible(name)}" has ${problem}.`);
    return (text?: string | null) => {
      const value = text == null ? null : read(text, report);
      return keys.map((key) => [key, value]);
    };
  });
  return rows.map((row) => Object.fromEntries(fields.flatMap((field, i) => field(row[i]))));
}
