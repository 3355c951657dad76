import { create } from "zustand";
import { coalesced, paced } from "../state/coalesce";
import { queryClient, topics } from "./queries";
import type { Versions } from "./schema";

/** Each count grows when something of its kind may have changed. */
export const useChanges = create<Versions & { connected: boolean }>(() => ({
  files: 0,
  cache: 0,
  jobs: 0,
  tables: 0,
  connected: true,
}));

const refreshers = Object.entries(topics).flatMap(([topic, names]) =>
  names.map((name) => {
    // Under ingestion, tables never stop changing.
    const limited = topic === "tables" ? paced : coalesced;
    return { topic, refresh: limited(() => queryClient.invalidateQueries({ queryKey: [name] })) };
  }),
);

export function announce(topic: keyof Versions): void {
  useChanges.setState((now) => ({ [topic]: now[topic] + 1 }));
  for (const refresher of refreshers) if (refresher.topic === topic) void refresher.refresh();
}

/** A browser allows six connections to a server, so a hidden tab gives up its own, and catches up when shown. */
export function followChanges(): void {
  let stream: EventSource | undefined;
  let seen: Versions | "nothing" | "missed" = "nothing";
  const connect = (): void => {
    stream?.close();
    if (seen === "nothing" && document.hidden) seen = "missed";
    if (document.hidden) return;
    stream = new EventSource("/api/changes");
    stream.onerror = () => {
      seen = "missed";
      useChanges.setState({ connected: false });
    };
    stream.onmessage = (event: MessageEvent<string>) => {
      const versions: Versions = JSON.parse(event.data);
      for (const topic of Object.keys(topics) as (keyof Versions)[]) {
        if (seen === "missed" || (seen !== "nothing" && seen[topic] !== versions[topic])) announce(topic);
      }
      seen = versions;
      useChanges.setState({ connected: true });
    };
  };
  document.addEventListener("visibilitychange", connect);
  connect();
}
