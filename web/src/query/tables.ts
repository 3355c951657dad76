import { queryOptions, useQueries } from "@tanstack/react-query";
import { answer, api } from "../api/client";
import { useProject } from "../api/queries";
import type { Scope } from "../code";
import { tableGroups, tablesOf } from "../explore/entries";
import { useEnvironment } from "../state/settings";
import { typeName } from "../ui/format";

/** What a query may read. */
export function useTables(): Record<string, string[]> {
  const tables = tablesOf(useProject());
  const namesOf = (kind: string): string[] => tables.flatMap((table) => (table.kind === kind ? table.name : [])).sort();
  return Object.fromEntries(Object.entries(tableGroups).map(([kind, heading]) => [heading, namesOf(kind)]));
}

export const columnsOf = (environment: string, source: string) =>
  queryOptions({
    queryKey: ["table-columns", environment, source],
    queryFn: () => answer(api.POST("/api/columns", { body: { environment, box: source, view: { source } } })),
    select: ({ columns }) => columns.map(({ name, type, state = type }) => ({ value: name, detail: typeName(state) })),
    staleTime: Infinity,
  });

/** Reports whether a text holds a name as a whole word. That is enough to choose what to complete. */
export const mentions = (sql: string, name: string): boolean =>
  new RegExp(`(?<![\\p{L}\\d_])${name.replaceAll('"', '""').replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}(?![\\p{L}\\d_])`, "iu").test(
    sql,
  );

/** Offers every table, and the columns of those that the text names. Finding a file's columns may mean reading all of it. */
export function useScope(sql: string): Scope {
  const environment = useEnvironment();
  const all = Object.values(useTables()).flat();
  const named = all.filter((name) => mentions(sql, name));
  const answers = useQueries({ queries: named.map((name) => columnsOf(environment, name)) });
  const tables = Object.fromEntries(all.map((name) => [name, answers[named.indexOf(name)]?.data ?? []]));
  const columns = new Map(Object.values(tables).flatMap((list) => list.map((column) => [column.value, column] as const)));
  return { tables, columns: [...columns.values()], values: [] };
}
