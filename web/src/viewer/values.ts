export type Calendar = "date" | "time" | "timestamp";

/** Which native inputs a column's values get. */
export function calendarFor(type: string): Calendar | undefined {
  if (/^TIMESTAMP(_\w+| WITH TIME ZONE)?$/.test(type)) return "timestamp";
  return type === "DATE" ? "date" : type === "TIME" ? "time" : undefined;
}

const [day, hour] = [String.raw`(?<date>\d{4}-\d\d-\d\d)`, String.raw`(?<time>([01]\d|2[0-3]):[0-5]\d(:[0-5]\d)?)`];
const shapes: Record<Calendar, RegExp> = {
  date: new RegExp(`^${day}$`),
  time: new RegExp(`^${hour}$`),
  timestamp: new RegExp(`^${day}([ T]${hour})?$`),
};

/** It gives nothing for a value that the native inputs would show less of, such as one with microseconds or an offset. */
export function partsOf(value: string | undefined, calendar: Calendar): { date: string; time: string } | undefined {
  const parts = value === undefined ? {} : shapes[calendar].exec(value)?.groups;
  if (parts?.date && !new Date(parts.date).toJSON()?.startsWith(parts.date)) return undefined;
  return parts && { date: parts.date ?? "", time: parts.time ?? "" };
}

/** The values in text from a spreadsheet or a file: one for each line or cell. Commas and spaces belong to the values. */
export const pastedValues = (text: string): string[] => text.split(/[\t\r\n]+/).filter(Boolean);

/** The values in a typed list such as `a, b`. */
export const listedValues = (text: string): string[] => text.split(",").flatMap((value) => value.trim() || []);
