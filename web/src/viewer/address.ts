import type { PresentSaved, PresentShelf, View } from "../api/schema";
import { savedViewUrl, viewerUrl } from "../ui/urls";
import { functions, operators } from "./draft";
import { canonical, isSame } from "./settings";

/** What the Viewer's address says: a saved view, settings, or a saved view and the settings that replace its own. */
export type Address = { shelf?: PresentShelf; view?: View; damaged?: boolean };

export function urlOf(view: View, saved?: PresentSaved): string {
  const base = saved ? savedViewUrl(saved.folder, saved.name) : viewerUrl(view.source);
  if (saved && isSame(saved.view, view)) return base;
  const settings = canonical({ ...view, source: undefined });
  const rest = new URLSearchParams({ ...(saved && { source: view.source }), ...(settings !== "{}" && { settings }) });
  return rest.size > 0 ? `${base}&${rest}` : base;
}

export function addressIn(search: string): Address {
  const query = new URLSearchParams(search);
  const [name, source] = [query.get("view"), query.get("source")];
  const shelf = name ? { folder: query.get("folder") ?? "", name } : undefined;
  if (!source) return { shelf };
  const settings = parsed(query.get("settings") ?? "{}");
  return isSettings(settings) ? { shelf, view: { ...(settings as object), source } } : { shelf, view: { source }, damaged: true };
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

type Test = (value: unknown) => boolean;

const isObject = (value: unknown): value is object => typeof value === "object" && value !== null && !Array.isArray(value);
const text: Test = (value) => typeof value === "string";
const flag: Test = (value) => typeof value === "boolean";
const number: Test = (value) => typeof value === "number";
const oneOf =
  (names: string[]): Test =>
  (value) =>
    names.includes(value as string);
const listOf =
  (item: Test): Test =>
  (value) =>
    Array.isArray(value) && value.every(item);
const record =
  (parts: Record<string, Test>, ...needed: string[]): Test =>
  (value) =>
    isObject(value) &&
    needed.every((key) => key in value) &&
    Object.entries(value).every(([key, part]) => Object.hasOwn(parts, key) && parts[key]?.(part));

const texts = listOf(text);
const measure = record({ function: text, column: text });

/** A link may have been cut or edited. This checks the shape that the page relies on, and the server checks the meaning. */
const isSettings = record({
  params: (value) => isObject(value) && Object.values(value).every(texts),
  fields: listOf(record({ name: text, expression: text }, "name", "expression")),
  filters: listOf(record({ column: text, operator: oneOf(Object.keys(operators)), values: texts }, "column", "operator")),
  pivot: record({ rows: texts, columns: texts, values: texts, function: oneOf(functions), hide_repeats: flag }, "function"),
  sort: listOf(record({ column: text, descending: flag }, "column")),
  tab: oneOf(["table", "chart"]),
  chart: record({
    ...{ kind: text, x: text, series: text, period: text, value: measure, second: measure },
    ...{ top: number, min: number, max: number, target: number, spec: isObject },
  }),
});
