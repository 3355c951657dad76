import type { SampleOrder, View } from "../api/schema";

const isUnset = (value: unknown): boolean =>
  value === undefined || value === false || (typeof value === "object" && Object.keys(value ?? {}).length === 0);

/** The same JSON for views that mean the same, whoever wrote them. A hand-written chart is left as it is. */
export function canonical(view: Partial<View>): string {
  const tidy = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(tidy);
    if (typeof value !== "object" || value === null) return value;
    const entries = Object.entries(value).map(([key, part]) => [key, key === "spec" ? part : tidy(part)] as const);
    return Object.fromEntries(entries.filter(([, part]) => !isUnset(part)).sort(([a], [b]) => (a < b ? -1 : 1)));
  };
  return JSON.stringify(tidy({ ...view, tab: view.tab === "chart" ? view.tab : undefined }));
}

export const isSame = (a: View, b: View): boolean => canonical(a) === canonical(b);

// Each of these is the part of a view that one question depends on, so that no other change asks it again.

export const beforePivot = ({ source, params, fields, filters }: View): View => ({ source, params, fields, filters });

/** What the Apply button applies. */
export const beforeSort = (view: View): View => ({
  ...beforePivot(view),
  pivot: view.pivot && { ...view.pivot, hide_repeats: undefined },
});

export const asTable = (view: View): View => ({ ...beforeSort(view), sort: view.sort });

/** The keys of the old view's sort that are sure to be columns of the new one. */
export function keptSort(old: View, next: View): SampleOrder[] {
  const computes = (view: View, name: string): boolean => Boolean(view.fields?.some((field) => field.name === name));
  const isInput = (name: string): boolean => !old.pivot || Boolean(old.pivot.rows?.includes(name));
  // The columns that a pivot spreads out depend on the rows, and so on every setting.
  const sameMeasures =
    !old.pivot?.columns?.length && canonical({ pivot: beforeSort(old).pivot }) === canonical({ pivot: beforeSort(next).pivot });
  return (old.sort ?? []).filter(({ column }) => {
    if (!isInput(column)) return sameMeasures;
    return next.pivot ? next.pivot.rows?.includes(column) : computes(next, column) || !computes(old, column);
  });
}
