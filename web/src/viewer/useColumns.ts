import { keepPreviousData, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { useChanges } from "../api/changes";
import { answer, api } from "../api/client";
import type { PreviewTarget, TabularColumn, View } from "../api/schema";
import { sameName } from "../explore/shelves";
import { useEnvironment } from "../state/settings";
import { useSettled } from "../ui/hooks";
import { gapInField } from "./draft";
import { canonical } from "./settings";

/** Names a view's rows. The object changes only when the question does. */
export function useTarget(view: View): PreviewTarget {
  const [environment, text] = [useEnvironment(), canonical(view)];
  return useMemo(() => ({ environment, box: "view", view: JSON.parse(text) }), [environment, text]);
}

/** Binds a view without reading its rows. */
export function useColumns(view: View, enabled = true): UseQueryResult<TabularColumn[]> {
  const body = useTarget(view);
  return useQuery({
    queryKey: ["view-columns", body, useChanges((changes) => changes.files)],
    queryFn: async ({ signal }) => (await answer(api.POST("/api/columns", { body, signal }))).columns,
    placeholderData: keepPreviousData,
    enabled,
    staleTime: Infinity,
    gcTime: 0,
  });
}

const typingPause = 250;

/** The columns that filters and the pivot choose from. A field that does not bind yet is listed all the same, with no type. */
export function useDraftColumns({ source, params, fields = [] }: View): TabularColumn[] {
  const whole = fields.filter((field) => !gapInField(field));
  const settled: View = JSON.parse(useSettled(canonical({ source, params, fields: whole }), typingPause));
  const own = useColumns({ source, params: settled.params });
  const typed = useColumns({ ...settled, source }).data;
  const columns = [...(own.data ?? [])];
  for (const { name } of fields.filter((field) => field.name)) {
    // A field replaces the column that has its name in any letter case.
    const isIt = (column: TabularColumn): boolean => sameName(column.name, name);
    const at = columns.findIndex(isIt);
    columns[at < 0 ? columns.length : at] = typed?.find(isIt) ?? { name, type: "" };
  }
  return columns;
}
