import { queryOptions } from "@tanstack/react-query";
import { useEffect } from "react";
import { announce } from "../api/changes";
import { answer, api } from "../api/client";
import { queryClient } from "../api/queries";
import type { Chart, Place } from "../api/schema";
import type { Host } from "../sample/SamplePopover";
import type { Previewer } from "../state/previewer";

export const savedCharts = ({ address, moves }: Place) =>
  queryOptions({
    queryKey: ["charts", address, moves],
    queryFn: () => answer(api.POST("/api/charts", { body: { address, moves } })),
    staleTime: Infinity,
    placeholderData: (before, query) => (query?.queryKey[1] === address ? before : undefined),
  });

/** Saves a chart or, with none, deletes it. It reports whether it did. */
export async function writeChart(host: Host, address: string, name: string, chart?: Chart): Promise<boolean> {
  if (!(await host.settleNames())) return false;
  await answer(api.PUT("/api/charts", { body: { address, name, chart } }));
  announce("files");
  return true;
}

/** Fetches the saved charts of rows that have been on screen for a moment, so that their tab can ask for a figure at once. */
export function useChartsAhead(previewer: Previewer): void {
  useEffect(() => {
    let timer: number | undefined;
    const fetch = (): void => {
      const { look, rows } = previewer.state.latest ?? {};
      if (rows?.address) void queryClient.prefetchQuery(savedCharts({ address: rows.address, moves: look?.moves }));
    };
    const end = previewer.store.subscribe(() => {
      clearTimeout(timer);
      timer = window.setTimeout(fetch, 200);
    });
    return () => {
      end();
      clearTimeout(timer);
    };
  }, [previewer]);
}
