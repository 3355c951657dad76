import type { TabularColumn } from "../api/schema";
import { isNumeric } from "../ui/format";

/** Within single quotes, a POSIX shell takes everything as it stands. */
export const shellWord = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

/** The shell fills the token in, so that the line holds no secret. */
const curl = (...parts: string[]): string => ['curl -H "Authorization: Bearer $TOKEN"', ...parts].join(" \\\n  ");

export function readingLine(url: string, file?: string): string {
  return curl(...(file ? [`-o ${shellWord(`./${file}`)}`] : []), shellWord(url));
}

function exampleOf(type: string, now: string): unknown {
  if (isNumeric(type)) return 1;
  const examples: Record<string, unknown> = {
    VARCHAR: "text",
    BOOLEAN: true,
    DATE: now.slice(0, 10),
    TIME: now.slice(11, 19),
    TIMESTAMP: now.slice(0, 19),
    "TIMESTAMP WITH TIME ZONE": `${now.slice(0, 19)}Z`,
    UUID: "00000000-0000-4000-8000-000000000001",
  };
  return examples[type] ?? (type.endsWith("[]") ? [] : null);
}

/** The example is of the present time, or a retention might drop it at once. */
export function postingLine(url: string, columns: TabularColumn[], now: Date): string {
  const event = Object.fromEntries(columns.map(({ name, type }) => [name, exampleOf(type, now.toISOString())]));
  return curl("-H 'Content-Type: application/x-ndjson'", `--data-binary ${shellWord(JSON.stringify(event))}`, shellWord(url));
}
