import { createStore, type StoreApi } from "zustand";
import { answer, api } from "../api/client";
import type { PreviewLook, PreviewProgress, PreviewRows } from "../api/schema";

export type View = Pick<PreviewLook, "search" | "sort_by" | "descending">;

export type Preview = {
  /** The last rows that came. They stay on screen while others are awaited, or cannot be had. */
  shown?: { look: PreviewLook; rows: PreviewRows };
  /** The last answer, with rows or without. */
  latest?: { look: PreviewLook; rows?: PreviewRows; failure?: string };
  /** When the preview that is being computed began. */
  since?: number;
  progress?: PreviewProgress;
  view: View;
};

export type Previewer = StoreApi<Preview> & {
  show(look: PreviewLook): Promise<void>;
  setView(view: View): void;
  again(): void;
  cancel(): void;
};

const progressPoll = 500;

/** Makes a panel that computes one preview at a time. */
export function createPreviewer(): Previewer {
  const store = createStore<Preview>(() => ({ view: {} }));
  const params = { path: { panel: crypto.getRandomValues(new Uint32Array(2)).join("-") } };
  let wanted: PreviewLook | undefined;
  let current: AbortController | undefined;

  async function show(asked: PreviewLook): Promise<void> {
    current?.abort();
    current = new AbortController();
    const { signal } = current;
    store.setState({ since: Date.now(), progress: undefined, ...(asked.box !== wanted?.box && { view: {} }) });
    wanted = asked;
    const look = { ...asked, ...store.getState().view };
    const polling = setInterval(async () => {
      const progress = await answer(api.GET("/api/previews/{panel}", { params, signal })).catch(() => undefined);
      if (!signal.aborted && store.getState().since) store.setState({ progress });
    }, progressPoll);
    try {
      const rows = await answer(api.POST("/api/previews/{panel}", { params, body: look, signal }));
      if (!signal.aborted)
        store.setState({ latest: { look, rows }, since: undefined, ...(rows.columns.length > 0 && { shown: { look, rows } }) });
    } catch (error) {
      if (!signal.aborted) store.setState({ latest: { look, failure: (error as Error).message }, since: undefined });
    } finally {
      clearInterval(polling);
    }
  }

  const again = (): void => void (wanted && show(wanted));
  return Object.assign(store, {
    show,
    again,
    setView(view: View): void {
      store.setState((now) => ({ view: { ...now.view, ...view } }));
      again();
    },
    cancel(): void {
      current?.abort();
      if (wanted && store.getState().since)
        store.setState({ since: undefined, latest: { look: wanted, failure: "The preview was cancelled" } });
    },
  });
}
