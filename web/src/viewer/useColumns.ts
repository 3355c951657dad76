import { keepPreviousData, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { useChanges } from "../api/changes";
import { answer, api } from "../api/client";
import type { PreviewTarget, TabularColumn, View } from "../api/schema";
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
  const columns = new Map(own.data?.map((column) => [column.name, column]));
  for (const { name } of fields) {
    if (name) columns.set(name, typed?.find((column) => column.name === name) ?? { name, type: "" });
  }
  return [...columns.values()];
}
