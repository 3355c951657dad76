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

/** Turns a table's text into values. With `utc`, its times are for a spec that shows them in UTC. */
export function rowsOf({ columns, rows }: ChartTable, utc: boolean, warn: (message: string) => void): Record<string, unknown>[] {
  const fields = columns.map(({ name, type }) => {
    const read = readerOf(type, utc);
    const report = (problem: string): void => warn(`Column "${visible(name)}" has ${problem}.`);
    return (text?: string | null) => [name, text == null ? null : read(text, report)];
  });
  // fromEntries makes even __proto__ an ordinary property.
  return rows.map((row) => Object.fromEntries(fields.map((field, i) => field(row[i]))));
}
