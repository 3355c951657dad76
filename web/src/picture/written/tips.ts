import type { Tip } from "../drawing";

const mostRows = 30;

function textOf(value: unknown): string {
  if (value == null) return "NULL";
  if (value instanceof Date) return value.toLocaleString("sv");
  try {
    return (typeof value === "object" ? JSON.stringify(value) : String(value)).slice(0, 500);
  } catch {
    // An expression can give a part of the scene, which refers to itself.
    return "…";
  }
}

/** What a spec gives as a mark's tooltip, as text. */
export function tipOf(value: unknown): Tip {
  if (typeof value !== "object" || value instanceof Date || Array.isArray(value))
    return { title: { text: textOf(value) }, rows: [] };
  const entries = Object.entries(value ?? {});
  const rows = entries.slice(0, mostRows).map(([text, own]) => ({ name: { text }, value: textOf(own) }));
  if (entries.length > mostRows) rows.push({ name: { text: `and ${entries.length - mostRows} more` }, value: "" });
  return { rows };
}
