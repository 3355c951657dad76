import type { View, ViewField, ViewFilter, ViewPivot } from "../api/schema";
import { beforeSort, isSame, keptSort } from "./settings";

export type Operator = ViewFilter["operator"];

/** Each operator's sign, and how many values it takes. */
export const operators: Record<Operator, { sign: string; takes: 0 | 1 | 2 | "list" }> = {
  equals: { sign: "=", takes: 1 },
  not_equals: { sign: "≠", takes: 1 },
  above: { sign: ">", takes: 1 },
  at_least: { sign: "≥", takes: 1 },
  below: { sign: "<", takes: 1 },
  at_most: { sign: "≤", takes: 1 },
  between: { sign: "between", takes: 2 },
  contains: { sign: "contains", takes: 1 },
  starts_with: { sign: "starts with", takes: 1 },
  in: { sign: "in", takes: "list" },
  not_in: { sign: "not in", takes: "list" },
  is_null: { sign: "is null", takes: 0 },
  is_not_null: { sign: "is not null", takes: 0 },
};

export const functions: ViewPivot["function"][] = ["sum", "average", "minimum", "maximum", "count"];

/** A value that has not been given is undefined, since empty text is a value. */
export type DraftFilter = Omit<ViewFilter, "values"> & { values?: (string | undefined)[] };

/** The side panel's settings, which may be half filled. The pivot's stay while it is off. */
export type Draft = {
  params: Record<string, string[]>;
  fields: ViewField[];
  filters: DraftFilter[];
  pivot: ViewPivot;
  pivoting: boolean;
};

export function draftOf({ params = {}, fields = [], filters = [], pivot }: View, idle: ViewPivot = { function: "sum" }): Draft {
  return { params, fields, filters, pivot: pivot ?? idle, pivoting: Boolean(pivot) };
}

/** Keeps the values that the new operator can take. */
export function withOperator(filter: DraftFilter, operator: Operator): DraftFilter {
  const { takes } = operators[operator];
  const given = (filter.values ?? []).filter((value) => value !== undefined);
  return { ...filter, operator, values: takes === "list" ? [...new Set(given)] : given.slice(0, takes) };
}

function gapInFilter({ column, operator, values = [] }: DraftFilter): string | undefined {
  const { takes } = operators[operator];
  const given = values.filter((value) => value !== undefined).length;
  if (!column) return "Choose a column, or remove this filter.";
  if (takes === "list") return given === 0 ? "Choose some values, or remove this filter." : undefined;
  return given < takes ? `Give ${takes === 2 ? "both ends" : "a value"}, or remove this filter.` : undefined;
}

export function gapInField({ name, expression }: ViewField): string | undefined {
  if (!name.trim()) return "Give this field a name, or remove it.";
  return expression.trim() ? undefined : "Write an expression, or remove this field.";
}

function gapInPivot({ values = [], function: name }: ViewPivot): string | undefined {
  return values.length === 0 && name !== "count" ? "Add a column to Values, or choose the function count." : undefined;
}

/** What is still to be filled in, by the names that the server has for the settings. */
export function gapsIn({ fields, filters, pivot, pivoting }: Draft): Map<string, string> {
  const all: [string, string | undefined][] = [
    ...fields.map((field, i): [string, string | undefined] => [`fields.${i}`, gapInField(field)]),
    ...filters.map((filter, i): [string, string | undefined] => [`filters.${i}`, gapInFilter(filter)]),
    ["pivot", pivoting ? gapInPivot(pivot) : undefined],
  ];
  return new Map(all.flatMap(([setting, gap]) => (gap ? [[setting, gap]] : [])));
}

/** The view with the draft's settings. It can be computed only if the draft has no gaps. */
export function applied(draft: Draft, view: View): View {
  const next = {
    ...view,
    params: draft.params,
    fields: draft.fields.map(({ name, expression }) => ({ name: name.trim(), expression })),
    filters: draft.filters as ViewFilter[],
    pivot: draft.pivoting ? draft.pivot : undefined,
  };
  return isSame(beforeSort(view), beforeSort(next)) ? view : { ...next, sort: keptSort(view, next) };
}

/**
 * Where a setting of the applied view is in the draft now, as rows above it may have been removed.
 * It gives nothing once that setting has been edited, since a problem with it may no longer hold.
 */
export function placeIn(draft: Draft, view: View, setting: string): string | undefined {
  const [part, index] = setting.split(".");
  const now = applied(draft, view);
  if (part === "pivot") return draft.pivoting ? part : undefined;
  if (part !== "fields" && part !== "filters") return setting;
  const wanted = view[part]?.[Number(index)];
  const matches = (row: unknown): boolean => isSame({ source: "", [part]: [row] }, { source: "", [part]: [wanted] });
  const rows: unknown[] = now[part] ?? [];
  const found = matches(rows[Number(index)]) ? Number(index) : rows.findIndex(matches);
  return found < 0 ? undefined : `${part}.${found}`;
}
