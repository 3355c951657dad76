import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { useStore } from "zustand";
import { answer, api } from "../api/client";
import type { PreviewColumns, PreviewLog, PreviewOutcome, PreviewTarget } from "../api/schema";
import { usePainted } from "../ui/hooks";
import { useEditor, usePart } from "./context";
import { boxOf, datasetOf, nodeShown } from "./state";

/** Asks about a box again after each check. Until then the last answer about the same box stands. */
function useAbout<T>(
  what: string,
  box: string | undefined,
  ask: (body: PreviewTarget, signal: AbortSignal) => Promise<T>,
  more?: unknown,
): UseQueryResult<T> {
  const editor = useEditor();
  const checks = usePart((state) => state.checks);
  const about = JSON.stringify([editor.pipe, editor.within, usePart((state) => state.environment), box, more]);
  // The rows come first.
  const idle = useStore(editor.previewer.store, ({ since, wait }) => !since || Boolean(wait));
  const painted = usePainted(idle && about);
  return useQuery({
    queryKey: [what, about, checks],
    queryFn: ({ signal }) => ask(editor.feedback.target(box ?? ""), signal),
    enabled: Boolean(box) && checks > 0 && idle && painted,
    staleTime: Infinity,
    gcTime: 0,
    placeholderData: (before, query) => (query?.queryKey[1] === about ? before : undefined),
  });
}

const useNode = (): string | undefined =>
  usePart((state) => (boxOf(state, nodeShown(state))?.role === "node" ? nodeShown(state) : undefined));

export const useOutcomeQuery = (): UseQueryResult<PreviewOutcome> =>
  useAbout("outcome", useNode(), (body, signal) => answer(api.POST("/api/outcome", { body, signal })));

export const useOutcome = (): PreviewOutcome | undefined => useOutcomeQuery().data;

export const useLog = (): UseQueryResult<PreviewLog> =>
  useAbout("log", useNode(), (body, signal) => answer(api.POST("/api/log", { body, signal })));

export function useColumns(): UseQueryResult<PreviewColumns> {
  const stale = useStore(useEditor().previewer.store, ({ view }) => view.stale);
  const saved = usePart((state) => state.saved);
  const ask = (target: PreviewTarget, signal: AbortSignal): Promise<PreviewColumns> =>
    answer(api.POST("/api/columns", { body: { ...target, stale }, signal }));
  return useAbout("columns", usePart(datasetOf), ask, [stale, saved]);
}
